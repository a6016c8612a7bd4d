"""Views that are a picture, sentences and a table."""

import base64
import io
from collections.abc import Iterable
from typing import NamedTuple

from matplotlib.figure import Figure

from democho.controller import Controller
from democho.controller.describe import describe
from democho.core.files import as_bytes
from democho.figures.charts import plain_text
from democho.figures.diagram import diagram
from democho.figures.fonts import fonts_for
from democho.figures.swarms import draw_demonstrations
from democho.lessons.lesson import Lesson
from democho.methods.records import Front
from democho.mission import Mission, Noise
from democho.mission.noise import profile_name
from democho.mission.summary import summarise
from democho.notebook import rows
from democho.notebook.rendering import cell_templates
from democho.objective.terms import LearnedObjective
from democho.objective.wording import sentences, word_objective
from democho.runs.front import plot
from democho.runs.verifying import Agreement
from democho.studies.figures import boxplots
from democho.studies.findings import findings
from democho.studies.results import Results

PIXELS_PER_INCH = 90  # as shown, at which three arenas fit across a notebook
SHARPNESS = 1.5  # more pixels than are shown, for dense screens
MOST_DEMONSTRATIONS = 6  # two rows


class Picture(NamedTuple):
    source: str
    alt: str
    width: int | None = None


def mission(shown: Mission) -> str:
    picture = _drawn(draw_demonstrations(shown, MOST_DEMONSTRATIONS), "The arena, with what was drawn in it")
    said = filter(None, [shown.description])
    return _still(f"The mission {shown.name}", picture, said, text="\n".join(summarise(shown)[1:]))


def profile(noise: Noise) -> str:
    return _still(f"The profile {name}" if (name := profile_name(noise)) else "A profile", table=rows.settings(noise))


def controller(shown: Controller) -> str:
    picture = Picture(_embedded(diagram(shown).encode(), "image/svg+xml"), "The controller's diagram")
    return _still("The controller that every robot runs", picture, [*describe(shown), shown.runs_on])


def objective(learned: LearnedObjective) -> str:
    table = [
        {"goal": goal.heading, "term": term.text, "share of the weight (%)": round(100 * term.share)}
        for goal in word_objective(learned)
        for term in goal.terms
    ]
    return _still("The learned objective", said=sentences(learned), table=table)


def front(found: Front) -> str:
    table = [{name: row[name] for name in ("file", *found.axes)} for row in rows.members(found)]
    return _still("Trade-offs", _drawn(plot(found), "The controllers, plotted by number"), table=table)


def study(results: Results) -> str:
    tasks = results.study.tasks
    said = [f"{task.name}. {' '.join(found)}" for task in tasks if (found := findings(results, task))]
    said += [*results.warnings, *(f"{job}: {failure}" for job, failure in results.failures.items())]
    with plain_text(fonts_for("".join([*results.study.methods, *(task.name for task in tasks)])).families):
        figure = boxplots(results, results.views["boxplots"]) if results.outcomes else None
        picture = _drawn(figure, "Box plots by mission and method") if figure else None
    return _still(
        f"The study {results.study.name}, with each method's median", picture, said, table=rows.medians(results)
    )


def agreement(found: Agreement) -> str:
    picture = Picture(_embedded(found.png, "image/png"), "Where robots end in both simulators", 7 * PIXELS_PER_INCH)
    return _still("ARGoS beside the fast simulator", picture, text=found.text)


def lesson(taught: Lesson) -> str:
    curve = Picture(_embedded(as_bytes(taught.files["learning-curve.png"]), "image/png"), "The learning curve")
    film = Picture(_embedded(as_bytes(taught.files["animation.gif"]), "image/gif"), "The robot at its task")
    heading, *summary = taught.summary
    return _still(f"The lesson {heading}", curve) + _still("The robot at its task", film, text="\n".join(summary))


def text(shown: object) -> str:
    return _still(type(shown).__name__, text=str(shown))


def _still(
    heading: str,
    picture: Picture | None = None,
    said: Iterable[str] = (),
    *,
    text: str = "",
    table: Iterable[rows.Row] = (),
) -> str:
    template = cell_templates().get_template("still.html")
    return template.render(heading=heading, picture=picture, sentences=said, text=text, rows=list(table))


def _drawn(figure: Figure, alt: str) -> Picture:
    figure.savefig(png := io.BytesIO(), format="png", dpi=SHARPNESS * PIXELS_PER_INCH)
    return Picture(_embedded(png.getvalue(), "image/png"), alt, round(figure.get_figwidth() * PIXELS_PER_INCH))


def _embedded(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"

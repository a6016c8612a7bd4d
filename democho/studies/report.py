"""All that a study writes at its end."""

import base64
from pathlib import Path

import matplotlib
import numpy as np
from jinja2 import PackageLoader
from markupsafe import Markup

from democho.figures import palette
from democho.figures.charts import figure_files, plain_text
from democho.figures.fonts import fonts_for
from democho.runs.report.page import STATIC, templates
from democho.studies.figures import FEWEST_FOR_NOTCHES, figures
from democho.studies.findings import findings
from democho.studies.folder import save_results
from democho.studies.latex import latex_files
from democho.studies.records import MODEL_NAMES
from democho.studies.results import Results
from democho.studies.tables import TABLES, table_files

REPORT = "report.html"


def write_results(results: Results, folder: Path) -> None:
    names = [*results.study.methods, *(task.name for task in results.study.tasks)]
    landmarks = {block.landmark for outcome in results.outcomes.values() for block in outcome.weights}
    fonts = fonts_for("".join([*names, *landmarks]))
    drawn = _figure_files(results, fonts.families) if results.outcomes else {}
    latex = latex_files(results)
    texts = table_files(results) | latex | {REPORT: _page(results, drawn, fonts.missing, [*TABLES, *latex])}
    save_results(folder, drawn | {name: text.encode() for name, text in texts.items()})


def _figure_files(results: Results, families: list[str]) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    with plain_text(families), matplotlib.rc_context({"axes.titlesize": 11, "axes.labelsize": 9}):
        for name, figure in figures(results):
            files |= figure_files(figure, f"figures/{name}")
    return files


def _page(results: Results, drawn: dict[str, bytes], undrawn_characters: frozenset[str], tables: list[str]) -> str:
    """It holds each PNG in base64, so that it needs no other file."""
    page = templates().overlay(loader=PackageLoader("democho.studies")).get_template("study.html")
    return page.render(
        results=results,
        study=results.study,
        findings={task: findings(results, task) for task in results.study.tasks},
        pictures={Path(name).stem: base64.b64encode(drawn[name]).decode() for name in drawn if name.endswith(".png")},
        undrawn_characters=sorted(undrawn_characters),
        models=MODEL_NAMES,
        fewest_for_notches=FEWEST_FOR_NOTCHES,
        tables=tables,
        quartiles=lambda values: np.quantile(values, [0.25, 0.5, 0.75]),
        style=Markup(palette.css() + (STATIC / "base.css").read_text("utf-8")),
    )

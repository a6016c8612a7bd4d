"""A verification in words and in a picture."""

import io
from collections.abc import Iterator

from democho.argos.experiment import TARGETS
from democho.argos.verification.api import StageComparison, Verification
from democho.assessment import Judge
from democho.assessment.measures import Difference
from democho.figures import palette
from democho.figures.swarms import draw_swarms

MOST_RUNS_DRAWN = 40  # more would hide each other
MOST_STAGES_DRAWN = 4  # a row of panels each, on one page
FEW_RUNS = 20  # with fewer, a difference of half a standard deviation is usually missed


def summarise(verification: Verification, threads: int | None = None) -> str:
    installation, last = verification.installation, verification.stages[-1]
    lines = [
        f"ARGoS {installation.version}, with {TARGETS[installation.target]}: {len(last.argos)} runs, "
        f"beside {len(last.fast)} in the fast simulator (seed {verification.seed})."
    ]
    judge = Judge(verification.mission, threads=threads)
    for stage in verification.stages:
        lines += ["", *_table(stage, verification.disagreements), *_matches(stage, judge)]
    return "\n".join([*lines, "", _verdict(verification), *verification.dependences])


def picture_png(verification: Verification) -> bytes:
    panels, colours = {}, {}
    for stage in verification.stages[-MOST_STAGES_DRAWN:]:
        runs = min(len(stage.argos), MOST_RUNS_DRAWN)
        for name, positions, colour in (("ARGoS", stage.argos, 1), ("Fast simulator", stage.fast, 0)):
            title = f"{name}: {runs} runs at {stage.time:g} s"
            panels[title], colours[title] = positions[:runs], palette.state_colour(colour)
    draw_swarms(verification.mission, panels, colours=colours, columns=2).savefig(png := io.BytesIO(), format="png")
    return png.getvalue()


def _table(stage: StageComparison, disagreements: list[Difference]) -> Iterator[str]:
    yield _row(f"At {stage.time:g} s", "ARGoS", "fast simulator", "difference (95%)")
    for d in stage.differences:
        gap = f"{d.first - d.second:+z.1f} ± {d.margin:.1f}"
        yield _row(d.name, f"{d.first:z.1f}", f"{d.second:z.1f}", gap) + "  differs" * (d in disagreements)


def _matches(stage: StageComparison, judge: Judge) -> Iterator[str]:
    for shown in judge.sketch.stages:
        if shown.time == stage.time:
            matches = [judge.match(shown, positions) for positions in (stage.argos, stage.fast)]
            yield _row("to the sketch, cm", *(f"{match.distance_cm:.1f}" for match in matches))
            yield _row("the sketch is", *(match.verdict for match in matches))


def _row(name: str, *cells: str) -> str:
    return f"{name:<21}" + "".join(f"{cell:>18}" for cell in cells)


def _verdict(verification: Verification) -> str:
    runs = len(verification.stages[-1].argos)
    if names := dict.fromkeys(difference.name.removesuffix(", cm") for difference in verification.disagreements):
        advice = "Trust ARGoS's figures."
        if verification.installation.target == "stock":
            advice = (
                "The fast simulator models the argos3-epuck plugin's robot; docs/argos.md says where this one differs."
            )
        return f"Verdict: ARGoS and the fast simulator disagree, on {', '.join(names)}. {advice}"
    caution = f" But {runs} runs can show only a large difference." if runs < FEW_RUNS else ""
    return f"Verdict: ARGoS and the fast simulator agree.{caution}"

"""Find out whether the extended modules would reach a sketch that a Chocolate design has missed."""

from democho.assessment import Assessment, Judge
from democho.assessment.verdict import worst
from democho.controller import CHOCOLATE
from democho.methods.cues.layouts import Drawing, Layout
from democho.methods.cues.search import CueSearch
from democho.methods.miniature import Miniature, miniature_of
from democho.methods.records import Settings
from democho.methods.spaces import space_for

EPISODES, OF_THE_BUDGET = 1200, 0.125  # the most that the trial takes
FRESH_RUNS = 32


def with_extended_trial(judge: Judge, assessment: Assessment, settings: Settings) -> Assessment:
    """The reason gains a sentence if a short search finds an extended machine that is matched in the same arena."""
    if settings.modules != "chocolate" or assessment.verdict in (None, "matched"):
        return assessment
    extended = settings.model_copy(update={"modules": "extended", "states": None})
    budget = min(EPISODES, int(OF_THE_BUDGET * settings.budget))
    trial = miniature_of(judge.sketch) or Miniature(judge.sketch, 1)
    search = CueSearch(Drawing(trial.sketch, trial.sketch.stages), extended, budget, judge.simulator.threads)
    found = search.run([Layout(None)])
    if not found or found.machine.module_set is CHOCOLATE:
        return assessment
    machine = trial.enlarged(found.machine, space_for([judge.mission], extended))
    match = worst(judge.matches(judge.fresh_runs(machine, min(FRESH_RUNS, judge.runs))))
    if match.verdict != "matched":
        return assessment
    evidence = (
        "The extended modules would reach this sketch in the arena as it is: in a short trial, a machine with them "
        f"passed {match.share_of_runs:.0%} of {match.runs} runs. Design with `--modules extended` to use them."
    )
    return assessment.model_copy(update={"reason": f"{assessment.reason} {evidence}"})

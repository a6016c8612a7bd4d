"""From the runs' fits to a verdict, and to sentences that explain it."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np

from democho.assessment.fit import Fit, PassMarks
from democho.assessment.records import Match, Verdict
from democho.core.geometry import Points

MOST, SOME = 2 / 3, 1 / 3  # of the runs
OFTEN = 0.1  # of scattered swarms that pass, from which the summary says so
LEAD = 1 / 3  # of the way from chance to the whole swarm, that "partly matched" needs


def judge_runs(pass_marks: PassMarks, swarms: Points | Sequence[Points], fits: list[Fit]) -> Match:
    stage, target = pass_marks.stage, typical(fits).target
    chance_distance, chance_fits = pass_marks.by_chance
    share, chance_share = (float(np.mean([fit.hit for fit in each])) for each in (fits, chance_fits))
    partly = share >= chance_share + SOME or np.mean([_leads_chance(fit) for fit in fits]) >= 1 / 2
    return Match(
        verdict="matched" if share >= MOST else "partly matched" if partly else "not matched",
        runs=len(fits),
        distance_cm=round(100 * float(np.median(stage.distance(swarms))), 1),
        share_of_runs=round(share, 3),
        tolerance_cm=round(100 * max(target.tolerances), 1),
        redraw_cm=round(100 * stage.redraw_distance, 1),
        random_walk_cm=round(100 * chance_distance, 1),
        random_walk_share=round(chance_share, 3),
        time=stage.time,
        robots=target.robots,
        needed=target.needed,
        on_shape=int(typical(fits).on.sum()),
        on_shape_by_chance=round(target.chance * target.robots, 1),
        parts=len(target.alternative.parts),
        anywhere=target.alternative.free,
    )


def typical(fits: list[Fit]) -> Fit:
    """The median run, by its robots on the shape."""
    return sorted(fits, key=lambda fit: fit.on.sum())[(len(fits) - 1) // 2]


def _leads_chance(fit: Fit) -> bool:
    target = fit.target
    clear = target.robots * (target.chance + LEAD * (1 - target.chance))
    return not fit.avoided and fit.on.sum() >= max(clear, target.beyond_luck)


def worst(matches: Iterable[Match]) -> Match:
    return max(matches, key=lambda match: (get_args(Verdict).index(match.verdict), -match.share_of_runs))


def summarise(match: Match, *, timed: bool) -> list[str]:
    run = "the run" if match.runs == 1 else "a typical run"
    opening = f"At {match.time:g} s in {run}" if timed else f"At the end of {run}"
    drawing = "the drawing, which may be anywhere" if match.anywhere else "the drawing"
    shared = ", every part with about its share," if (match.parts or 1) > 1 else ""
    hits = round(match.share_of_runs * match.runs)
    if match.runs == 1:
        outcome = "This run passes" if hits else "This run does not pass"
    else:
        outcome = f'{hits} of the {match.runs} runs pass{"es" * (hits == 1)}, and "matched" takes two in three'
    sentences = [
        f"{opening}, {match.on_shape} of {match.robots} robots {'is' if match.on_shape == 1 else 'are'} on {drawing}; "
        f"chance would put about {match.on_shape_by_chance:.0f} there. On average a robot is "
        f"{match.distance_cm:.0f} cm from a drawn place of its own.",
        f"A run passes with at least {match.needed} on it{shared} and no large stretch left bare. {outcome}.",
    ]
    if match.random_walk_share >= OFTEN:
        sentences.append(
            f"Robots scattered by chance pass {match.random_walk_share:.0%} of the time, "
            "so this drawing asks little of a controller."
        )
    return sentences

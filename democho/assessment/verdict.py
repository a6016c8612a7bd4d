"""From distances to a verdict. docs/verdict.md gives the reasoning."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np

from democho.assessment.records import Match, Verdict
from democho.core.geometry import Points
from democho.objective.sketch import Stage

# Shares of the way from a redrawing to a random walk, between which the tolerance lies.
NEAR, NOT_NEAR = 1 / 6, 0.4
PARTLY = 0.3  # of the way on from the tolerance
MOST, SOME = 2 / 3, 1 / 3  # of the runs
ARRIVED = 0.75  # of the robots
REDRAW_SLACK = 1.25
LEAST_SIZE = 0.1  # metres


class Runs(NamedTuple):
    distances: Points
    arrived: Points

    @staticmethod
    def at(stage: Stage, positions: Points | list[Points]) -> "Runs":
        return Runs(stage.distance(positions), stage.arrived(positions))

    def share_within(self, tolerance: float) -> float:
        # A shape as wide as the arena is near any spread swarm, so the robots must also be on it.
        return float(np.mean((self.distances <= tolerance) & (self.arrived >= ARRIVED)))


def judge_runs(stage: Stage, runs: Runs, random_walk: Runs) -> Match:
    redraw = stage.redraw_distance
    median, walk = float(np.median(runs.distances)), float(np.median(random_walk.distances))
    # Robots anywhere within the drawn shape are about its size from their places.
    size, gap = max(float(np.sqrt(stage.swarms[0].var(0).sum())), LEAST_SIZE), walk - redraw
    tolerance = max(REDRAW_SLACK * redraw, redraw + min(NEAR * gap, size), min(size, redraw + NOT_NEAR * gap))
    partly = tolerance + min(PARTLY * (walk - tolerance), 2 * size)
    share = runs.share_within(tolerance)
    return Match(
        verdict="matched"
        if share >= MOST
        else "partly matched"
        if share >= SOME or median <= partly
        else "not matched",
        runs=len(runs.distances),
        distance_cm=round(100 * median, 1),
        share_of_runs=round(share, 3),
        tolerance_cm=round(100 * tolerance, 1),
        redraw_cm=round(100 * redraw, 1),
        random_walk_cm=round(100 * walk, 1),
        random_walk_share=round(random_walk.share_within(tolerance), 3),
        time=stage.time,
    )


def worst(matches: Iterable[Match]) -> Match:
    return max(matches, key=lambda match: (get_args(Verdict).index(match.verdict), -match.share_of_runs))


def summarise(match: Match, *, timed: bool) -> list[str]:
    when = f"At {match.time:g} s the swarm is" if timed else "The swarm ends"
    sentences = [
        f"{when} {match.distance_cm:.0f} cm from the sketch, per robot. Drawing the sketch again would give "
        f"{match.redraw_cm:.0f} cm, and a random walk {match.random_walk_cm:.0f} cm.",
        f"{match.share_of_runs:.0%} of {match.runs} run{'s' * (match.runs > 1)} came within "
        f"{match.tolerance_cm:.0f} cm, with most robots on the shape; "
        f"for a random walk, {match.random_walk_share:.0%}.",
    ]
    if match.random_walk_share >= MOST:
        sentences.append("A random walk matches this sketch too, so it asks little of a controller.")
    return sentences

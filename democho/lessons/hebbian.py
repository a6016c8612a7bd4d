"""The lesson in which one robot learns, by Hebb's rule, to turn away before it collides.

A unit on each side triggers a fixed reflex. A collision on its side always fires it. So do the proximity sensors, once
their weights have grown: Δw = η · proximity · collision.
"""

from typing import NamedTuple

import numpy as np

from democho.figures import palette
from democho.lessons import lesson
from democho.lessons.lesson import DOING, EVENT, Lesson, note
from democho.lessons.senses import BUMPED_LEFT, LIGHT_X, LIGHT_Y, touch
from democho.mission import Mission
from democho.simulation import Simulator
from democho.simulation.agents import Agents, advance
from democho_sim import TICKS_PER_SECOND, Array
from democho_sim.compilation import compiled, stage

DOINGS = ("driving", "turning after a collision", "turning in time")
DRIVING, AFTER_COLLISION, IN_TIME = range(3)
# The rate and the reflex were set by trial in the room below.
RATE = 0.08  # η
THRESHOLD = 1.0  # of a unit's activity. It only sets the scale of the weights.
TURN_TICKS, TURN_SPEED = 4, 0.5  # the reflex: about 50° on the spot
CLEAR_TICKS = 12  # and then straight on, whatever the light
ROBOTS, MINUTES, TEST_SECONDS = 64, 20, 120
GOAL, ARRIVED = (0.8, 0.75), 0.1
BOXES = [
    ((-0.45, 0.45), (0.3, 0.3), 20),
    ((0.0, 0.0), (0.45, 0.2), -45),
    ((0.5, -0.5), (0.3, 0.3), 60),
    ((0.3, 0.6), (0.25, 0.2), 100),
    ((-0.25, -0.55), (0.2, 0.2), 0),
]
ROOM = Mission.model_validate(
    {
        "robots": 1,
        "seconds": 60 * MINUTES,
        "arena": {"corners": [(-1, -1), (1, -1), (1, 1), (-1, 1)]},
        "walls": [{"centre": centre, "size": size, "angle": angle} for centre, size, angle in BOXES],
    }
)
TEST_ROOM = ROOM.replace(seconds=TEST_SECONDS)
LIT_ROOM = TEST_ROOM.replace(
    lights=[{"position": GOAL, "height": 1.5, "intensity": 10}],
    start_regions=[{"shape": "circle", "centre": (-0.75, -0.75), "radius": 0.2}],
)


class Reflexes(NamedTuple):
    """For each robot."""

    weights: Array  # (robots, 2, 8): to the left unit and the right, from each proximity sensor
    before: Array  # (robots, 9): the last tick's proximity readings, and whether it had collided
    turns: Array  # (robots, 3): the ticks left of the reflex, the side that it turns from, and what set it off


def run(mission: Mission, weights: Array, seeds: Array, rate: float = 0.0) -> Array:
    """The trace of a robot for each seed, whose events are collisions. With a rate, their weights learn."""
    traces = []
    for some, agents in lesson.batches(Simulator(mission), seeds):
        count = len(agents.seen)
        traces.append(lesson.new_trace(mission, count))
        _run(
            agents,
            Reflexes(weights[some], np.zeros((count, 9), np.float32), np.zeros((count, 3), int)),
            rate,
            traces[-1],
        )
    return np.concatenate(traces, axis=1)


def arrivals(trace: Array) -> Array:
    """The tick at which each robot reaches the light, or the length of the trace."""
    there = np.linalg.norm(trace[..., :2] - GOAL, axis=2) < ARRIVED
    return np.where(there.any(0), there.argmax(0), len(trace))


def teach(seed: int) -> Lesson:
    learning, fresh = np.random.default_rng(seed).integers(2**32, size=(2, ROBOTS))
    weights, naive = np.zeros((2, ROBOTS, 2, 8), np.float32)
    curves = [_per_minute(run(ROOM, *given)) for given in ((naive, learning), (weights, learning, RATE))]
    before, after = (
        run(TEST_ROOM, each, fresh)[..., EVENT].sum(0).mean() * 60 / TEST_SECONDS for each in (naive, weights)
    )
    journeys = [_until_arrival(run(LIT_ROOM, each, fresh)) for each in (naive, weights)]
    summary = (
        f"{ROBOTS} robots each learned alone for {MINUTES} minutes.",
        f"From fresh starts, collisions fell by {1 - after / before:.1%}: from {before:.2f} a minute to {after:.2f}.",
        f"With a light, before learning: {_told(journeys[0])}.",
        f"With a light, after learning: {_told(journeys[1])}.",
    )
    points = list(zip(range(1, MINUTES + 1), *(curve.tolist() for curve in curves), strict=True))
    sides = [(side, *row) for side, row in zip(("left", "right"), weights[0].tolist(), strict=True)]
    files: dict[str, str | bytes] = {
        "weights.csv": lesson.csv(("unit", *(f"proximity_{k}" for k in range(8))), sides),
        "learning-curve.csv": lesson.csv(("minute", "collisions_without_learning", "collisions"), points),
        "learning-curve.png": _picture(np.array(points), journeys),
        "animation.gif": lesson.animation(LIT_ROOM, DOINGS, journeys[1][: arrivals(journeys[1])[0] + 1, 0]),
    }
    return Lesson(summary, files)


def _per_minute(trace: Array) -> Array:
    return trace[..., EVENT].reshape(MINUTES, -1, trace.shape[1]).sum(1).mean(1)


def _until_arrival(trace: Array) -> Array:
    """A robot's journey ends at the light."""
    for robot, tick in enumerate(arrivals(trace)):
        trace[tick + 1 :, robot, :DOING], trace[tick + 1 :, robot, DOING:] = (
            trace[min(tick, len(trace) - 1), robot, :DOING],
            0,
        )
    return trace


def _told(trace: Array) -> str:
    ticks = arrivals(trace)
    return (
        f"{(ticks < len(trace)).sum()} of {len(ticks)} reach it, "
        f"in a median of {np.median(ticks) / TICKS_PER_SECOND:.0f} s "
        f"and with {trace[..., EVENT].sum(0).mean():.2f} collisions each"
    )


def _picture(points: Array, journeys: list[Array]) -> bytes:
    figure, (curve, *pictures) = lesson.panels("Learning", "To the light, by reflex (× collides)", "And after learning")
    curve.plot(points[:, 0], points[:, 1], color=palette.MUTED, label="the reflex alone")
    curve.plot(points[:, 0], points[:, 2], color=palette.STATES[0], label="with learning")
    curve.set(
        xlabel="minute", ylabel=f"collisions, mean of {ROBOTS} robots", ylim=(0, None), xticks=range(0, MINUTES + 1, 5)
    )
    curve.legend(frameon=False, loc="center right")
    for axes, trace in zip(pictures, journeys, strict=True):
        lesson.draw_paths(axes, LIT_ROOM, shown := trace[:, :6])
        axes.plot(*shown[shown[..., EVENT] > 0, :2].T, "x", color=palette.INK, markersize=5, zorder=4)
    return lesson.png(figure)


@compiled
def _run(agents: Agents, reflexes: Reflexes, rate: float, trace: Array) -> None:
    while advance(agents, 1, len(trace)):
        touch(agents)
        for agent in range(len(agents.seen)):
            seen, weights, before = agents.seen[agent], reflexes.weights[agent], reflexes.before[agent]
            collided = seen[BUMPED_LEFT] + seen[BUMPED_LEFT + 1] > 0
            _associate(weights, before, seen, rate)
            doing = _react(reflexes.turns[agent], weights, seen, collided, agents.wheels[agent])
            note(trace, agents, agent, doing, collided and not before[8])
            for k in range(8):
                before[k] = seen[k]
            before[8] = collided


@stage
def _associate(weights: Array, before: Array, seen: Array, rate: float) -> None:
    """With the readings of the tick before, as a ray that starts inside a wall is blind."""
    for side in range(2):
        for k in range(8):
            weights[side, k] += rate * before[k] * seen[BUMPED_LEFT + side]


@stage
def _activity(weights: Array, seen: Array, side: int) -> float:
    total = THRESHOLD * seen[BUMPED_LEFT + side]
    for k in range(8):
        total += weights[side, k] * seen[k]
    return total


@stage
def _react(turn: Array, weights: Array, seen: Array, collided: bool, wheels: Array) -> int:
    """Set the wheels. A reflex that follows closely on another turns the same way, and so out of a corner."""
    left, right = _activity(weights, seen, 0), _activity(weights, seen, 1)
    if turn[0] <= CLEAR_TICKS and max(left, right) >= THRESHOLD:
        turn[1] = turn[1] if turn[0] > CLEAR_TICKS - TURN_TICKS else 1 if left >= right else -1
        turn[0], turn[2] = TURN_TICKS + CLEAR_TICKS, AFTER_COLLISION if collided else IN_TIME
    turning, steering = turn[0] > CLEAR_TICKS, 0.0
    if turn[0] == 0:
        steering = seen[LIGHT_Y] if seen[LIGHT_X] >= 0 else np.sign(seen[LIGHT_Y])
    wheels[0] = TURN_SPEED * turn[1] if turning else 1 - max(steering, 0.0)
    wheels[1] = -TURN_SPEED * turn[1] if turning else 1 + min(steering, 0.0)
    turn[0] = max(turn[0] - 1, 0)
    return turn[2] if turning else DRIVING

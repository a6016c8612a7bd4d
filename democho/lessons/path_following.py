"""The lesson in which one robot learns, by Q-learning, to follow a track."""

from typing import NamedTuple

import numpy as np

from democho.figures import palette
from democho.lessons import lesson
from democho.lessons.lesson import EVENT, Lesson, note
from democho.lessons.senses import UNDERNEATH, place, read_ring
from democho.lessons.tracks import Track
from democho.reinforcement.q_table import best_value, epsilon_greedy, update
from democho.simulation import Simulator
from democho.simulation.agents import UNIFORM, Agents, advance
from democho_sim import TICKS_PER_SECOND, Array
from democho_sim.compilation import compiled, stage
from democho_sim.robot import TOP_SPEED

ACTIONS = ("straight", "veer left", "veer right", "turn left", "turn right")
WHEELS = np.array([(1, 1), (0.5, 1), (1, 0.5), (-0.4, 1), (1, -0.4)], np.float32)
STATES = 2**8  # each of the ring's points is over the track or not
OFF_THE_TRACK = -1.0  # the reward for a tick there. On it, a robot earns its forward speed as a share of the top speed.
# These were set by trial on the lesson's own track.
DISCOUNT = 0.9
RATES, EPSILONS = (0.1, 0.01), (0.6, 0.2)  # in the first round, and in the last
ROUNDS, EPISODES, TICKS = 60, 16, 100  # of learning: episodes in a round, and ticks in an episode
TESTS = 64
STRIDE = 50  # ticks over which headway is measured, so that circling and dithering make none


class Scores(NamedTuple):
    """For each episode."""

    on_track: Array  # the share of the time for which the robot's centre is on it
    headway: Array  # m/s

    @staticmethod
    def of(trace: Array) -> "Scores":
        strides = np.linalg.norm(np.diff(trace[::STRIDE, :, :2], axis=0), axis=2)
        return Scores(trace[..., EVENT].mean(0), strides.mean(0) * TICKS_PER_SECOND / STRIDE)

    def __str__(self) -> str:
        return f"on the track {self.on_track.mean():.1%} of the time, making {100 * self.headway.mean():.1f} cm/s"


class Course:
    def __init__(self, track: Track, random: np.random.Generator) -> None:
        self.track, self._simulator, self._random = track, Simulator(track.mission), random

    def run(self, table: Array, episodes: int, ticks: int | None = None, rate: float = 0, epsilon: float = 0) -> Array:
        """The trace of episodes from fresh starts. With a rate, the table learns."""
        traces, starts = [], self.track.starts(self._random, episodes)
        for some, agents in lesson.batches(self._simulator, self._random.integers(2**32, size=episodes)):
            place(agents, starts[some])
            traces.append(lesson.new_trace(self.track.mission, len(agents.seen))[:ticks])
            _run(agents, table, float(rate), float(epsilon), np.full((2, len(agents.seen)), -1), traces[-1])
        return np.concatenate(traces, axis=1)


def learn(course: Course) -> tuple[Array, list[Scores]]:
    """The table, and how it did without exploring: before any learning, and after each round."""
    table = np.zeros((STATES, len(ACTIONS)), np.float32)
    curve = [Scores.of(course.run(table, EPISODES))]
    for rate, epsilon in zip(np.geomspace(*RATES, ROUNDS), np.geomspace(*EPSILONS, ROUNDS), strict=True):
        course.run(table, EPISODES, TICKS, rate, epsilon)
        curve.append(Scores.of(course.run(table, EPISODES)))
    return table, curve


def teach(track: Track, unseen: Track, seed: int) -> Lesson:
    random = np.random.default_rng(seed)
    courses = Course(track, random), Course(unseen, random)
    table, curve = learn(courses[0])
    traces = [course.run(table, TESTS) for course in courses]
    points = [(k * EPISODES, float(s.on_track.mean()), float(s.headway.mean())) for k, s in enumerate(curve)]
    summary = (
        f"Before learning: {curve[0]}.",
        f"After {ROUNDS * EPISODES} episodes, from {TESTS} fresh starts: {Scores.of(traces[0])}.",
        f"On a track that it has never seen: {Scores.of(traces[1])}.",
    )
    rows = [
        (state, f"{state:08b}"[::-1].replace("0", "o").replace("1", "x"), *row)
        for state, row in enumerate(table.tolist())
    ]
    files: dict[str, str | bytes] = {
        "q-table.csv": lesson.csv(("state", "ring", *ACTIONS), rows),
        "learning-curve.csv": lesson.csv(("episodes", "on_track", "headway_m_per_s"), points),
        "learning-curve.png": _picture(np.array(points), (track, unseen), traces),
        "animation.gif": lesson.animation(unseen.mission, ACTIONS, traces[1][:, 0]),
    }
    return Lesson(summary, files)


def _picture(points: Array, tracks: tuple[Track, Track], traces: list[Array]) -> bytes:
    figure, (curve, *pictures) = lesson.panels("Learning", "Fresh starts", "A track that it has never seen")
    curve.plot(points[:, 0], 100 * points[:, 1], color=palette.STATES[0], label="time on the track")
    curve.plot(points[:, 0], 100 * points[:, 2] / TOP_SPEED, color=palette.STATES[1], label="headway, of top speed")
    curve.set(xlabel=f"episodes of {TICKS / TICKS_PER_SECOND:g} s", ylabel="%, without exploring", ylim=(0, 102))
    curve.legend(frameon=False, loc="lower right")
    for axes, track, trace in zip(pictures, tracks, traces, strict=True):
        lesson.draw_paths(axes, track.mission, trace[:, :4])
    return lesson.png(figure)


@compiled
def _run(agents: Agents, table: Array, rate: float, epsilon: float, last: Array, trace: Array) -> None:
    states, actions = last[0], last[1]
    while advance(agents, 1, len(trace)):
        read_ring(agents)
        for agent in range(len(states)):
            state, on_track = _state(agents.seen[agent]), agents.seen[agent, UNDERNEATH] < 0.5
            if states[agent] >= 0:
                reward = (agents.wheels[agent, 0] + agents.wheels[agent, 1]) / 2 if on_track else OFF_THE_TRACK
                update(table, states[agent], actions[agent], reward, best_value(table[state]), rate, DISCOUNT)
            action = epsilon_greedy(table[state], epsilon, agents.seen[agent, UNIFORM])
            states[agent], actions[agent] = state, action
            agents.wheels[agent, 0], agents.wheels[agent, 1] = WHEELS[action, 0], WHEELS[action, 1]
            note(trace, agents, agent, action, on_track)


@stage
def _state(seen: Array) -> int:
    """A bit for each point of the ring that is over the track."""
    state = 0
    for k in range(8):
        state |= int(seen[k] < 0.5) << k
    return state

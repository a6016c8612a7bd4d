"""Any mission as an environment, with many episodes stepping together. It needs no extra."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from democho.controller import RANDOM_WALK
from democho.controller.percepts import REPERTOIRE
from democho.core.arguments import checked
from democho.core.errors import InputError, did_you_mean
from democho.inputs import load_mission
from democho.mission import Mission
from democho.objective.file import load_objective
from democho.objective.landmarks import Landmarks
from democho.objective.learning import Apprentice
from democho.objective.mission_scores import Scorer
from democho.objective.reading import read_objective
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.terms import LearnedObjective
from democho.objective.weights import LandmarkWeights
from democho.reinforcement.reward_tracker import assign_rewards
from democho.reinforcement.rewards import Reward
from democho.simulation import Episodes, Simulator
from democho.simulation.agents import (
    Agents,
    X,
    Y,
    advance,
    agents_of,
    behave,
    observe,
    readings,
    ticks_in_region,
)
from democho_sim import Array
from democho_sim.compilation import compiled

ACTIONS, REWARDS = ("behaviours", "wheels"), ("demonstrations", "objective")
WALKS = 64  # random walks, from which the default weights set the demonstrations apart


@checked
class Environments:
    """Observations have shape (episodes, robots, 22), and rewards (episodes, robots). docs/learners.md has the rest."""

    def __init__(
        self,
        mission: Mission | str | Path,
        *,
        actions: str = "behaviours",
        reward: str = "demonstrations",
        weights: Sequence[LandmarkWeights] | None = None,
        objective: LearnedObjective | str | Path | None = None,
        period: int = 5,
    ) -> None:
        _check_options(actions, reward, period)
        _check_source(reward, weights, objective)
        self.mission = load_mission(mission)
        self.by_wheels, self.period = actions == "wheels", period
        self._simulator = Simulator(self.mission)
        self._reward: Reward | Scorer
        if reward == "objective":
            self._reward = Scorer(self.mission)
        elif objective is not None:
            self._reward = _given(self.mission, objective)
        else:
            self._reward = _learned(self._simulator, weights)
        self._batches: list[_RewardedBatch] = []

    @property
    def done(self) -> bool:
        return not self._batches or self._batches[0].agents.clock[0] >= self.mission.ticks

    @property
    def positions(self) -> Array:
        """Shape (episodes, robots, 2), in metres. Robots do not observe this."""
        if not self._batches:
            raise InputError("no episode has begun. Call reset first.")
        return np.concatenate([each.positions for each in self._batches])

    def reset(self, seeds: Sequence[int] | Array) -> Array:
        """Begin an episode for each seed. Robots stand still for the first tick, in which they sense."""
        if not len(seeds):
            raise InputError("give one seed or more: one for each episode.")
        size = self._simulator.capacity
        shares = (seeds[first : first + size] for first in range(0, len(seeds), size))
        self._batches = [_RewardedBatch(self._simulator, share, self._reward, self.by_wheels) for share in shares]
        return self._observations()

    def step(self, actions: ArrayLike) -> tuple[Array, Array, bool]:
        """The observations, the rewards, and whether the mission's time is up."""
        if self.done:
            raise InputError("no episode is under way. Call reset first.")
        chosen, size = self._checked(actions), self._simulator.capacity
        rewards = [each.step(chosen[k * size :][:size], self.period) for k, each in enumerate(self._batches)]
        return self._observations(), np.concatenate(rewards), self.done

    def _observations(self) -> Array:
        return np.concatenate([readings(each.batch) for each in self._batches])

    def _checked(self, given: ArrayLike) -> Array:
        shape = (sum(each.shape[0] for each in self._batches), self.mission.robots, *[2] * self.by_wheels)
        try:
            actions = np.asarray(given)
        except ValueError:
            raise InputError(f"the actions' rows differ in length. They should have shape {shape}.") from None
        if actions.shape != shape:
            raise InputError(f"the actions have shape {actions.shape}, and should have {shape}.")
        if self.by_wheels and (actions.dtype.kind not in "iuf" or not np.isfinite(actions).all()):
            raise InputError("a wheel speed is a number from -1 to 1.")
        if not self.by_wheels and not np.isin(actions, range(len(REPERTOIRE))).all():
            raise InputError(f"a behaviour is a whole number from 0 to {len(REPERTOIRE) - 1}.")
        return actions.clip(-1, 1) if self.by_wheels else actions.astype(np.int64)


def _check_options(actions: str, reward: str, period: int) -> None:
    for name, given, known in ("actions", actions, ACTIONS), ("reward", reward, REWARDS):
        if given not in known:
            raise InputError(f"{name}: {given!r} is not known. {did_you_mean(given, known)}")
    if period < 1:
        raise InputError(f"period is {period!r}. Give the ticks in a step, from 1 up.")


def _check_source(reward: str, weights: object, objective: object) -> None:
    if weights is not None and reward == "objective":
        raise InputError("weights belong to a reward from demonstrations, not to the objective. Leave them out.")
    if weights is not None and objective is not None:
        raise InputError("a learned objective has its own weights. Give `objective` or `weights`, not both.")
    if objective is not None and reward == "objective":
        raise InputError(
            'reward="objective" is the mission\'s own score, and `objective` a learned one. Give only one.'
        )


def _given(mission: Mission, source: LearnedObjective | str | Path) -> Reward:
    objective = source if isinstance(source, LearnedObjective) else load_objective(source)
    return Reward(Gaps(objective, Landmarks(Sketch(mission.replace(demonstrations=())))), objective)


def _learned(simulator: Simulator, weights: Sequence[LandmarkWeights] | None) -> Reward:
    """The objective that the demonstrations give. Without weights, it is fitted against random walks."""
    if not (mission := simulator.mission).demonstrations:
        raise InputError(
            f"The mission {mission.name!r} has no demonstrations. "
            'Give a learned objective as `objective`, or try reward="objective".'
        )
    objective = read_objective([sketch := Sketch(mission)])
    gaps = Gaps(objective, Landmarks(sketch))
    if weights is not None:
        return Reward(gaps, _weighted(objective, mission, weights))
    walks = simulator.run([RANDOM_WALK] * WALKS, range(WALKS), times=gaps.times)
    return Reward(gaps, Apprentice(objective, [sketch], [gaps]).fit([[gaps(walks.snapshots)]]).objective)


def _weighted(objective: LearnedObjective, mission: Mission, weights: Sequence[LandmarkWeights]) -> LearnedObjective:
    if any(block.kind == "ranks" for block in weights):
        raise InputError(
            "These weights are by rank, as democho 0.1.0 and the method 'paper' give them, and a reward now needs "
            "those of a learned objective. Design the mission again with the default method, and take its weights."
        )
    needed = objective.weights(mission)
    if [(b.landmark, b.time, len(b.weights)) for b in weights] != [(b.landmark, b.time, 2) for b in needed]:
        listed = ", ".join(f"{block.landmark!r} at {block.time:g} s" for block in needed)
        raise InputError(
            f"The weights do not fit this mission, which needs two for each of {listed}. "
            "Take them from a design of it, or give another design's objective as `objective`."
        )
    given = (dict(zip(("under", "over"), block.weights, strict=True)) for block in weights)
    goals = [
        goal.model_copy(update={"terms": tuple(term.model_copy(update=next(given)) for term in goal.terms)})
        for goal in objective.goals
    ]
    return objective.model_copy(update={"goals": tuple(goals)})


class _RewardedBatch:
    """One of the simulator's batches, and what its rewards are worked out from."""

    def __init__(self, simulator: Simulator, seeds: Sequence[int] | Array, reward: Reward | Scorer, by_wheels: bool):
        self._scorer = reward if isinstance(reward, Scorer) else None
        self._trackers = reward.trackers(len(seeds)) if isinstance(reward, Reward) else []
        self.batch = simulator.start_agents(seeds, region=self._scorer.region if self._scorer else None)
        self.agents, self.shape = agents_of(self.batch, by_wheels=by_wheels), (len(seeds), simulator.mission.robots)
        self._end, self._timed = simulator.mission.ticks, np.zeros(self.shape, np.float32)
        self._run(np.ones(len(self.agents.seen), np.int64), 1)

    @property
    def positions(self) -> Array:
        return self.agents.seen[:, X : Y + 1].reshape(*self.shape, 2).copy()

    def step(self, actions: Array, period: int) -> Array:
        tick, before = self.agents.clock[0], self.positions
        if self.agents.by_wheels:
            self.agents.wheels[:], actions = actions.reshape(-1, 2), np.ones(self.shape, np.int64)
        self._run(actions.ravel(), period)
        if not self._scorer:
            due = (tracker.rewards.reshape(self.shape).copy() for end, tracker in self._trackers if tick < end)
            return next(due, np.zeros(self.shape, np.float32))
        if self._scorer.region is None:
            return np.array([_credit(self._scorer, *both) for both in zip(before, self.positions, strict=True)])
        timed, self._timed = self._timed, ticks_in_region(self.batch)
        return self._timed - timed

    def _run(self, choices: Array, period: int) -> None:
        _step(self.agents, choices, period, self._end)
        for _, tracker in self._trackers:
            assign_rewards(tracker, self.agents.seen)


def _credit(scorer: Scorer, before: Array, after: Array) -> Array:
    """Move the robots one at a time, and give each the change in the score."""
    swarms = np.where(np.tri(len(before) + 1, len(before), -1, bool)[..., None], after, before)
    return np.diff(scorer(Episodes(swarms, swarms[:, :0, None]))).astype(np.float32)


@compiled
def _step(agents: Agents, choices: Array, period: int, end: int) -> None:
    behave(agents, choices)
    advance(agents, period, end)
    observe(agents)

"""The learners inside the apprenticeship loop, in the place of a search for a state machine."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from democho.controller.percepts import HIDDEN, PERCEPTS, REPERTOIRE, SITUATIONS, USUAL_RWM
from democho.controller.policy import NetworkPolicy, Policy, TablePolicy, as_rows
from democho.methods.apprenticeship import Apprenticeship
from democho.methods.evaluator import Evaluator, Measurements
from democho.methods.records import Progress, Settings
from democho.objective.terms import LearnedObjective
from democho.optimisers import Trial
from democho.optimisers.interface import search_seeds
from democho.reinforcement import cacla, q_learning, swarm_cacla, training
from democho.reinforcement.reward_tracker import RewardTracker
from democho.reinforcement.rewards import Reward
from democho.simulation.agents import agents_of
from democho.simulation.simulator import ROBOT_TICKS_AT_A_TIME
from democho_sim import Array, Batch

COPIES = 4  # that learn side by side and are then averaged, however many threads there are
ITERATIONS = 4  # like the learners' own constants below, set by trial on the shipped missions
CHECKS = 5  # of the policy without exploration, in each iteration
CHECKING = 0.15  # their share of the budget
VARIANTS_AT = 2  # midway through an iteration's checks, so that even a single iteration learns on with the best variant
LEADERS_IN_A_FIT = 4  # of the checked policies, as one alone may have a fault that the weights would then dwell on
LEAST_ITERATION = 200  # episodes, of which the checks' share is then a few each


class Learner(Apprenticeship):
    """Each iteration learns under the objective's reward, and then refits the objective to the best policies so far.

    The policy that is kept is the checked one that scores best by the final objective.
    """

    best: Policy

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        self._learned = self.initial()
        self._checked: list[tuple[Policy, Measurements]] = []  # from the best down
        self.best = self.policy(self._learned)

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return iterations * LEAST_ITERATION

    def initial(self) -> Array:
        """All that is learned, before anything is."""
        raise NotImplementedError

    def policy(self, learned: Array) -> Policy:
        raise NotImplementedError

    def variants(self) -> list[Policy]:
        """The best policy so far, with other values of the settings that its learning rule cannot change."""
        return []

    def learner(self, batch: Batch, learned: Array, spent: float) -> Callable[[RewardTracker], Callable[[int], None]]:
        """Given a tracker, a function that runs the batch until a tick. `spent` is the share of the budget."""
        raise NotImplementedError

    def run(self) -> Iterator[Progress]:
        count = self.settings.iterations or ITERATIONS
        self.fit_to_random_machines()
        runs, capacity = int(CHECKING * self.left / (count * CHECKS)), self.evaluator.simulator.capacity
        seeds = self._seeds(runs - runs % capacity or runs)
        self._compile()
        for iteration in range(count):
            reward = self._reward()
            for check in range(CHECKS):
                episodes = self.left // ((count - iteration) * CHECKS - check) - len(seeds)
                for _ in self._practise(reward, episodes):
                    yield self.progress(f"Learning, iteration {iteration + 1} of {count}")
                self._check(self.policy(self._learned), seeds)
                for variant in self.variants() if check == VARIANTS_AT else ():
                    self._check(variant, seeds)
            self.refit(np.concatenate([measurements for _, measurements in self._checked[:LEADERS_IN_A_FIT]]))
            self._rank()
        yield self.progress("Done")

    def _reward(self) -> Reward:
        return Reward(self.gaps[0], self.objective, per_robot=True)

    def _compile(self) -> None:
        """In this thread, which Ctrl-C can interrupt."""
        _, tracker = self._reward().trackers(1)[0]
        self.learner(self.evaluator.simulator.start_agents([0]), self._learned.copy(), 0)(tracker)(0)

    def _seeds(self, count: int) -> list[int]:
        return search_seeds(self.random, count)

    def _check(self, policy: Policy, seeds: list[int]) -> None:
        """Run it without exploration."""
        self._checked.append((policy, self.evaluator.measure([Trial(policy, seed) for seed in seeds], *self.metrics)))
        self._rank()

    def _rank(self) -> None:
        self._checked.sort(key=lambda checked: -self.score(checked[1]).mean())
        self.best = self._checked[0][0]

    def _practise(self, reward: Reward, episodes: int) -> Iterator[None]:
        """What a round learns is all that the journal needs in order to skip it."""
        size = COPIES * self.evaluator.simulator.capacity
        for first in range(0, episodes, size):
            seeds = self._seeds(min(size, episodes - first))
            take = partial(self._round, reward, seeds)
            self._learned = self.evaluator.spend(len(seeds), [Trial(self.best, seeds[0])], take).reshape(
                self._learned.shape
            )
            yield

    def _round(self, reward: Reward, seeds: list[int]) -> Measurements:
        simulator, spent = self.evaluator.simulator, self.evaluator.episodes / self.settings.budget
        shares = np.array_split(seeds, -(-len(seeds) // simulator.capacity))
        copies, cancelled = np.stack([self._learned] * len(shares)), threading.Event()

        def learn(copy: Array) -> None:
            own = shares[copy[0]]
            batch = simulator.start_agents(own, repertoire=self.best.repertoire)
            under, tick = self.learner(batch, copies[copy[0]], spent), 0
            for end, tracker in reward.trackers(len(own)):
                run_until = under(tracker)
                while tick < end and not cancelled.is_set():
                    run_until(tick := min(end, tick + ROBOT_TICKS_AT_A_TIME // simulator.mission.robots))

        simulator.share_out(learn, list(np.arange(len(shares))[:, None]), cancelled)
        return copies.mean(0).reshape(1, -1)


def _between(first: float, last: float, spent: float) -> float:
    """first × (last / first)^spent."""
    return first * (last / first) ** spent


class QLearning(Learner):
    ON_POLICY, PERIOD, DISCOUNT = False, 30, 0.8
    RATES, EPSILONS = (5e-3, 5e-4), (0.25, 0.02)  # at the start of the budget, and at its end
    # A table picks among behaviours, but cannot set how far exploration turns at an obstacle, which decides where a
    # swarm gets to. So the checks choose among a glancing turn, one of up to a second, and one that may end anywhere.
    TURNS = (1, 10, 40)

    def initial(self) -> Array:
        return np.zeros((SITUATIONS, len(REPERTOIRE)), np.float32)

    def policy(self, learned: Array) -> Policy:
        rwm = self.best.rwm if isinstance(self.best, TablePolicy) else USUAL_RWM
        return TablePolicy(period=self.PERIOD, weights=as_rows(learned), rwm=rwm)

    def variants(self) -> list[Policy]:
        assert isinstance(self.best, TablePolicy)
        return [replace(self.best, rwm=rwm) for rwm in self.TURNS if rwm != self.best.rwm]

    def power(self, spent: float) -> int:
        return 0

    def learner(self, batch: Batch, learned: Array, spent: float) -> Callable[[RewardTracker], Callable[[int], None]]:
        rate, epsilon = _between(*self.RATES, spent), _between(*self.EPSILONS, spent)
        parameters = q_learning.QParameters(
            self.PERIOD, rate, self.DISCOUNT, epsilon, self.power(spent), self.ON_POLICY
        )
        return partial(q_learning.learner, agents_of(batch, by_wheels=False), learned, parameters=parameters)


class Sarsa(QLearning):
    ON_POLICY = True


class ProportionalQLearning(QLearning):
    POWERS = (4, 32)

    def power(self, spent: float) -> int:
        return round(_between(*self.POWERS, spent))


class Cacla(Learner):
    # A second between decisions gives an explored action time to show in the reward, and few rewards to work out.
    # The horizon is a few seconds, as later rewards depend mostly on where a robot is, which it cannot sense.
    VARIANT, PERIOD, DISCOUNT = cacla.TD_ERROR, 10, 0.7
    ACTOR_RATES, CRITIC_RATE, DEVIATIONS = (5e-3, 1.5e-3), 2e-3, (0.7, 0.3)
    # The rates suit an episode with so many decisions. A short mission or a small swarm has fewer to learn from, so
    # its rates are raised by the root of the shortfall, up to the largest factor that was tried.
    USUAL_DECISIONS, MOST_BOOST = 2400, 5
    # What a network learns depends much on its first weights, and shows within an attempt of so many episodes. So
    # attempts begin with a new network until the end of the budget is near, and from then on with the best so far.
    ATTEMPT, LAST_SHARE, LEAST_LAST = 800, 0.3, 2500

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        self._networks: dict[Policy, Array] = {}  # the actor and the critic of each checked policy
        self._attempt_began = 0

    def _check(self, policy: Policy, seeds: list[int]) -> None:
        super()._check(policy, seeds)
        self._networks[policy], episodes = self._learned, self.evaluator.episodes
        if episodes - self._attempt_began >= self.ATTEMPT:
            is_early = self.left > max(self.LAST_SHARE * self.settings.budget, self.LEAST_LAST)
            self._learned, self._attempt_began = self.initial() if is_early else self._networks[self.best], episodes

    def initial(self) -> Array:
        random = np.random.default_rng(self.random.getrandbits(64))
        return np.stack([training.random_weights(random, PERCEPTS, HIDDEN, 2) for _ in ("actor", "critic")])

    def policy(self, learned: Array) -> Policy:
        return NetworkPolicy(period=self.PERIOD, weights=as_rows(learned[0]))

    def learner(self, batch: Batch, learned: Array, spent: float) -> Callable[[RewardTracker], Callable[[int], None]]:
        decisions = self.evaluator.mission.robots * self.evaluator.mission.ticks / self.PERIOD
        boost = float(np.clip(np.sqrt(self.USUAL_DECISIONS / decisions), 1, self.MOST_BOOST))
        rates = boost * _between(*self.ACTOR_RATES, spent), boost * self.CRITIC_RATE
        deviation = _between(*self.DEVIATIONS, spent)
        parameters = swarm_cacla.CaclaParameters(self.PERIOD, *rates, self.DISCOUNT, deviation, self.VARIANT)
        return partial(swarm_cacla.learner, agents_of(batch, by_wheels=True), learned, parameters=parameters)


class LookaheadCacla(Cacla):
    VARIANT = cacla.LOOKAHEAD


class RewardCacla(Cacla):
    VARIANT = cacla.REWARD

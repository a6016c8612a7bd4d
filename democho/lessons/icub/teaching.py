"""What the iCub's lessons have in common: learn over seeds, test on fresh cases, and show the results."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from democho.figures import palette
from democho.figures.charts import plain
from democho.lessons import lesson
from democho.lessons.icub.film import Shot, film
from democho.lessons.icub.practice import Learned, Policy, Trial, following, learn, run, untrained
from democho.lessons.icub.task import Task
from democho.lessons.lesson import Lesson
from democho.reinforcement.training import out_of_lanes
from democho_sim import Array

UNTRAINED = "untrained"
Scores = Mapping[str, Array]
T = TypeVar("T", bound=Task)


class Length(NamedTuple):
    practice: float  # as a share of the task's schedule
    seeds: int  # at most
    checks: int  # points of a learning curve, at most
    tests: int  # fresh cases
    shown: int  # in the animation, after one without training
    progress: bool = True  # whether the practice shows a bar


FULL, QUICK = Length(1, 5, 16, 600, 6), Length(0.1, 1, 4, 60, 1)


class Teaching(Generic[T]):
    """Trains actors for a task, and tests them and other policies on the same fresh cases."""

    def __init__(self, kind: Callable[[int], T], seed: int, length: Length) -> None:
        self._kind, self._length, self.random = kind, length, np.random.default_rng(seed)
        self._test_seed, *self._seeds = self.random.integers(2**63, size=1 + length.seeds).tolist()
        self.task = kind(length.tests)  # it holds the cases of the test
        self.learned: dict[str, list[Learned]] = {}  # by variant, with one for each seed
        self.trials: dict[str, list[Trial]] = {}  # by policy, likewise

    def learn(self, variant: str, seeds: int = 1) -> list[Policy]:
        """Each variant meets the same first weights, cases and noise."""
        practice, checks = self._length.practice, self._length.checks
        self.learned[variant] = [
            learn(self._kind, variant, seed, practice, checks, self._length.progress) for seed in self._seeds[:seeds]
        ]
        return [following(learned.actor) for learned in self.learned[variant]]

    def test(self, name: str, *policies: Policy) -> Trial:
        """Returns the first policy's trial."""
        self.trials[name] = [run(self.task, policy, self._test_seed) for policy in policies]
        return self.trials[name][0]

    def test_untrained(self) -> Trial:
        return self.test(UNTRAINED, untrained(self.task, self.random))

    def summary(self, succeeds: str, detail: Callable[[Scores], str] = lambda _: "") -> list[str]:
        """A line for each policy. `detail` words its other scores, which are pooled over the seeds."""
        practised = next(iter(self.learned.values()))[0].curve[-1, 0]
        lines = [f"After {practised:,.0f} episodes of practice, in {self.task.copies} fresh cases:"]
        for name, trials in self.trials.items():
            shares = [trial.scores["success"].mean() for trial in trials]
            spread = f" ({min(shares):.1%} to {max(shares):.1%} over {len(shares)} seeds)" if len(shares) > 1 else ""
            pooled = {key: np.concatenate([trial.scores[key] for trial in trials]) for key in trials[0].scores}
            lines.append(f"  {name}: {succeeds} {np.mean(shares):.1%}{spread}{detail(pooled)}")
        return lines

    def finish(self, summary: Sequence[str], shown: str, captions: Callable[[Scores, int], tuple[str, str]]) -> Lesson:
        """`shown` is the variant to animate. `captions` words what a case asks and what came of it."""
        cases = [(UNTRAINED, 0), *((shown, case) for case in range(self._length.shown))]
        shots = [self._shot(name, case, captions) for name, case in cases]
        groups = {"all": np.ones(self.task.copies, bool)} | self.task.groups()
        groups = {name: group for name, group in groups.items() if group.any()}  # a quick test may miss a rare kind
        shares = {
            name: np.array([[trial.scores["success"][group].mean() for group in groups.values()] for trial in trials])
            for name, trials in self.trials.items()
        }
        curves = [
            (variant, repeat, int(episodes), share)
            for variant, learned in self.learned.items()
            for repeat, each in enumerate(learned, 1)
            for episodes, share in each.curve.tolist()
        ]
        tests = [(name, repeat, *row) for name, rows in shares.items() for repeat, row in enumerate(rows.tolist(), 1)]
        weights = out_of_lanes(self.learned[shown][0].actor)
        files: dict[str, str | bytes] = {
            "actor.csv": lesson.csv([f"unit_{unit}" for unit in range(weights.shape[1])], weights.tolist()),
            "learning-curve.csv": lesson.csv(("variant", "repeat", "episodes", "success"), curves),
            "test.csv": lesson.csv(("policy", "repeat", *groups), tests),
            "learning-curve.png": self._picture(list(groups), shares),
            "animation.gif": film(shots, self.task.VIEWS, self.task.FRAME_MS),
        }
        return Lesson(tuple(summary), files)

    def _shot(self, name: str, case: int, captions: Callable[[Scores, int], tuple[str, str]]) -> Shot:
        scores, trace = self.trials[name][0]
        last = scores["last_step"][case] if "last_step" in scores else len(trace["state"])
        asked, outcome = captions(scores, case)
        return Shot(self.task.batch.get_model(case), trace["state"][: last + 1, case], f"{name}: {asked}", outcome)

    def _picture(self, groups: Sequence[str], shares: Mapping[str, Array]) -> bytes:
        """The lines and bars are means over the seeds. The bands and dots show the seeds' spread."""
        figure, (curve, bars) = lesson.panels("Learning", f"{self.task.copies} fresh cases")
        figure.set_size_inches(10.5, 4)
        colours = dict(zip(shares, (palette.MUTED, *palette.STATES), strict=False))
        for variant, learned in self.learned.items():
            episodes, success = learned[0].curve[:, 0], 100 * np.array([each.curve[:, 1] for each in learned])
            curve.plot(episodes, success.mean(0), color=colours[variant])
            curve.fill_between(episodes, success.min(0), success.max(0), color=colours[variant], alpha=0.15, lw=0)
        curve.axhline(100 * shares[UNTRAINED][0, 0], color=colours[UNTRAINED], linestyle="--")
        curve.set(xscale="log", xlabel="episodes of practice", ylabel="successes, %", ylim=(-2, 102))
        width = 0.8 / len(shares)
        for index, (name, rows) in enumerate(shares.items()):
            places = np.arange(len(groups)) - 0.4 + (index + 0.5) * width
            bars.bar(places, 100 * rows.mean(0), width, color=colours[name], label=name)
            bars.plot(places, 100 * rows.T, ".", color=palette.INK, markersize=3)
        plain(bars).set(xticks=range(len(groups)), xticklabels=groups, ylim=curve.get_ylim())
        figure.legend(loc="outside lower center", ncols=len(shares), frameon=False)
        return lesson.png(figure)

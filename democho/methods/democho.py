"""The default method: learn the objective, search in rounds, choose a robust winner and simplify it."""

from collections.abc import Generator, Iterator, Sequence

import numpy as np

from democho.controller import StateMachine
from democho.methods.apprenticeship import SAMPLE
from democho.methods.miniature import miniature_of
from democho.methods.records import Progress
from democho.methods.rounds import Rounds
from democho.methods.simplify import USUAL_SIZE, simplify
from democho.methods.simplify import size as size_of
from democho.mission.noise import measured, noisier
from democho.objective.reading import read_objective

SCREENING = 0.2  # the most of a budget that the repertoire takes
# The most of a budget that a miniature takes, the most of that for the repertoire, and its leaders that go on.
IN_MINIATURE, SCREENING_IN_MINIATURE, FROM_A_MINIATURE = 0.6, 0.45, 32
# A leader that trails the miniature's best by this score stays behind. It may lead at full size before any tuning,
# and then hold the search, which has few trials there, to a poorer kind of machine.
FAR_BEHIND = 0.1
SAMPLE_OF_A_LARGE_SWARM = 64  # random machines in a fit, as each episode tells more and costs more
FINAL, ROBUSTNESS, SIMPLIFYING = 0.25, 0.08, 0.3  # of a round's trials; a large machine gets more simplifying
FINALISTS, MOST_TIED = 9, 4
ABOUT_AS_GOOD = 0.01  # a score that is worth about 0.3 of a robot in twenty
WEIGHT_ELSEWHERE = 0.25  # of the score under other profiles; with more, its noise would decide


class Democho(Rounds):
    def run(self) -> Iterator[Progress]:
        from_miniature = yield from self._in_miniature()
        size = self.round_size()
        self.fit_to_random_machines(SAMPLE_OF_A_LARGE_SWARM if from_miniature else SAMPLE)
        yield self.progress("Trying known machines")
        self.screen(from_miniature or self.known_machines(), SCREENING)
        yield from self.rounds(size, reserve=int((FINAL + ROBUSTNESS + SIMPLIFYING) * size))
        yield self.progress("Choosing the best")
        self.halve(finalists := [*self.start, *self.leaders(FINALISTS)], int(FINAL * size))
        self._prefer_robust(finalists, int(ROBUSTNESS * size))
        yield self.progress("Simplifying")
        allowed = int(SIMPLIFYING * size * max(size_of(self.best) / USUAL_SIZE, 1))
        self.best = simplify(self.best, min(self.left, allowed), self.evaluate, self.settings.depth)
        yield self.progress("Done")

    def _in_miniature(self) -> Generator[Progress, None, list[StateMachine]]:
        """The leaders of a search with few robots, if the swarm is large and its sketch is all there is to go by."""
        settings, (sketch, *others) = self.settings, self.evaluator.sketches
        if others or settings.given_objective or sketch.landmarks or not (miniature := miniature_of(sketch)):
            return []
        share = {"budget": int(IN_MINIATURE * settings.budget), "iterations": None, "start": None}
        objective = read_objective([miniature.sketch]).emphasised(settings.emphasis or {})
        small = Rounds(self.evaluator.of_sketch(miniature.sketch), settings.model_copy(update=share), objective)
        size = small.round_size()
        small.fit_to_random_machines()
        small.screen(small.known_machines(), SCREENING_IN_MINIATURE)
        for _ in small.rounds(size):
            self.evaluator.episodes = small.evaluator.episodes
            self.best = self.start[0] if self.start else miniature.enlarged(small.best, self.space)
            yield self.progress("Trying a smaller swarm")
        self.evaluator.episodes = small.evaluator.episodes
        bar, leaders = small.mean(small.best) - FAR_BEHIND, small.leaders(FROM_A_MINIATURE)
        return [miniature.enlarged(machine, self.space) for machine in leaders if small.mean(machine) >= bar]

    def _prefer_robust(self, finalists: Sequence[StateMachine], budget: int) -> None:
        """Among those that are about as good as the best, take one that does well under other profiles too."""
        ranked = self.archive.ranked(list(dict.fromkeys(finalists)), self.score)[:MOST_TIED]
        tied = [machine for machine in ranked if self.mean(machine) >= self.mean(self.best) - ABOUT_AS_GOOD]
        if len(tied) > 1 and (seeds := min(budget, self.left) // len(tied)):
            metrics = self.under(self.metrics, lambda own: [noisier(own), measured(own)])
            elsewhere = self.score(self.evaluator.measure(self.trials(tied, seeds), *metrics)).reshape(-1, seeds)
            self.best = tied[np.argmax([*map(self.mean, tied)] + WEIGHT_ELSEWHERE * elsewhere.mean(1))]

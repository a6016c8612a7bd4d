"""A first look at what a swarm can do with a drawing: the best machine at hand, then better ones, in short steps."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from democho.controller import StateMachine
from democho.controller.chocolate import FLOOR_CONDITIONS
from democho.methods import repertoire
from democho.methods.archive import Archive
from democho.methods.cues import guess_cues
from democho.methods.evaluator import Measurements
from democho.methods.records import Settings
from democho.methods.spaces import space_for
from democho.mission import Mission
from democho.objective.landmarks import Landmarks
from democho.objective.reading import read_objective
from democho.objective.scoring import Gaps, Table
from democho.objective.sketch import Sketch
from democho.objective.terms import BLACK, WHITE
from democho.optimisers.interface import on_shared_seeds
from democho.optimisers.mutation import mutate
from democho.simulation import Simulator

STEPS = 16  # which see the whole repertoire, and leave about half for mutants of its best
# A step's new machines get one episode each: so many in all, or fewer for a large swarm, so that a step stays short.
ROBOT_TICKS_A_STEP, LEAST_NEW, MOST_NEW = 1_200_000, 8, 48
LEADERS, RERUNS = 4, 4  # after each step the leaders run again, or the luckiest would stay ahead
PARENTS = 3


class Preview(NamedTuple):
    controller: StateMachine
    simulator: Simulator  # whose mission has the cues, if the drawing needs any
    cued: bool
    last: bool


def previews(
    mission: Mission,
    settings: Settings,
    known: Sequence[StateMachine] = (),
    threads: int | None = None,
    *,
    floor: bool = True,
) -> Iterator[Preview]:
    """The best so far, after each step. `known` machines are tried first. Without `floor`, cues are lamps alone."""
    sketch = Sketch(mission)
    cued, suited = guess_cues(sketch, settings.modules, floor=floor) or (None, [])
    search = _Search(Sketch(cued) if cued else sketch, settings, threads)
    candidates = search.candidates([*known, *suited])
    size = min(max(ROBOT_TICKS_A_STEP // (mission.robots * mission.ticks), LEAST_NEW), MOST_NEW)
    for step in range(1, STEPS + 1):
        yield Preview(search.best_with(list(islice(candidates, size))), search.simulator, bool(cued), step == STEPS)


class _Search:
    """By the objective as it is read, since its weights are learned only in a design."""

    def __init__(self, sketch: Sketch, settings: Settings, threads: int | None) -> None:
        self.simulator = Simulator(sketch.mission, threads=threads)
        self._objective = read_objective([sketch]).emphasised(settings.emphasis or {})
        self._gaps = Gaps(self._objective, Landmarks(sketch))
        self._space = space_for([sketch.mission], settings)
        self._archive, self._random = Archive(), Random(0)
        self._parents: Sequence[StateMachine] = ()

    def candidates(self, first: Sequence[StateMachine]) -> Iterator[StateMachine]:
        """The most promising first, and then mutants of the best, without end."""
        given = repertoire.variants(self._space, first) if first else []
        shipped = sorted(repertoire.variants(self._space), key=self._floors_ignored)
        yield from dict.fromkeys([*(machine for machine in first if machine in given), *shipped])
        while True:
            for parent in self._parents or (self._space.sample(self._random),):
                yield mutate(self._random, self._space, parent)

    def _floors_ignored(self, machine: StateMachine) -> int:
        """Of the colours that robots should stand on, how many the machine never looks for."""
        sensed = {way.condition for state in machine.states for way in state.transitions}
        wanted = {term.landmark for goal in self._objective.goals for term in goal.terms if term.most[0]}
        colours = {BLACK: FLOOR_CONDITIONS["black"], WHITE: FLOOR_CONDITIONS["white"]}
        return sum(floor in wanted and condition not in sensed for floor, condition in colours.items())

    def best_with(self, machines: Sequence[StateMachine]) -> StateMachine:
        self._run(machines, 1)
        self._run(self._archive.leaders(self._score, LEADERS), RERUNS)
        self._parents = self._archive.leaders(self._score, PARENTS)
        return self._parents[0]

    def _run(self, machines: Sequence[StateMachine], seeds: int) -> None:
        trials = on_shared_seeds(self._random, machines, seeds)
        episodes = self.simulator.run([t.controller for t in trials], [t.seed for t in trials], times=self._gaps.times)
        self._archive.add(trials, self._gaps(episodes.snapshots).astype("float32"))

    def _score(self, measurements: Measurements) -> Table:
        return self._gaps.score(self._objective, measurements)

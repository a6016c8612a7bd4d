"""Search layouts and machines together, by how near their runs come to the drawing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from democho.controller import StateMachine
from democho.controller.machine import RANDOM_WALK
from democho.methods import repertoire
from democho.methods.cues.layouts import Drawing, Layout
from democho.methods.cues.machines import machines_for
from democho.methods.cues.trials import Trials, halve
from democho.methods.records import Settings
from democho.methods.spaces import space_for
from democho.mission import Mission
from democho.optimisers import Space
from democho.optimisers.mutation import mutate

Pair = tuple[Layout, StateMachine]
# Shares of the episodes: for the repertoire, for the kinds of layout, and for each round's lamps, sizes and machine.
SCREENING, CHOOSING, ADJUSTING, TUNING = 0.2, 0.26, 0.08, 0.1
ROUNDS = 3
CARRIED = 3  # of the repertoire's machines, from the first layout to all the others
RUNS_FOR_A_MUTANT = 6  # on average, over the rungs
WORTH_BUILDING = 0.05  # of the distance: what a lamp, or pieces of unequal sizes, must gain
LAMP_CHANGES = 2  # tried in a round
BRIGHTER = 1.6  # a step in a lamp's intensity
LAMP_STEP = 0.15  # metres


class Found(NamedTuple):
    layout: Layout
    machine: StateMachine
    mission: Mission


class CueSearch:
    def __init__(self, drawing: Drawing, settings: Settings, budget: int, threads: int | None) -> None:
        self._drawing, self._settings, self._budget = drawing, settings, budget
        self._random = Random(settings.seed)
        self._built = lru_cache(64)(drawing.built)
        self._trials = Trials(drawing.sketch, self._mission, self._random, threads)

    def run(self, layouts: Sequence[Layout], known: Sequence[StateMachine] = ()) -> Found | None:
        """The best pair found from these layouts, and its arena. None if none of them can be built."""
        if not (layouts := [layout for layout in layouts if self._built(layout)]):
            return None
        carried = [*known, *self._screened(layouts[0])]
        best = self._best([pair for layout in layouts for pair in self._pairs(layout, carried)], CHOOSING)[0]
        for _ in range(ROUNDS):
            best = self._tuned(self._adjusted(best))
        return Found(*best, self._mission(best[0]))

    def _screened(self, layout: Layout) -> list[StateMachine]:
        """The best of the repertoire, or of as much of it as there are episodes for."""
        machines, most = repertoire.variants(self._space(layout)) or [RANDOM_WALK], int(SCREENING * self._budget)
        if len(machines) > most:
            machines = self._random.sample(machines, most)
        return [machine for _, machine in self._best([(layout, each) for each in machines], SCREENING)[:CARRIED]]

    def _mission(self, layout: Layout) -> Mission:
        mission = self._built(layout)
        assert mission
        return mission

    def _space(self, layout: Layout) -> Space:
        return space_for([self._mission(layout)], self._settings)

    def _pairs(self, layout: Layout, carried: Sequence[StateMachine]) -> Iterator[Pair]:
        space = self._space(layout)
        written = machines_for(layout, [stage.time for stage in self._drawing.stages])
        usable = [machine for machine in written if machine in repertoire.variants(space, [machine])]
        return ((layout, machine) for machine in dict.fromkeys([*carried, *usable]))

    def _best(self, pairs: Sequence[Pair], share: float) -> list[Pair]:
        def cost(pair: Pair) -> float:
            return self._trials.mean(pair) * (1 + WORTH_BUILDING * pair[0].extras)

        return halve(pairs, int(share * self._budget), self._trials, cost)

    def _adjusted(self, best: Pair) -> Pair:
        layout, machine = best
        rivals = [other for other in self._neighbours(best) if self._built(other)]
        return self._best([(each, machine) for each in (layout, *rivals)], ADJUSTING)[0]

    def _neighbours(self, best: Pair) -> Iterator[Layout]:
        layout, drawing = best[0], self._drawing
        if layout.colour:
            shortfall = drawing.shortfall(layout, self._trials.snapshots(best))
            for steps in shortfall, 2 * shortfall, 1, -1:
                yield drawing.resized(layout, steps)
        if layout.colour and layout.lamps:
            yield replace(layout, lamps=())
        if layout.lamps:
            changes = LAMP_CHANGES if layout.colour else 3 * LAMP_CHANGES  # alone, lamps are all there is to adjust
            yield from (self._with_a_lamp_changed(layout) for _ in range(changes))

    def _with_a_lamp_changed(self, layout: Layout) -> Layout:
        lamps, k = list(layout.lamps), self._random.randrange(len(layout.lamps))
        x, y = (np.round(lamps[k].position + LAMP_STEP * np.array([self._random.gauss() for _ in "xy"]), 2)).tolist()
        intensity = round(float(np.clip(lamps[k].intensity * BRIGHTER ** self._random.choice((-1, 1)), 1, 1000)), 1)
        changes: list[dict[str, object]] = [{"position": (x, y)}, {"intensity": intensity}]
        lamps[k] = lamps[k].model_copy(update=self._random.choice(changes))
        return replace(layout, lamps=tuple(lamps))

    def _tuned(self, best: Pair) -> Pair:
        layout, machine = best
        space, count = self._space(layout), int(TUNING * self._budget / RUNS_FOR_A_MUTANT)
        mutants = [mutate(self._random, space, machine) for _ in range(count)]
        return self._best([(layout, each) for each in (machine, *mutants)], TUNING)[0]

"""Say when robots cannot sense a sketch, and propose an arena in which they can."""

from collections.abc import Sequence
from dataclasses import dataclass

from democho.assessment.sensing import Senses
from democho.controller import MODULE_SETS, StateMachine
from democho.controller.extended import BLACK_EDGE
from democho.methods.cues.layouts import Drawing, Layout
from democho.methods.cues.machines import machines_for
from democho.methods.cues.search import CueSearch
from democho.methods.cues.wording import changes
from democho.methods.records import Settings
from democho.mission import Mission
from democho.mission.shapes import Colour
from democho.objective.sketch import Sketch, Stage

# White first: noise never makes it read as grey, as it does black.
PAINTS: tuple[Colour, ...] = ("white", "black")
EPISODES, OF_THE_BUDGET = 3000, 0.25  # the most that the search takes
RIVAL = 0.25  # of the new patches' area, from which other floor of their colour draws robots away
SHARED = " Robots tell only black, grey and white apart, so other floor will still look like the new patches."
NO_ROOM = " This mission is too near its limits for cues to be added."
LIT = " The arena already has a light, and robots cannot tell one lamp from another."


@dataclass(frozen=True)
class Advice:
    message: str
    changes: tuple[str, ...]
    mission: Mission  # with the cues; its walls and starts are as they were
    machine: StateMachine | None = None  # the best that was tried with them


def lack_of(mission: Mission, modules: str = "chocolate") -> str | None:
    """Why robots with these modules cannot sense what was drawn, if they cannot. It runs no simulation."""
    return next(iter(_lacks(Sketch(mission), modules).values()), None)


def _lacks(sketch: Sketch, modules: str) -> dict[Stage, str]:
    senses = Senses(sketch, MODULE_SETS[modules])
    return {stage: lack for stage in sketch.stages if (lack := senses.lack(stage))}


def advise(
    mission: Mission,
    settings: Settings,
    *,
    floor: bool = True,
    known: Sequence[StateMachine] = (),
    threads: int | None = None,
) -> Advice | None:
    """None if robots can already sense every place that was drawn. Without `floor`, only lamps are added.

    The `known` machines are tried with every layout.
    """
    sketch = Sketch(mission)
    if not (lacks := _lacks(sketch, settings.modules)):
        return None
    message, drawing, senses = next(iter(lacks.values())), Drawing(sketch, list(lacks)), Senses(sketch)
    layouts = _layouts(drawing, senses, settings.modules, floor)
    search = CueSearch(drawing, settings, min(EPISODES, int(OF_THE_BUDGET * settings.budget)), threads)
    if not (found := search.run(layouts, known)):
        return Advice(message + (NO_ROOM if layouts else LIT), (), mission)
    layout, machine, cued = found
    laid = [patch for patch in cued.patches[len(mission.patches) :] if not layout.rail or patch.colour == layout.colour]
    rivals = sum(map(senses.share_of, {patch.colour for patch in laid})) * mission.arena.geometry.area
    if rivals > RIVAL * sum(patch.geometry.area for patch in laid):
        message += SHARED
    return Advice(message, tuple(changes(mission, cued, layout)), cued, machine)


def guess_cues(sketch: Sketch, modules: str, *, floor: bool = True) -> tuple[Mission, list[StateMachine]] | None:
    """The first arena that `advise` would try, and machines that suit it. It runs no simulation."""
    if lacks := _lacks(sketch, modules):
        drawing = Drawing(sketch, list(lacks))
        for layout in _layouts(drawing, Senses(sketch), modules, floor):
            if cued := drawing.built(layout):
                return cued, machines_for(layout, [stage.time for stage in lacks])
    return None


def _layouts(drawing: Drawing, senses: Senses, modules: str, floor: bool) -> list[Layout]:
    """The colour that the floor has less of comes first. The other is tried only if the floor has some of either."""
    if not floor:
        return [Layout(None, lamps=each) for each in drawing.lamps()]
    colours = sorted(PAINTS, key=senses.share_of)[: 1 + any(map(senses.share_of, PAINTS))]
    rails = BLACK_EDGE in MODULE_SETS[modules].behaviours
    return [layout for colour in colours for layout in drawing.layouts(colour, rails=rails)]

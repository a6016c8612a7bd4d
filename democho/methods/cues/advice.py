"""Say when robots cannot sense a sketch, and propose an arena in which they can."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from pydantic import ValidationError

from democho.assessment.sensing import Senses
from democho.methods.cues.fitting import light_beside, outline_of, patches_over
from democho.mission import Light, Mission, Patch
from democho.mission.shapes import Colour
from democho.objective.sketch import Sketch, Stage

# White first: noise never makes it read as grey, as it does black.
PAINTS: tuple[Colour, ...] = ("white", "black")
RIVAL = 0.25  # of the new patches' area, from which other floor of their colour draws robots away
SHARED = " Robots tell only black, grey and white apart, so other floor will still look like the new patches."
NO_ROOM = " This mission is too near its limits for cues to be added."


@dataclass(frozen=True)
class Advice:
    message: str
    changes: tuple[str, ...]
    mission: Mission  # with the cues; its walls and starts are as they were


def advise(mission: Mission, sketch: Sketch | None = None) -> Advice | None:
    """None if robots can already sense every place that was drawn."""
    sketch = sketch or Sketch(mission)
    senses = Senses(sketch)
    lacks = {stage: lack for stage in sketch.stages if (lack := senses.lack(stage))}
    if not lacks:
        return None
    message = next(iter(lacks.values()))
    proposals = list(_proposals(mission, senses, list(lacks)))
    if not proposals:
        return Advice(message + NO_ROOM, (), mission)
    cued = min(proposals, key=lambda cued: sum(map(bool, map(Senses(sketch, cued).lack, sketch.stages))))
    patches, lights = cued.patches[len(mission.patches) :], cued.lights[len(mission.lights) :]
    rivals = sum(map(senses.share_of, {patch.colour for patch in patches})) * mission.arena.geometry.area
    if rivals > RIVAL * sum(patch.geometry.area for patch in patches):
        message += SHARED
    return Advice(message, (*map(_paint, patches), *map(_hang, lights)), cued)


def _proposals(mission: Mission, senses: Senses, stages: list[Stage]) -> Iterator[Mission]:
    """The colour that the floor has less of comes first. The stages of a sequence take the colours in turn."""
    # Painting every alternative would split the swarm between them.
    chosen = [max(stage.alternatives, key=lambda alternative: len(alternative.swarms)) for stage in stages]
    shapes = [outline_of(alternative.parts).intersection(mission.arena.geometry) for alternative in chosen]
    rarest = sorted(PAINTS, key=senses.share_of)
    for paints in rarest, rarest[::-1]:
        with suppress(ValidationError):  # more patches or corners than a mission may have
            patches = [patch for k, shape in enumerate(shapes) for patch in patches_over(shape, paints[k % 2])]
            lights = [] if senses.lights else light_beside(shapes[-1], mission)
            yield mission.replace(patches=(*mission.patches, *patches), lights=(*mission.lights, *lights))


def _paint(patch: Patch) -> str:
    left, bottom, right, top = patch.geometry.bounds
    x, y = np.round([(left + right) / 2, (bottom + top) / 2], 2) + 0
    return (
        f"Lay a {patch.colour} patch under the sketch, {100 * (right - left):.0f} × {100 * (top - bottom):.0f} cm, "
        f"centred on ({x:g}, {y:g})."
    )


def _hang(light: Light) -> str:
    x, y = light.position
    return f"Put a light outside the walls at ({x:g}, {y:g}), {100 * light.height:.0f} cm above the floor."

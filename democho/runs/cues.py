"""A design with cues is two designs: one for the arena with the cues, and one for the arena as the user has it."""

from collections.abc import Sequence
from typing import NamedTuple

from democho.controller import StateMachine
from democho.core.errors import InputError
from democho.methods.cues import Advice, advise, lack_of
from democho.methods.registry import entry_of
from democho.runs.plan import Plan

WITHOUT_CUES = "without-cues"  # the folder of the second, within that of the first


class CueOffer(NamedTuple):
    message: str  # why robots cannot sense the sketch
    plan: Plan | None  # with the cues, if any can be added


def cues_needed(plan: Plan) -> str | None:
    """Why robots cannot sense what was drawn, if they cannot. This is quick, as it runs no simulation."""
    lacks = {m.name: lack for m in plan.missions if m.demonstrations and (lack := lack_of(m, plan.settings.modules))}
    return " ".join(_place(plan, name) + lack for name, lack in lacks.items()) or None


def offer_cues(
    plan: Plan, threads: int | None = None, *, floor: bool = True, also: Sequence[StateMachine] = ()
) -> CueOffer | None:
    """Search for cues, unless robots can already sense all that was drawn. Without `floor`, they are lamps alone.

    `also` are more machines to try the cues with.
    """
    settings, advice = plan.settings, dict[str, Advice]()
    known = [StateMachine.parse(settings.start)] if settings.start else []
    for mission in plan.missions:
        if mission.demonstrations and (
            found := advise(mission, settings, floor=floor, known=[*known, *also], threads=threads)
        ):
            advice[mission.name] = found
            known += filter(None, [found.machine])
    if not advice:
        return None
    if undrawn := [mission.name for mission in plan.missions if not mission.demonstrations]:
        raise InputError(
            f"Cues lie under a drawing, and the mission {undrawn[0]!r} has none. Draw in it, or leave it out."
        )
    message = " ".join(_place(plan, name) + found.message for name, found in advice.items())
    if not (changes := [_place(plan, name) + change for name, found in advice.items() for change in found.changes]):
        return CueOffer(message, None)
    if entry_of(settings.method).searches:
        settings = settings.model_copy(update={"start": settings.start or str(known[0])})
    first, *others = (advice[mission.name].mission if mission.name in advice else mission for mission in plan.missions)
    update = {"mission": first, "others": tuple(others), "cues": (*plan.cues, *changes), "settings": settings}
    return CueOffer(message, plan.model_copy(update=update))


def _place(plan: Plan, mission: str) -> str:
    return f"In {mission}: " * bool(plan.others)

"""A design with cues is two designs: one for the arena with the cues, and one for the arena as the user has it."""

from typing import NamedTuple

from democho.methods.cues import advise
from democho.runs.plan import Plan

WITHOUT_CUES = "without-cues"  # the folder of the second, within that of the first


class CueOffer(NamedTuple):
    message: str  # why robots cannot sense the sketch
    plan: Plan | None  # with the cues, if any can be added


def offer_cues(plan: Plan) -> CueOffer | None:
    """None if robots can already sense all that was drawn."""
    advice = {mission.name: found for mission in plan.missions if mission.demonstrations and (found := advise(mission))}
    if not advice:
        return None
    place = {name: f"In {name}: " * bool(plan.others) for name in advice}
    changes = [place[name] + change for name, found in advice.items() for change in found.changes]
    first, *others = (advice[mission.name].mission if mission.name in advice else mission for mission in plan.missions)
    cued = plan.model_copy(update={"mission": first, "others": tuple(others), "cues": (*plan.cues, *changes)})
    return CueOffer(" ".join(place[name] + found.message for name, found in advice.items()), cued if changes else None)

"""What was understood of a mission, for people and for programs."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from democho.mission.model import Demonstration, Mission
from democho.mission.noise import profile_name
from democho.mission.paint import marks_of, too_few_robots


def as_data(mission: Mission) -> dict[str, Any]:
    """Every field, with each demonstration as a list of [x, y], and their times in seconds beside them."""
    data = mission.model_dump(mode="json", exclude={"floor_image": {"png"}})
    few = too_few_robots(mission)
    data |= {"drawn": data["demonstrations"], "too_few_robots": few and few._asdict()}
    for marks, times, avoid in (("demonstrations", "demonstration_times", False), ("avoided", "avoided_times", True)):
        chosen = [shown for shown in mission.demonstrations if shown.avoid == avoid]
        data[marks] = [marks_of(shown, mission).tolist() for shown in chosen]
        data[times] = [shown.time or mission.seconds for shown in chosen]
    return data


def summarise(mission: Mission) -> list[str]:
    left, bottom, right, top = mission.arena.geometry.bounds
    arena = f"{len(mission.arena.corners)} sides, {right - left:.2f} × {top - bottom:.2f} m"
    floor = [f"{patch.colour} {patch.shape}" for patch in mission.patches] + ["image"] * bool(mission.floor_image)
    starts = [region.shape for region in mission.start_regions] + ["fixed start"] * len(mission.fixed_starts)
    noise = ", ".join(
        f"{name} {'true' if value is True else f'{value:g}'}" for name, value in mission.noise.stated.items()
    )
    lines = {
        "Mission": printable(mission.name),
        "Swarm": f"{_counted(['robot'] * mission.robots)} for {mission.seconds:g} s",
        "Arena": f"{arena}, {_counted(['inner wall'] * len(mission.walls)) or 'no inner walls'}",
        "Floor": _counted(floor) or "plain grey",
        "Lights": ", ".join("at ({:g}, {:g})".format(*light.position) for light in mission.lights) or "none",
        "Start": _counted(starts) or "anywhere",
        "Noise": profile_name(mission.noise) or noise,
        "Objective": mission.objective.kind if mission.objective else "none",
        "Demonstrations": _demonstrations(mission.followed, mission) or "none: give some with --demos",
    }
    if avoided := [shown for shown in mission.demonstrations if shown.avoid]:
        lines["Not like this"] = _demonstrations(avoided, mission)
        if not mission.followed:
            lines["Demonstrations"] = "nothing to follow: add one that shows what the swarm should do"
    if few := too_few_robots(mission):
        lines["Too few robots"] = few.message
    return [f"{heading:<16}{text}" for heading, text in lines.items()]


def printable(text: str) -> str:
    """Text from a file, with no control characters for the terminal to obey."""
    return text if text.isprintable() else repr(text)


def _counted(things: Iterable[str]) -> str:
    return ", ".join(f"{count} {thing}{'s' * (count != 1)}" for thing, count in Counter(things).items())


def describe(shown: Demonstration, mission: Mission) -> str:
    """Such as "2 strokes, 1 mark at 120 s, anywhere"."""
    drawn = _counted(["stroke"] * len(shown.strokes) + ["area"] * len(shown.areas) + ["mark"] * len(shown.points))
    return f"{drawn} at {shown.time or mission.seconds:g} s{', anywhere' * shown.anywhere}"


def _demonstrations(demonstrations: Iterable[Demonstration], mission: Mission) -> str:
    kinds = Counter(
        describe(shown, mission) + " (a distribution)" * (not shown.paint and len(shown.points) != mission.robots)
        for shown in demonstrations
    )
    return "; ".join(f"{count} of {kind}" for kind, count in kinds.items())

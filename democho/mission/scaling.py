"""A mission's arena at another size."""

from typing import Any

from democho.mission.model import Mission

ARENA = {"arena", "walls", "patches", "floor_image", "lights", "start_regions"}
LENGTHS = {"centre", "corners", "holes", "position", "radius", "size"}


def scaled_arena(mission: Mission, factor: float) -> dict[str, Any]:
    """Fields for `Mission.replace`. Walls keep their height, and lights are as bright at every place as before."""
    fields = _scaled(mission.model_dump(include=ARENA), factor, False)
    for light in fields["lights"]:
        light.update(height=light["height"] * factor, intensity=light["intensity"] * factor)
    return fields


def _scaled(value: Any, factor: float, is_length: bool) -> Any:
    if isinstance(value, dict):
        return {key: _scaled(item, factor, key in LENGTHS) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_scaled(item, factor, is_length) for item in value]
    return value * factor if is_length else value

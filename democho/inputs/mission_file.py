"""The mission file: versioned TOML, in and out."""

from pathlib import Path
from typing import Any

from democho.inputs.demonstrations import demonstrations_at
from democho.inputs.mission_keys import FLOOR_MISSING, mission_from
from democho.inputs.toml_files import MISSION_FORMAT
from democho.mission import Mission
from democho.mission.noise import profile_name


def parse_mission(text: str, source: str, folder: Path | None, *, with_demonstrations: bool = True) -> Mission:
    """A checked mission. `source` names the text in messages. With no `folder`, no path in the text is followed."""
    return mission_from(text, source, folder, demonstrations_at if with_demonstrations else None)


def write_mission(mission: Mission, *, floor_missing: bool = False) -> str:
    """One self-contained file, which `parse_mission` reads back exactly."""
    import tomlkit

    document = tomlkit.document().add("format", MISSION_FORMAT)
    if floor_missing:
        document.add(tomlkit.comment("The ARGoS file keeps its floor in compiled code. Add it here."))
        document.add(FLOOR_MISSING, True)
    return f"{tomlkit.dumps(document)}{tomlkit.dumps(_fields(mission))}"


def rewrite_mission(text: str, old: Mission, new: Mission) -> str:
    """`text`, which holds the old mission, changed to hold the new one. Its comments stay."""
    from democho.inputs.toml_editing import edited

    return edited(text, _fields(old), {"format": MISSION_FORMAT, **_fields(new)})


def _fields(mission: Mission) -> dict[str, Any]:
    fields = mission.model_dump(mode="json", exclude_none=True)
    fields["demonstrations"] = [d.model_dump(mode="json", exclude_defaults=True) for d in mission.demonstrations]
    fields["noise"] = profile_name(mission.noise) or fields["noise"]
    return _laid_out(fields)


def _laid_out(value: Any) -> Any:
    """Without what is empty, and with each point of a list on a line of its own."""
    import tomlkit

    match value:
        case dict():
            return {key: _laid_out(item) for key, item in value.items() if item not in ("", [])}
        case [dict(), *_]:
            return [_laid_out(table) for table in value]
        case [list(), *_]:
            return tomlkit.item(value).multiline(True)
    return value

"""Noise profiles: a name, or a lab's own file."""

from pathlib import Path

from democho.core.arguments import checked
from democho.core.errors import InputError, did_you_mean, located
from democho.core.validation import build
from democho.inputs.input_file import InputFile
from democho.inputs.toml_files import PROFILE_FORMAT, parse_versioned, refuse_booleans, toml_text
from democho.mission import PROFILES, Noise


@checked
def load_profile(name_or_file: str | Path) -> Noise:
    """A named profile, or a TOML file with its `format` and the settings that differ from the standard ones."""
    path = Path(name_or_file)
    if not path.suffix and len(path.parts) <= 1:
        return named_profile(str(name_or_file))
    return read_profile(InputFile.open(path))


def read_profile(file: InputFile) -> Noise:
    text = toml_text(file)
    with located(file.name):
        document = parse_versioned(text, PROFILE_FORMAT)
        refuse_booleans(document)
        copied_from_a_mission = list(document) == ["noise"]
        return build(Noise, document["noise"] if copied_from_a_mission else document)


def named_profile(name: str) -> Noise:
    if name not in PROFILES:
        raise InputError(f"no noise profile is called {name!r}. {did_you_mean(name, PROFILES)}")
    return PROFILES[name]

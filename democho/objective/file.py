"""objective.toml, in and out."""

from pathlib import Path

from democho.core.arguments import checked
from democho.core.errors import InputError, located
from democho.core.validation import build
from democho.inputs.input_file import InputFile
from democho.inputs.toml_files import parse_toml, parse_versioned, toml_text
from democho.objective.terms import LearnedObjective
from democho.objective.wording import sentences

FILE_NAME, FORMAT = "objective.toml", 1
KEY = """\
Each term has a target from `least` to `most`: a share of the swarm, or metres. Several values run from the
robot with the lowest to the robot with the highest. `under` and `over` are the learned weights of missing it on
either side, and `emphasis` is your own factor on both: 0 switches a term off. After editing, design with
--objective and this file."""


@checked
def load_objective(source: str | Path) -> LearnedObjective:
    """From a file, or from the run folder of a design that learned one."""
    path = Path(source)
    if path.is_dir() and not (path := path / FILE_NAME).exists():
        raise InputError(
            f"{source}: the folder has no {FILE_NAME}. Design again with the default method, which writes one."
        )
    text = toml_text(InputFile.open(path))
    with located(path):
        if path.suffix == ".json" or "goals" not in parse_toml(text):
            raise InputError(f"there are no [[goals]] here. Name a design's {FILE_NAME}, or its run folder.")
        return build(LearnedObjective, parse_versioned(text, FORMAT))


def write_objective(objective: LearnedObjective) -> str:
    """`load_objective` reads it back exactly."""
    import tomlkit

    fields = objective.model_dump(mode="json", exclude_none=True)
    for goal in fields["goals"]:
        for unused in [key for key in ("anywhere", "areas") if not goal[key]]:
            del goal[unused]
    # A mission's name may hold a line break, which would end the comment.
    said = [sentence if sentence.isprintable() else repr(sentence) for sentence in sentences(objective)]
    heading = "".join(f"# {line}".rstrip() + "\n" for line in [*said, "", *KEY.splitlines()])
    return heading + tomlkit.dumps({"format": FORMAT, **fields})

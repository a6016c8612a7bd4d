"""`democho lesson`."""

import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from democho.cli.options import Seed
from democho.core.errors import InputError, did_you_mean

PATH_FOLLOWING, HEBBIAN = LESSONS = ("path-following", "hebbian-avoidance")
LEAST_SIZE, USUAL_SIZE, MOST_SIZE = 0.5, 2, 10


def lesson(
    name: Annotated[str, Argument(metavar="NAME", help="path-following or hebbian-avoidance.")],
    out: Annotated[Path, Option(metavar="DIR", help="For the learning curve, the animation and what was learned.")],
    seed: Seed = None,
    track: Annotated[Path | None, Option(metavar="IMAGE", help="The track to learn on.")] = None,
    test_track: Annotated[Path | None, Option(metavar="IMAGE", help="The unseen track to test on.")] = None,
    size: Annotated[
        float | None, Option(metavar="METRES", help="A track picture's longer side. By default, 2.")
    ] = None,
) -> None:
    """Watch one robot learn: to follow a track by Q-learning, or to avoid walls by Hebb's rule."""
    if name not in LESSONS:
        raise InputError(f"There is no lesson {name!r}. {did_you_mean(name, LESSONS)}")
    if name == HEBBIAN and (track or test_track or size is not None):
        raise InputError(f"--track, --test-track and --size belong to the lesson {PATH_FOLLOWING}. Leave them out.")
    if not LEAST_SIZE <= (size := USUAL_SIZE if size is None else size) <= MOST_SIZE:
        raise InputError(f"--size is {size:g}. Give {LEAST_SIZE} to {MOST_SIZE} metres.")
    if out.is_file():
        raise InputError(f"{out} is a file. Give --out a folder.")

    from democho.core.outputs import OutputFolder
    from democho.lessons import hebbian, path_following, tracks

    seed = secrets.randbelow(1_000_000) if seed is None else seed
    if name == HEBBIAN:
        taught = hebbian.teach(seed)
    else:
        first = tracks.load_track(track, size) if track else tracks.clover(size)
        unseen = tracks.load_track(test_track, size) if test_track else tracks.circuit(size)
        taught = path_following.teach(first, unseen, seed)
    paths = OutputFolder(out).write_all(taught.files)
    print(f"{name}, seed {seed}", *taught.summary, *(f"Wrote {path}" for path in paths), sep="\n")

"""Run a lesson by its name."""

import secrets
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from democho.core.arguments import checked
from democho.core.errors import InputError, did_you_mean
from democho.core.outputs import OutputFolder
from democho.lessons import hebbian, path_following, tracks
from democho.lessons.lesson import Lesson

PATH_FOLLOWING, HEBBIAN = "path-following", "hebbian-avoidance"
ICUB = ("reaching", "fencing", "named-actions", "grasping")
LESSONS = (PATH_FOLLOWING, HEBBIAN, *ICUB)
LEAST_SIZE, USUAL_SIZE, MOST_SIZE = 0.5, 2, 10


@checked
def lesson(
    name: str,
    out: Path | None = None,
    *,
    seed: int | None = None,
    quick: bool = False,
    track: Path | None = None,
    test_track: Path | None = None,
    size: float | None = None,
    progress: bool = True,
) -> Lesson:
    """Let one robot learn. The result has a `summary` and the contents of its `files`, which are written to `out`.

    `quick` shortens a lesson of the iCub. `track`, `test_track` and `size` belong to path-following.
    """
    if name not in LESSONS:
        raise InputError(f"There is no lesson {name!r}. {did_you_mean(name, LESSONS)}")
    if name != PATH_FOLLOWING and (track or test_track or size is not None):
        raise InputError(f"--track, --test-track and --size belong to the lesson {PATH_FOLLOWING}. Leave them out.")
    if quick and name not in ICUB:
        raise InputError(f"--quick belongs to the iCub's lessons, as {name} takes only seconds. Leave it out.")
    if (seed := secrets.randbelow(1_000_000) if seed is None else seed) < 0:
        raise InputError(f"The seed is {seed}. Give 0 or more.")
    if name == PATH_FOLLOWING:
        teach = _path_following(track, test_track, USUAL_SIZE if size is None else size)
    else:
        teach = hebbian.teach if name == HEBBIAN else _icub(name, quick, progress)
    if folder := out and OutputFolder(out):
        folder.path.mkdir(parents=True, exist_ok=True)  # now, so that a wrong place costs no learning
    taught = teach(seed)
    if folder:
        folder.write_all(taught.files)
    return Lesson((f"{name}, seed {seed}", *taught.summary), taught.files)


def _path_following(track: Path | None, test_track: Path | None, size: float) -> Callable[[int], Lesson]:
    if not LEAST_SIZE <= size <= MOST_SIZE:
        raise InputError(f"--size is {size:g}. Give {LEAST_SIZE} to {MOST_SIZE} metres.")
    first = tracks.load_track(track, size) if track else tracks.clover(size)
    unseen = tracks.load_track(test_track, size) if test_track else tracks.circuit(size)
    return partial(path_following.teach, first, unseen)


def _icub(name: str, quick: bool, progress: bool) -> Callable[[int], Lesson]:
    if not all(map(find_spec, ("icub_models", "mujoco", "mujoco.batch"))):  # an old MuJoCo lacks the last
        raise InputError(
            f"The lesson {name} needs MuJoCo and the iCub's models. Run `pip install '.[icub]'` in a clone of democho."
        )
    from democho.lessons.icub.teaching import FULL, QUICK

    length = (QUICK if quick else FULL)._replace(progress=progress)
    return partial(import_module(f"democho.lessons.icub.{name.replace('-', '_')}").teach, length=length)

"""`democho lesson`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from democho.cli.options import Seed

NAMES = (
    "For an e-puck: path-following or hebbian-avoidance. For the iCub: reaching, fencing, named-actions or grasping."
)


def lesson(
    name: Annotated[str, Argument(metavar="NAME", help=NAMES)],
    out: Annotated[Path, Option(metavar="DIR", help="For the learning curve, the animation and what was learned.")],
    seed: Seed = None,
    quick: Annotated[bool, Option("--quick", help="For the iCub: a tenth of the practice, and a small test.")] = False,
    track: Annotated[Path | None, Option(metavar="IMAGE", help="The track to learn on.")] = None,
    test_track: Annotated[Path | None, Option(metavar="IMAGE", help="The unseen track to test on.")] = None,
    size: Annotated[
        float | None, Option(metavar="METRES", help="A track picture's longer side. By default, 2.")
    ] = None,
) -> None:
    """Watch one robot learn: an e-puck by Q-learning or Hebb's rule, or the iCub humanoid by CACLA."""
    from democho.lessons import api

    taught = api.lesson(name, out, seed=seed, quick=quick, track=track, test_track=test_track, size=size)
    print(taught, *(f"Wrote {out / file}" for file in taught.files), sep="\n")

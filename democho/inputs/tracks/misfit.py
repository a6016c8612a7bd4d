"""Tracks that do not fit the arena. The frames that would fit are offered, and never applied."""

from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import platformdirs
from numpy.typing import NDArray

from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.geometry import Points
from democho.inputs.tracks.floor import stray
from democho.inputs.tracks.frame import Frame
from democho.inputs.tracks.readings import Readings, Recording
from democho.mission import Mission
from democho.mission.checks import Marks
from democho_sim import ROBOT_RADIUS

MOST_LOOKED_AT = 30_000  # readings of one file, taken evenly
MOST_MISREAD = 0.2  # of the readings; if more are far off, the unit or the origin is wrong
WELL_OFF = 0.08  # metres from where a robot can be, which is more than parallax explains
MOST_WELL_OFF = 0.05  # of the readings, if another frame brings them in
SUSPICIOUS = 0.002  # of the readings: off the floor so often, and for several robots, they may cross an obstacle
LEAST_TO_FIT = 300  # readings; fewer do not show an outline
MOST_OFFERED = 6
UNITS = {"centimetres": 0.01, "millimetres": 0.001}


class _Off(NamedTuple):
    """Shares of the readings."""

    at_all: float
    well: float
    too_far: float  # to be moved onto the floor


def check_fit(recordings: list[Recording], mission: Mission, frame: Frame) -> None:
    """The recordings are in `frame` already. Where a better frame is only likely, they get a note."""
    by_path: dict[Path, list[Recording]] = {}
    for recording in recordings:
        by_path.setdefault(recording.path, []).append(recording)
    doubts = {path: off for path, parts in by_path.items() if (off := _doubt(_sample(parts), mission))}
    if not doubts:
        return
    doubted = [recording for path in doubts for recording in by_path[path]]
    worst = max(doubts, key=lambda path: doubts[path][::-1])
    off, points = doubts[worst], frame.undo(_sample(doubted)["point"])
    frames, advice = _advice(points, frame.undo(_ends(doubted, 0)), mission, off.at_all)
    finding = f"{100 * off.at_all:.3g}% of the readings are outside the arena or inside a wall, so the tracker's frame"
    offers = [offer.options or "(no options)" for offer in frames]
    if off.too_far > MOST_MISREAD or (frames and off.well > MOST_WELL_OFF):
        message = "\n    ".join([f"{worst}: {finding} is not the mission's. {advice}", *offers])
        raise InputError(message + _picture(points, frame.undo(_ends(doubted[:1], -1)), [frame, *frames], mission))
    for recording in doubted if frames else ():
        recording.notes.append(f"{finding} may not be the mission's. {advice} {'; or '.join(offers)}")


def _sample(recordings: list[Recording]) -> Readings:
    share = MOST_LOOKED_AT / sum(len(recording.readings) for recording in recordings)
    if share >= 1:
        return np.concatenate([recording.readings for recording in recordings])
    random = np.random.default_rng(0)  # a stride could take the same few robots from every frame
    return np.concatenate([part.readings[random.random(len(part.readings)) < share] for part in recordings])


def _ends(recordings: list[Recording], end: Literal[0, -1]) -> Points:
    """Each robot's first or last position."""
    ordered = [recording.readings[:: end or 1] for recording in recordings]
    return np.concatenate([each["point"][np.unique(each["robot"], return_index=True)[1]] for each in ordered])


def _picture(points: Points, ends: Points, frames: list[Frame], mission: Mission) -> str:
    """Draws the tracks in each frame, and says where. In the user's cache, the file replaces none of theirs."""
    from democho.figures.frames import frames_picture
    from democho.inputs.tracks.fitting import without_outliers

    titles = [f"As given {frames[0].options}", *(frame.options or "No options" for frame in frames[1:])]
    points = without_outliers(points)
    panels = [(title, f.place(points), f.place(ends)) for title, f in zip(titles, frames, strict=True)]
    path = platformdirs.user_cache_path("democho") / "frames.png"
    with suppress(OSError):  # the options stand without it
        write_file(path, frames_picture(mission, panels))
        return f"\nA picture of the tracks over the arena is in {path}"
    return ""


def _off(points: NDArray[np.float64], mission: Mission) -> _Off:
    off, placed = stray(points, mission)
    ways = np.nan_to_num(np.hypot(*(placed - points[off]).T), nan=np.inf, posinf=np.inf)
    return _Off(*np.array([len(off), np.sum(ways > WELL_OFF), np.isinf(ways).sum()]) / len(points))


def _doubt(readings: Readings, mission: Mission) -> _Off | None:
    """How much is off the floor, if that is more than one robot's tag or the odd misreading explains."""
    if not len(readings) or (off := _off(readings["point"], mission)).at_all <= SUSPICIOUS:
        return None
    astray = np.unique(readings["robot"][list(Marks(mission).faults(readings["point"]))])
    is_common = len(readings) >= LEAST_TO_FIT and len(astray) >= min(3, len(np.unique(readings["robot"])))
    return off if is_common or off.too_far > MOST_MISREAD else None


def _advice(points: Points, starts: Points, mission: Mission, share_off: float) -> tuple[list[Frame], str]:
    """Frames that leave far fewer readings off the floor, and the sentences that lead up to them."""
    from democho.inputs.tracks.fitting import fitting_frames

    fitted, is_traced = fitting_frames(points, starts, mission) if len(points) >= LEAST_TO_FIT else ([], False)
    frames = _best(fitted if is_traced else [], points, mission, share_off)
    if len(frames) == 1:
        return frames, "They fit with:"
    if frames:
        return frames[:MOST_OFFERED], (
            f"{len(frames)} frames fit equally well, as the walls look alike in each. Choose the one that has the "
            f"robots where you saw them{', such as' if len(frames) > MOST_OFFERED else ''}:"
        )
    by_hand = "Give the frame with --mirror, --scale, --turn and --shift."
    if is_traced:
        return [], f"No frame was found that fits. Check that the mission has the arena as it was built. {by_hand}"
    untold = "The robots were not tracked all round the arena, so its outline does not show the frame."
    is_large = np.median(np.abs(points).max(axis=1)) > 2 * np.abs(mission.arena.corners).max()
    for unit, scale in UNITS.items() if is_large else ():
        is_apart = scale * np.ptp(points, axis=0).max() > 2 * ROBOT_RADIUS or len(points) == 1
        if is_apart and (frames := _best([Frame(scale=scale)], points, mission, share_off)):
            return frames, f"{untold} If the numbers are {unit} from the mission's origin, with y up, add:"
    return [], f"{untold} {by_hand}"


def _best(frames: list[Frame], points: Points, mission: Mission, share_off: float) -> list[Frame]:
    """Those that leave about the fewest readings off the floor, if that is far fewer than `share_off`."""
    marks = Marks(mission)
    shares = [len(marks.faults(frame.place(points))) / len(points) for frame in frames]
    most = min(share_off / 4, MOST_MISREAD, 1.5 * min(shares, default=0) + SUSPICIOUS / 2)
    return [frame for frame, share in zip(frames, shares, strict=True) if share < most]

"""The generated drawings of drawings.py, as marks in missions of format 1, which every version reads."""

import tomllib
from pathlib import Path

import numpy as np
import shapely

FREE = {"anywhere"}  # drawings whose place does not matter
SQUARE = {"corners": [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]}
GOLDEN_ANGLE = 2.39996


def along(count: int, *corners: tuple[float, float]) -> np.ndarray:
    line = shapely.LineString(corners)
    shares = np.linspace(0, 1, count, endpoint=not line.is_closed)
    return shapely.get_coordinates(shapely.line_interpolate_point(line, shares, normalized=True))


def arc(count: int, x: float, y: float, radius: float, first: float = 0, last: float = 360) -> np.ndarray:
    angles = np.radians(np.linspace(first, last, count, endpoint=last - first != 360))
    return np.c_[x + radius * np.cos(angles), y + radius * np.sin(angles)]


def group(count: int, x: float, y: float) -> np.ndarray:
    k = np.arange(count)
    radii = 0.062 * np.sqrt(k + 0.5)
    return np.c_[x + radii * np.cos(GOLDEN_ANGLE * k), y + radii * np.sin(GOLDEN_ANGLE * k)]


def marks(*parts: np.ndarray, **fields: object) -> dict:
    return {"points": np.concatenate(parts).round(3).tolist(), **fields}


def mission(*parts: np.ndarray, before: dict | None = None, **fields: object) -> dict:
    return {"robots": sum(map(len, parts)), "demonstrations": [*filter(None, [before]), marks(*parts)], **fields}


def star() -> np.ndarray:
    corners = arc(10, 0, 0, 1, 90, 450) * np.tile([0.85, 0.38], 5)[:, None]
    return along(20, *corners, corners[0])


def spiral() -> np.ndarray:
    turns = np.linspace(0, 2.6, 400)
    return along(100, *(0.3 + 0.42 * turns)[:, None] * np.c_[np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)])


def honeycomb() -> np.ndarray:
    rows = [[(0.5 * (k - (n - 1) / 2), 0.433 * (row - 1.5)) for k in range(n)] for row, n in enumerate((3, 4, 3, 2))]
    return np.concatenate(rows)


def generated() -> dict[str, dict]:
    return {
        "letter-a": mission(along(11, (-0.45, -0.55), (0, 0.6), (0.45, -0.55)), along(2, (-0.1, -0.2), (0.1, -0.2))),
        "letter-s": mission(arc(7, 0, 0.3, 0.3, 20, 250), arc(7, 0, -0.3, 0.3, -160, 70)),
        "letter-k": mission(along(6, (-0.3, -0.5), (-0.3, 0.5)), along(7, (0.35, 0.5), (-0.15, 0), (0.35, -0.5))),
        "ok": mission(
            arc(9, -0.48, 0, 0.3), along(4, (0.2, -0.3), (0.2, 0.3)), along(5, (0.68, 0.3), (0.34, 0), (0.68, -0.3))
        ),
        "triangle": mission(along(12, (-0.6, -0.4), (0.6, -0.4), (0, 0.64), (-0.6, -0.4))),
        "star": mission(star()),
        "frown": mission(group(3, -0.35, 0.4), group(3, 0.35, 0.4), arc(8, 0, -0.8, 0.6, 35, 145)),
        "three-groups": mission(group(2, -0.6, 0.4), group(4, 0.6, 0.4), group(8, 0, -0.55)),
        "ring": mission(arc(12, 0.3, 0.2, 0.4)),
        "all-walls": mission(arc(12, 0, 0, 1.16)),
        "one-wall": mission(along(12, (-0.88, 0.93), (0.88, 0.93)), arena=SQUARE),
        "honeycomb": mission(honeycomb()),
        "left-then-right": mission(group(12, 0.55, 0), before=marks(group(12, -0.55, 0), time=60.0)),
        "bar-then-ring": mission(arc(12, 0, 0.3, 0.42), before=marks(along(12, (-0.8, -0.5), (0.8, -0.5)), time=60.0)),
        "love": mission(
            along(8, (-1.0, 0.35), (-1.0, -0.35), (-0.72, -0.35)),
            arc(12, -0.35, 0, 1) * [0.2, 0.35] - [0.3, 0],
            along(9, (0.0, 0.35), (0.22, -0.35), (0.44, 0.35)),
            along(9, (0.98, 0.35), (0.66, 0.35), (0.66, -0.35), (0.98, -0.35)),
            along(2, (0.8, 0), (0.94, 0)),
        ),
        "spiral": mission(spiral(), arena={"corners": arc(12, 0, 0, 1.8, 15, 375).round(3).tolist()}),
    }


def drawings() -> dict[str, dict]:
    """The smallest swarms first."""
    files = sorted(Path(__file__).with_name("drawings_data").glob("*.toml"))
    found = {file.stem: tomllib.loads(file.read_text("utf-8")) for file in files}
    found |= {name: {"format": 1, "name": name, **fields} for name, fields in generated().items()}
    return dict(sorted(found.items(), key=lambda item: item[1]["robots"]))

"""Missions unlike the benchmark's, each with generated sketches."""

import numpy as np
import shapely
from shapely import Point, box

from democho.mission import Demonstration, Mission
from democho.mission.filling import fill_region
from democho.mission.model import regular_polygon


def sketched(name: str, *alternatives: list[shapely.Geometry], **fields: object) -> Mission:
    """One demonstration for each alternative, whose regions share the robots equally."""
    mission = Mission(name=name, **fields)
    drawings = [
        np.concatenate([fill_region(mission, region, mission.robots // len(regions)) for region in regions])
        for regions in alternatives
    ]
    return mission.replace(demonstrations=[Demonstration(points=drawing.tolist()) for drawing in drawings])


def disc(x: float, y: float, radius: float) -> shapely.Geometry:
    return Point(x, y).buffer(radius)


def patch(colour: str, x: float, y: float, *size: float) -> dict[str, object]:
    shape = {"shape": "circle", "radius": size[0]} if len(size) == 1 else {"shape": "rectangle", "size": size}
    return {"colour": colour, "centre": (x, y), **shape}


def outline(shape: shapely.Polygon) -> dict[str, object]:
    return {"corners": shape.exterior.coords[:-1]}


def missions() -> list[Mission]:
    square, elbow = box(-1, -1, 1, 1), box(-1.2, -1.2, 1.2, 1.2).difference(box(-0.2, -0.2, 2, 2))
    return [
        sketched("gather by the light", [disc(0.95, 0, 0.35)], lights=[{"position": (1.4, 0)}]),
        sketched("line the wall", [square.buffer(-0.06).exterior], arena=outline(square), robots=24),
        sketched(
            "half on black, half on white",
            [disc(-0.6, 0, 0.26), disc(0.6, 0, 0.26)],
            patches=[patch("black", -0.6, 0, 0.3), patch("white", 0.6, 0, 0.3)],
        ),
        sketched(
            "all on black, or all on white",
            [disc(-0.55, 0, 0.31)],
            [disc(0.55, 0, 0.31)],
            patches=[patch("black", -0.55, 0, 0.35), patch("white", 0.55, 0, 0.35)],
        ),
        sketched(
            "round the corner of an L",
            [box(-1.1, 0.65, -0.3, 1.1)],
            arena=outline(elbow),
            robots=14,
            seconds=180,
            patches=[patch("white", -0.7, 0.9, 1, 0.6)],
            start_regions=[{"shape": "rectangle", "centre": (0.8, -0.7), "size": (0.7, 0.9)}],
        ),
        sketched(
            "the dark end of a corridor",
            [box(1.25, -0.35, 1.55, 0.35)],
            arena=outline(box(-1.6, -0.4, 1.6, 0.4)),
            robots=12,
            seconds=90,
            lights=[{"position": (-1.8, 0), "intensity": 8}],
        ),
        sketched(
            "a stripe across a hexagon",
            [box(-1.5, -0.15, 1.5, 0.15)],
            arena={"corners": regular_polygon(6, 1.7)},
            robots=50,
            patches=[patch("black", 0, 0, 3.1, 0.4)],
        ),
        sketched(
            "through a door",
            [disc(0.6, 0, 0.28)],
            arena=outline(box(-1.2, -0.9, 1.2, 0.9)),
            robots=16,
            walls=[{"centre": (0, y), "size": (0.04, 0.65)} for y in (-0.575, 0.575)],
            patches=[patch("black", 0.6, 0, 0.32)],
            lights=[{"position": (1.35, 0)}],
            start_regions=[{"shape": "rectangle", "centre": (-0.7, 0), "size": (0.8, 1.6)}],
        ),
        sketched(
            "spread over the white half",
            [box(-1.1, -1.1, -0.08, 1.1).intersection(disc(0, 0, 1.15))],
            robots=30,
            patches=[patch("white", -0.65, 0, 1.3, 2.6)],
        ),
        sketched(
            "five robots in a triangle",
            [disc(0.2, 0, 0.15)],
            arena={"corners": regular_polygon(3, 0.55)},
            robots=5,
            seconds=60,
            patches=[patch("white", 0.2, 0, 0.2)],
        ),
        sketched("a blob on bare floor", [disc(-0.45, 0.45, 0.27)]),
    ]


def pair(seed: int) -> tuple[Mission, Mission, str]:
    """Two arenas with a black and a white disc, drawn on the same colour. With an odd seed the lamp changes discs."""
    random = np.random.default_rng(seed)
    wanted, other = random.permutation(["black", "white"]).tolist()

    def arena(name: str, lamp_behind: int) -> Mission:
        apothem, robots, turn = random.uniform(1.1, 1.4), int(random.integers(12, 29)), random.uniform(0, 2 * np.pi)
        way, radius = np.array([np.cos(turn), np.sin(turn)]), random.uniform(0.065, 0.08) * robots**0.5
        centres = [side * way * apothem * random.uniform(0.4, 0.6) for side in (1, -1)]
        return sketched(
            name,
            [disc(*centres[0], radius - 0.035)],
            arena={"corners": regular_polygon(int(random.choice([6, 8, 12])), apothem)},
            robots=robots,
            patches=[patch(colour, *centre, radius) for colour, centre in zip((wanted, other), centres, strict=True)],
            lights=[{"position": tuple(lamp_behind * way * (1.16 * apothem + 0.05))}],
        )

    moved = seed % 2
    return (
        arena("first", 1),
        arena(f"pair {seed}, lamp behind the {'other' if moved else 'same'} disc", 1 - 2 * moved),
        wanted,
    )

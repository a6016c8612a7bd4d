"""What a picture of one run marks: the robots that are off the drawing, and the parts that lack robots."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely

from democho.assessment.fit import Fit
from democho.core.geometry import Points

SMOOTHING = 0.003  # metres; finer than a picture shows


def marked_run(positions: Points, fit: Fit) -> dict[str, Any]:
    """`shape` and `misses` are SVG paths. A drawing that may be anywhere is shown where it was fitted."""
    parts = fit.target.alternative.parts
    regions = [shapely.transform(part.region, pose.apply) for part, pose in zip(parts, fit.poses, strict=True)]
    misses = [regions[k] for k in (*fit.short, *fit.overfull)]
    for k, stretch in fit.bare.items():
        near = shapely.buffer(shapely.points(stretch), parts[k].step, cap_style="square")
        misses.append(shapely.union_all(near).intersection(regions[k]))
    return {
        "on": np.round(positions[fit.on].astype(float), 3).tolist(),
        "off": np.round(positions[~fit.on].astype(float), 3).tolist(),
        "shape": path_of(regions),
        "misses": path_of(misses),
        "caption": _caption(fit),
    }


def path_of(regions: Iterable[shapely.Geometry]) -> str:
    polygons = shapely.get_parts(shapely.union_all(list(regions)).simplify(SMOOTHING))
    rings = (shapely.get_coordinates(ring) for ring in shapely.get_rings(polygons))
    return "".join("M" + "L".join(f"{x:.3f} {y:.3f}" for x, y in ring[:-1]) + "Z" for ring in rings)


def _caption(fit: Fit) -> str:
    outcomes = {
        "passes": fit.hit,
        "like one to avoid": fit.avoided,
        "too few": not fit.enough,
        "groups not apart": fit.merged,
        "wrong shares": fit.short or fit.overfull,
        "a bare stretch": fit.bare,
    }
    return f"{fit.on.sum()} of {fit.target.robots}: {next(words for words, holds in outcomes.items() if holds)}"

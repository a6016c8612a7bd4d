"""A demonstration from a picture: a dot is a robot, and strokes and filled regions are kept as painted areas."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from democho.core import limits
from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs.images import flatten, open_image
from democho.inputs.ink import find_ink
from democho.inputs.input_file import InputFile
from democho.inputs.raster import ALL_NEIGHBOURS, Frame, Ink, Mask
from democho.inputs.writing import Blob, find_writing
from democho.mission import Demonstration, Mission
from democho.mission.checks import Marks
from democho.mission.space import open_floor
from democho_sim import ROBOT_RADIUS

LONGEST_SIDE = 2000  # pixels; enough for a template that fills a third of a photograph
DOT_METRES, DOT_SHARE = 0.16, 0.03  # a dot is no wider than this, or than this share of the picture
STRAY, SPECK = 2, 4  # pixels across: what is never a mark, and what is one only if nothing larger is drawn


def read_picture(file: InputFile, mission: Mission, rotation: float | None = None) -> Demonstration:
    if rotation is not None and not math.isfinite(rotation):
        raise InputError("the rotation has to be a number of degrees, such as 90.")
    ink = find_ink(flatten(open_image(file.data), 255, LONGEST_SIDE), mission, rotation)
    widest_dot = max(DOT_METRES / ink.frame.pixel, DOT_SHARE * max(ink.frame.size))
    blobs = _without_writing(_blobs(ink), widest_dot, ink.frame, mission)
    if not blobs:
        raise InputError("nothing is drawn on the picture. Draw dots, strokes or filled regions in a strong colour.")
    dots, regions = _dots_and_regions(blobs, widest_dot, ink.frame)
    _check_placed(dots, regions, mission)
    areas = [area for region in regions for area in _areas(region, mission, ink.frame.pixel)]
    return build(Demonstration, {"points": dots.round(4).tolist(), "areas": areas})


def _blobs(ink: Ink) -> list[Blob]:
    labels, _ = ndimage.label(ink.mask, ALL_NEIGHBOURS)
    boxes = ndimage.find_objects(labels)
    sizes = np.array([max(span.stop - span.start for span in box) for box in boxes])
    kept = np.flatnonzero(sizes > (SPECK if sizes.max(initial=0) > 2 * SPECK else STRAY))
    if len(kept) > limits.MARKS:
        raise InputError(f"the picture has {len(kept):,} separate marks, and the limit is {limits.MARKS:,}.")
    return [Blob(labels[boxes[k]] == k + 1, np.array([span.start for span in boxes[k]])) for k in kept]


def _without_writing(blobs: list[Blob], widest_dot: float, frame: Frame, mission: Mission) -> list[Blob]:
    """Words beside the arena are notes. Inside it, they may be meant as marks or hide some."""
    writing = find_writing(blobs, widest_dot)
    for index in sorted(writing):
        x, y = frame.metres(*blobs[index].centre)
        if shapely.contains_xy(mission.arena.geometry, x, y):
            raise InputError(
                f"there seems to be writing at ({x:.2f}, {y:.2f}). Rub it out, or write it outside the arena. "
                "If the robots should form it, draw it larger."
            )
    return [blob for index, blob in enumerate(blobs) if index not in writing]


def _dots_and_regions(
    blobs: list[Blob], widest_dot: float, frame: Frame
) -> tuple[NDArray[np.float64], list[shapely.Geometry]]:
    centres, small, regions = [], [], []
    for blob in blobs:
        if touching := _touching_dots(blob, widest_dot):
            centres += [blob.corner + centre for centre in touching]
        elif blob.size <= widest_dot:
            small.append(blob)
        else:
            regions.append(_outline(*blob, frame))
    usual_area = np.percentile([blob.mask.sum() for blob in small] or [1], 50, method="lower")
    centres += [corner + centre for mask, corner in small for centre in _huddled_dots(mask, usual_area, frame)]
    return np.column_stack(frame.metres(*np.reshape(centres, (-1, 2)).T)), regions


def _touching_dots(blob: Blob, widest_dot: float) -> list[NDArray[np.float64]]:
    """The centres of a blob that is two or more discs of one size, and otherwise none."""
    depth = blob.depth
    if not 3 <= depth.max() <= widest_dot:
        return []
    for share in (0.85, 0.75, 0.93):
        cores, count = ndimage.label(depth > share * depth.max(), ALL_NEIGHBOURS)
        if count < 2:
            continue
        centres = np.array(ndimage.center_of_mass(cores > 0, cores, range(1, count + 1)))
        if _are_discs(blob.mask, centres, depth.max()):
            return list(centres)
    return []


def _huddled_dots(blob: Mask, usual_area: float, frame: Frame) -> list[NDArray[np.float64]]:
    """The centre of a dot, or of the few dots of the usual size that overlap too much to have necks between them."""
    from scipy.cluster.vq import kmeans

    pixels, radius = np.argwhere(blob).astype(float), math.sqrt(usual_area / math.pi)
    count = round(len(pixels) / usual_area + 0.2)
    # Blur alone makes specks differ in area that much.
    if radius >= max(3, ROBOT_RADIUS / 2 / frame.pixel) and 2 <= count <= 4:
        centres = kmeans(pixels, count, seed=0)[0]
        dented = len(pixels) < 0.97 * shapely.multipoints(pixels).convex_hull.buffer(0.5).area
        if dented and _are_discs(blob, centres, radius):
            return list(centres)
    return [pixels.mean(axis=0)]


def _are_discs(blob: Mask, centres: NDArray[np.float64], radius: float) -> bool:
    from scipy.spatial import KDTree

    tree = KDTree(centres)
    apart = tree.query(centres, 2)[0][:, 1].min() > radius
    return bool(apart and np.mean(tree.query(np.argwhere(blob))[0] > 1.15 * radius + 0.5) < 0.02)


def _outline(blob: Mask, corner: NDArray[np.int64], frame: Frame) -> shapely.Geometry:
    """The union of the blob's runs of pixels along each row. Narrow gaps, as in hatching, are filled."""
    reach = math.ceil(ROBOT_RADIUS / 2 / frame.pixel)
    blob, corner = np.pad(blob, 2 * reach), corner - 2 * reach
    blob = ndimage.minimum_filter(ndimage.maximum_filter(blob, 2 * reach + 1), 2 * reach + 1)
    rows, edges = np.nonzero(np.diff(np.pad(blob, ((0, 0), (1, 1))), axis=1))
    runs = shapely.union_all(shapely.box(edges[::2], rows[::2], edges[1::2], rows[::2] + 1)).simplify(1)
    return shapely.transform(runs, lambda xy: np.column_stack(frame.metres(*(xy[:, ::-1] + corner - 0.5).T)))


def _areas(region: shapely.Geometry, mission: Mission, pixel: float) -> list[dict[str, object]]:
    """What of a region is in the arena, with as much detail as the limit on corners allows."""
    inside = region.intersection(mission.arena.geometry.buffer(-pixel, join_style="mitre"))  # off the wall's line
    for tolerance in pixel * 2.0 ** np.arange(-1, 5):
        parts = shapely.get_parts(shapely.set_precision(inside.simplify(tolerance), 1e-4))
        if shapely.get_num_points(shapely.get_rings(parts)).max(initial=0) <= limits.CORNERS:
            break
    slivers = (SPECK * pixel) ** 2
    rings = [[ring.coords[:-1] for ring in shapely.get_rings(part)] for part in parts if part.area > slivers]
    return [{"corners": corners, "holes": holes} for corners, *holes in rings]


def _check_placed(dots: NDArray[np.float64], regions: list[shapely.Geometry], mission: Mission) -> None:
    """A stroke may run over a wall, but none may be lost altogether."""
    floor = open_floor(mission)
    # Grey ink does not show on the wall's line, so what runs over it may have come apart there.
    placed = shapely.union_all([region for region in regions if floor.intersects(region)])
    lost = [region.representative_point().coords[0] for region in regions if not placed.dwithin(region, ROBOT_RADIUS)]
    points = np.concatenate([dots, np.reshape(lost, (-1, 2))])
    for index, reason in Marks(mission).faults(points).items():
        x, y = points[index]
        raise InputError(f"the mark at ({x:.2f}, {y:.2f}) {reason}. Rub it out, or draw it on the open floor.")

"""A demonstration from a picture: a dot is a robot, and strokes and filled regions share the other robots."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from democho.core import limits
from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs.images import flatten, open_image
from democho.inputs.input_file import InputFile
from democho.inputs.registration import Frame, Ink, Mask, find_ink
from democho.mission import Demonstration, Mission
from democho.mission.checks import Marks
from democho.mission.filling import fill_region
from democho.mission.space import open_floor
from democho_sim import ROBOT_RADIUS

LONGEST_SIDE = 1600  # pixels; a larger picture holds nothing more
DOT_METRES, DOT_SHARE = 0.16, 0.03  # a dot is no wider than this, or than this share of the picture
EASY_SPACING = 0.12
ALL_NEIGHBOURS = np.ones((3, 3))


def read_picture(file: InputFile, mission: Mission, rotation: float | None = None) -> Demonstration:
    if rotation is not None and not math.isfinite(rotation):
        raise InputError("the rotation has to be a number of degrees, such as 90.")
    ink = find_ink(flatten(open_image(file.data), 255, LONGEST_SIDE), mission, rotation)
    dots, regions = _dots_and_regions(ink)
    if not len(dots) and not regions:
        raise InputError("nothing is drawn on the picture. Draw dots, strokes or filled regions in a strong colour.")
    _check_placed(dots, regions, mission)
    if regions:
        count = _share(mission, len(dots), regions)
        robots = dots if len(dots) + count <= mission.robots else ()  # the marks of a distribution may overlap
        filled = fill_region(mission, shapely.union_all(regions), count, avoid=robots)
        dots = np.concatenate([dots, filled])
    return build(Demonstration, {"points": dots.round(4).tolist()})


def _dots_and_regions(ink: Ink) -> tuple[NDArray[np.float64], list[shapely.Geometry]]:
    labels, count = ndimage.label(ink.mask, ALL_NEIGHBOURS)
    if count > limits.MARKS:
        raise InputError(f"the picture has {count:,} separate marks, and the limit is {limits.MARKS:,}.")
    widest_dot = max(DOT_METRES / ink.frame.pixel, DOT_SHARE * max(ink.frame.size))
    centres, small, regions = [], [], []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        blob, corner = labels[rows, columns] == label, np.array([rows.start, columns.start])
        if touching := _touching_dots(blob, widest_dot):
            centres += [corner + centre for centre in touching]
        elif max(blob.shape) <= widest_dot:
            small.append((blob, corner))
        else:
            regions.append(_outline(blob, corner, ink.frame))
    usual_area = np.percentile([blob.sum() for blob, _ in small] or [1], 50, method="lower")
    centres += [corner + centre for blob, corner in small for centre in _huddled_dots(blob, usual_area, ink.frame)]
    return np.column_stack(ink.frame.metres(*np.reshape(centres, (-1, 2)).T)), regions


def _touching_dots(blob: Mask, widest_dot: float) -> list[NDArray[np.float64]]:
    """The centres of a blob that is two or more discs of one size, and otherwise none."""
    depth = ndimage.distance_transform_edt(np.pad(blob, 1))[1:-1, 1:-1]
    if not 3 <= depth.max() <= widest_dot:
        return []
    for share in (0.85, 0.75, 0.93):
        cores, count = ndimage.label(depth > share * depth.max(), ALL_NEIGHBOURS)
        if count < 2:
            continue
        centres = np.array(ndimage.center_of_mass(cores > 0, cores, range(1, count + 1)))
        if _are_discs(blob, centres, depth.max()):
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
    runs = shapely.union_all(shapely.box(edges[::2], rows[::2], edges[1::2], rows[::2] + 1)).simplify(0.75)
    return shapely.transform(runs, lambda xy: np.column_stack(frame.metres(*(xy[:, ::-1] + corner - 0.5).T)))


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


def _share(mission: Mission, dots: int, regions: list[shapely.Geometry]) -> int:
    """The robots that the dots leave. If they leave too few, as many as the regions hold with ease."""
    if mission.robots - dots >= len(regions):
        return mission.robots - dots
    room = sum(region.buffer(EASY_SPACING / 2).area for region in regions) / EASY_SPACING**2
    return max(len(regions), min(mission.robots, round(room)) * bool(dots))

"""Find the stretch of a large part that robots leave bare."""

from functools import cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree
from scipy.special import betaincinv

from democho.core.geometry import Points
from democho.objective.sketch import Part
from democho.objective.sketch.parts import WIDE

LARGE = 0.7  # metres from end to end, or ten robots; within less, a swarm is simply gathered
ANCHORS = 32  # from which stretches are measured
LEAST_SHARE = 0.4  # of its due, that a part or a stretch must hold
SMALLEST, SMALLEST_BEYOND = 0.125, 0.5  # of the part; a smaller gap does not change what it shows
# How often robots dropped at random on the part would leave as bare a stretch: anywhere, and at one end of a line.
BY_LUCK, BY_LUCK_AT_AN_END = 0.015, 0.012
NEARLY_HALF = 0.43  # of a line; robots at the ends of a missing half stand a little way into it
END = 0.25  # metres from an anchor, at which a line that goes only one way shows that it ends there
TIGHTER = 0.25  # of its radius, by which a gathering may draw in
RIM = 0.25  # metres; on a wide patch robots stop where they enter, and so stand for this much of the floor behind


class Stretches:
    """A stretch is all that lies within some way of an anchor, measured along the part."""

    def __init__(self, part: Part, marks: Points) -> None:
        """`marks` show how densely each place of the part was drawn."""
        self._part = part
        ways = _ways_from_anchors(part)
        self.large = bool(ways.max() > LARGE)
        self._ends = np.array([_is_end(part, way) for way in ways])
        slack = _slack(part)
        self._smallest = np.full((len(ways), 1), SMALLEST)
        if not slack:  # all that lies beyond some way is a stretch too, which finds a huddle in the middle
            ways, self._ends = np.r_[ways, -ways], np.r_[self._ends, np.zeros_like(self._ends)]
            self._smallest = np.r_[self._smallest, np.full_like(self._smallest, SMALLEST_BEYOND)]
        owners = KDTree(marks).query(part.samples)[1]
        by_area, as_drawn = np.ones(len(owners)), 1 / np.bincount(owners)[owners]
        # For each anchor and sample: the share of the part that is nearer, by whichever count makes it less.
        self._nearer = np.minimum(_share_nearer(ways, slack, by_area), _share_nearer(ways, slack, as_drawn))

    def bare(self, robots: Points) -> Points | None:
        """The samples of the largest stretch that has too few of the robots on the part, if there is one."""
        if not self.large or not len(robots):
            return None
        nearer = np.sort(self._nearer[:, self._part.tree.query(robots)[1]], axis=1)
        limits = np.where(
            self._ends[:, None], *(_limits(len(robots), end, self._part.is_line) for end in (True, False))
        )
        excess = nearer - np.maximum(limits, self._smallest)
        if excess.max() <= 0:
            return None
        anchor, rank = np.unravel_index(excess.argmax(), excess.shape)
        return self._part.samples[self._nearer[anchor] < nearer[anchor, rank]]


@cache
def _limits(robots: int, at_an_end: bool, on_a_line: bool) -> Points:
    """The largest share of a part that may hold only 0, 1, 2 and so on of its robots."""
    held = np.arange(robots)
    luck = max(BY_LUCK / robots, BY_LUCK_AT_AN_END * at_an_end)  # each robot has a gap beside it
    unlikely = betaincinv(held + 1, robots - held, 1 - luck / (held + 1) ** 2)
    if (at_an_end or on_a_line) and robots >= 4:  # half a line is not the line, however few the robots
        unlikely[0] = min(unlikely[0], NEARLY_HALF)
    return np.maximum(unlikely, held / (LEAST_SHARE * robots))


def _ways_from_anchors(part: Part) -> Points:
    """Shape (anchors, samples). Each anchor is the sample farthest from those before it, so ends come first."""
    graph = sparse.csr_array(part.tree.sparse_distance_matrix(part.tree, 2.3 * part.step, output_type="coo_matrix"))

    def way_from(sample: int) -> Points:
        way = dijkstra(graph, indices=sample)
        return np.where(np.isfinite(way), way, np.linalg.norm(part.samples - part.samples[sample], axis=1))

    ways = [way_from(int(way_from(0).argmax()))]
    while len(ways) < ANCHORS and (nearest := np.min(ways, axis=0)).max() > END / 4:
        ways.append(way_from(int(nearest.argmax())))
    return np.array(ways)


def _is_end(part: Part, way: Points) -> bool:
    reach = max(END, 3.5 * part.depth)
    front = part.samples[np.abs(way - reach) < part.step]
    return bool(len(front) and np.linalg.norm(np.ptp(front, axis=0)) < reach)


def _slack(part: Part) -> float:
    """How far from a stretch a robot still counts for it."""
    rim = min(RIM, max(part.depth - WIDE, 0)) if part.colour else 0
    return max(rim, TIGHTER * part.depth * part.is_gathering)


def _share_nearer(ways: Points, slack: float, weights: Points) -> Points:
    shares = []
    for way in ways:
        order = np.argsort(way)
        shares.append(np.r_[0, np.cumsum(weights[order])][np.searchsorted(way[order], way - slack)] / weights.sum())
    return np.array(shares)

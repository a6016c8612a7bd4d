"""The figures by which simulated tracks are compared with a lab's: up to about 170 shares and means.

Each is about what robots do in some situation, such as how often they stop on black, since that says more about a
sensor than where the swarm ends. Tracks have shape (samples, runs, robots, 2), with a sample every STEP. Positions and
steps are handled as complex numbers.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from democho.assessment.motion import STALL_RADIUS, STEP, STOPPED_BELOW, ground_of, peer_distances, still_since
from democho.core.geometry import Points
from democho.mission import Mission
from democho.mission.colours import COLOURS, colour_of

Mask = NDArray[np.bool_]
Figures = Iterator[float]

OVERALL = 5  # the first figures, which sum the whole run up
CLEAR_OF_WALLS, CLEAR_OF_PEERS = 0.1, 0.14  # metres from a robot's centre: just past the reach of its proximity rays
FAST = 0.75  # of the top speed: a robot that keeps this up is running nearly straight
RINGS = CLEAR_OF_PEERS, 0.25, 0.4, 0.55, 0.75, 1.1  # metres, among which a message's range may end
PEERS_EVERY = 5  # samples between looks at every pair of robots, which cost the most
MOST_WATCHED = 24  # robots whose peers are looked at, so that the cost grows only as the swarm does
CASES = 4  # imagined for each run, so that a share of a situation that hardly arises stays near even


class Statistics:
    def __init__(self, mission: Mission, fastest: float, jitter: float) -> None:
        self.fastest, self.ground = fastest, ground_of(mission)
        self.still_within = max(STOPPED_BELOW * STEP, 4 * 2**0.5 * jitter)  # a step has the jitter of both its ends
        colours = colour_of(self.ground.floor.shades).astype(np.uint8)
        edges = ndimage.morphological_gradient(colours, 3) > 0
        self.colours, self.present = colours.ravel(), np.unique(colours)
        self.depths = (ndimage.distance_transform_edt(~edges) * self.ground.floor.pixel).astype(np.float32).ravel()
        brightest = max(mission.lights_on, key=lambda light: light.intensity, default=None)
        self.lamp = None if brightest is None else complex(*brightest.position)

    def __call__(self, tracks: Points) -> tuple[list[float], list[float]]:
        """The figures, and how many robots in a run stop for good in each situation."""
        with np.errstate(invalid="ignore", divide="ignore"):
            scene = _Scene(self, tracks)
            parts = _overall, _speeds, _turns, _halts, _places, _towards_light, _among_peers
            return [figure for part in parts for figure in part(scene)], list(_stops_for_good(scene, tracks))


class _Scene:
    """What every figure needs. Each array has a row for each step, and describes the robot as the step begins."""

    def __init__(self, of: Statistics, tracks: Points) -> None:
        self.of, self.cases = of, CASES * tracks.shape[1]
        self.path = np.ascontiguousarray(tracks, np.float32).view(np.complex64)[..., 0]
        self.place, self.step = self.path[:-1], np.diff(self.path, axis=0)
        length = np.abs(self.step)
        self.heading, self.speed = self.step * (1 / length), length * (1 / (STEP * of.fastest))
        self.still, self.moving = length <= of.still_within, length > of.still_within
        self.seen = self.still | self.moving
        pixels = of.ground.pixels(tracks[:-1])
        self.wall, self.peer = of.ground.wall_distances[pixels], peer_distances(tracks[:-1])
        self.depth, colour = of.depths[pixels], of.colours[pixels]
        self.floors = [self.seen & (colour == each) for each in of.present]
        self.painted = self.seen & (colour != COLOURS.index("grey"))
        self.at_wall, self.at_peer = self.seen & (self.wall < CLEAR_OF_WALLS), self.seen & (self.peer < CLEAR_OF_PEERS)
        self.clear = self.seen & ~self.at_wall & ~self.at_peer

    def share(self, event: Mask, given: Mask) -> float:
        return self._steadied(_count(event & given), _count(given), 2)

    def shares(self, values: NDArray, edges: Sequence[float], given: Mask) -> Figures:
        """A histogram."""
        below = [0, *(_count((values < edge) & given) for edge in edges), _count(given)]
        return (self._steadied(below[k + 1] - below[k], below[-1], len(edges) + 1) for k in range(len(edges) + 1))

    def mean(self, values: NDArray, given: Mask) -> float:
        return float(_only(values, given).sum()) / (_count(given) + self.cases)

    def between_robots(self, values: NDArray, given: Mask) -> float:
        """How much robots differ in a value: the root of the mean product of two readings from the same robot."""
        values, counts = _only(values, given), given.sum(0, np.int16)
        products = (values.sum(0) ** 2 - (values * values).sum(0)) / (counts + CASES)
        variance = float(products.sum()) / (_count(given) + self.cases)
        return math.sqrt(max(variance + 1e-4, 0))  # the offset keeps chance near 0 from being magnified

    def _steadied(self, count: int, total: int, outcomes: int) -> float:
        """The root of a share scatters about as much whether the share is small or large."""
        return math.sqrt((count + self.cases / outcomes) / (total + self.cases))


def _count(mask: Mask) -> int:
    return int(np.count_nonzero(mask))


def _only(values: NDArray, given: Mask) -> NDArray:
    """With 0 elsewhere, even for NaN. It is several times as quick as `np.where`."""
    return np.fmax(values, -1e3) * given


def _overall(scene: _Scene) -> Figures:
    yield scene.mean(scene.speed, scene.speed < 2)
    yield scene.share(scene.still, scene.seen)
    yield scene.mean(scene.peer, scene.seen & np.isfinite(scene.peer))
    yield scene.mean(scene.wall, scene.seen)
    yield scene.share(scene.painted, scene.seen)


def _speeds(scene: _Scene) -> Figures:
    for situation in scene.clear, scene.at_wall, scene.at_peer:
        yield from scene.shares(scene.speed, (0.3, 0.55, FAST, 0.9), situation & scene.moving)
        yield scene.share(scene.still, situation)
    fast = scene.clear & (scene.speed > FAST) & (scene.speed < 2)
    yield scene.mean(scene.speed - 1, fast)


def _turns(scene: _Scene) -> Figures:
    """Wheel noise bends a straight run at random, and unequal wheels bend each robot's runs its own way."""
    running = scene.clear & (scene.speed > FAST)
    for lag in 1, 2, 4:
        chord = scene.path[lag:] - scene.path[:-lag]
        turn, length = chord[lag:] * chord[:-lag].conj(), np.abs(chord)
        sine = turn.imag / (length[lag:] * length[:-lag])
        given = running[lag:][: len(turn)] & running[: len(turn)] & np.isfinite(sine)
        running = running[lag:] & running[:-lag]
        yield from scene.shares(np.abs(sine), (0.04, 0.1, 0.2, 0.4), given)
        yield scene.between_robots(sine, given)
        if lag == 1:
            straight = given & (np.abs(sine) < 0.2)
            speed = scene.speed[1:] - 1
            yield (usual := scene.mean(speed, straight))
            yield scene.between_robots(speed - usual, straight)
            yield scene.mean(np.abs(scene.speed[1:] - scene.speed[:-1]), straight)
    turn, both = scene.heading[1:] * scene.heading[:-1].conj(), scene.moving[1:] & scene.moving[:-1]
    for situation in scene.clear, scene.at_wall, scene.at_peer:
        yield from scene.shares(turn.real, (0, 0.7, 0.95), both & situation[1:])
    yield scene.between_robots(turn.imag, both)


def _halts(scene: _Scene) -> Figures:
    """How long robots stand, and where, tells stalls and pauses from the stops that the controller means."""
    situations = [*scene.floors, scene.clear & ~scene.painted]
    stops = scene.moving[:-1] & scene.still[1:]
    for situation in situations:
        yield scene.share(stops, scene.moving[:-1] & situation[1:])
    yield from scene.shares(scene.depth[1:], (0.02, 0.05, 0.1), stops & scene.painted[1:])
    for lag in 1, 3, 6, 12, 24:
        gone = np.abs(scene.place[lag:] - scene.place[:-lag])
        stood = gone <= scene.of.still_within
        for situation in scene.painted[lag:], scene.seen[lag:] & ~scene.painted[lag:]:
            yield scene.share(stood, situation & np.isfinite(gone))
            yield scene.share(scene.moving[lag:], situation & stood)
        yield scene.mean(gone, gone > scene.of.still_within)


def _stops_for_good(scene: _Scene, tracks: Points) -> Figures:
    """On each floor, alone or beside a peer."""
    stopped = np.isfinite(still_since(tracks, max(STALL_RADIUS, 1.2 * scene.of.still_within)))
    last = len(scene.seen) - 1 - scene.seen[::-1, stopped].argmax(0), *np.nonzero(stopped)
    for floor in scene.floors:
        for company in scene.at_peer[last], ~scene.at_peer[last]:
            yield _count(floor[last] & company) / tracks.shape[1]


def _places(scene: _Scene) -> Figures:
    yield from scene.shares(scene.wall, (0.04, 0.06, 0.08, 0.12, 0.25), scene.seen)
    yield from scene.shares(scene.peer, (0.074, 0.085, 0.1, 0.12, 0.16, 0.3), scene.seen)
    yield from scene.shares(scene.depth, (0.03, 0.08, 0.15), scene.painted)
    for floor in scene.floors:
        yield scene.share(~floor[2:], floor[:-2] & scene.seen[2:])
    steps = len(scene.seen)
    for period in slice(steps // 6), slice(steps // 6, steps // 2), slice(steps // 2, None):
        seen = scene.seen[period]
        yield from (scene.share(floor[period], seen) for floor in scene.floors)
        yield scene.share(scene.at_peer[period], seen)
        yield scene.share(scene.still[period], seen)


def _towards_light(scene: _Scene) -> Figures:
    if scene.of.lamp is None:
        return
    offset = scene.of.lamp - scene.place
    distance = np.abs(offset)
    cosine = (scene.heading * offset.conj()).real / distance
    free = scene.clear & scene.moving
    for situation in free & (distance < 1.3), free & (distance >= 1.3):  # about half way across the usual arena
        yield from scene.shares(cosine, (-0.98, -0.9, -0.5, 0.5, 0.9, 0.98), situation)
        yield scene.mean(scene.speed, situation & (np.abs(cosine) > 0.9))
    yield scene.mean(distance - 1.3, scene.seen)


def _among_peers(scene: _Scene) -> Figures:
    """A robot steers by peers only as far as messages carry, and counts them only as often as messages arrive."""
    watched = np.s_[:-1:PEERS_EVERY, :, :MOST_WATCHED]
    offsets = np.moveaxis(scene.place[:-1:PEERS_EVERY], -1, 0).copy()[..., None] - scene.place[watched]
    distances = np.abs(offsets)
    cosines = np.fmax((offsets * scene.heading[watched].conj()).real / distances, -1)
    free, pairs = (scene.clear & scene.moving)[watched], _count(np.isfinite(distances))
    for inner, outer in pairwise(RINGS):
        ring = (distances >= inner) & (distances < outer)
        towards = (cosines * ring).sum(0)
        yield scene.mean(towards, free)
        yield scene.mean(towards, free & (scene.peer[watched] >= inner))
        yield math.sqrt(_count(ring) / (pairs + 1))
    peers, following = (distances < RINGS[3]).sum(0, np.int16) - 1, np.s_[1::PEERS_EVERY, :, :MOST_WATCHED]
    for crowd in peers < 2, (peers >= 2) & (peers < 5), (peers >= 5) & (peers < 10), peers >= 10:
        yield scene.share(scene.still[following], crowd & scene.moving[watched] & scene.seen[following])
        yield scene.share(scene.moving[following], crowd & scene.still[watched] & scene.seen[following])
        yield scene.mean(scene.speed[watched], crowd & free)

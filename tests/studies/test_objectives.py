import math

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist

from democho import InputError, load_mission
from democho.inputs.mission_file import parse_mission
from democho.objective.mission_scores import Scorer
from democho.simulation import Episodes

random = np.random.default_rng(1)


def scores(name, *swarms):
    positions = np.array(swarms, np.float32)
    return Scorer(load_mission(name))(Episodes(positions, positions[:, None]))


def points_in(shape, count=40_000):
    points = random.uniform(shape.bounds[:2], shape.bounds[2:], (count, 2))
    return points[shapely.contains_xy(shape, *points.T)]


def test_coverage_is_as_defined_and_robots_on_black_do_not_count():
    mission = load_mission("cfa")
    swarm = points_in(mission.arena.geometry)[:20]
    free = swarm[~shapely.contains_xy(shapely.union_all([p.geometry for p in mission.patches]), *swarm.T)]
    expected = 250 - 100 * cdist(points_in(mission.arena.geometry), free).min(1).mean()
    assert len(free) < 20
    assert scores("cfa", swarm, [(0, -0.6)] * 20) == pytest.approx([expected, 0], abs=0.5)


def test_only_the_fuller_spot_counts():
    left, right, neither = (-0.55, 0), (0.55, 0), (0, 0)
    swarms = [left] * 20, [right] * 20, [left, right] * 10, [left] * 3 + [right] * 5 + [neither] * 12
    assert scores("aggregation", *swarms) == pytest.approx([1, 1, 0.5, 0.25])


def test_only_the_largest_network_covers():
    chain = [(-0.6, 0), (-0.26, 0), (0.08, 0)]
    broken = [(-0.6, 0), (-0.26, 0), (0.1, 0)]
    by_the_wall = [(1.19, 0), (1.19, 0.1), (-1, 0)]
    arena = load_mission("lcn").arena.geometry
    expected = [(shapely.MultiPoint(s).buffer(0.25) & arena).area for s in (chain, broken[:2], by_the_wall[:2])]
    assert scores("lcn", chain, broken, by_the_wall) == pytest.approx(expected, abs=0.012)
    assert scores("lcn", broken) == scores("lcn", chain, broken)[1]


def test_surface_and_perimeter_are_each_judged_by_the_robots_on_them():
    square = [(-0.6 + x, y) for x in (-0.2, 0, 0.2) for y in (-0.2, 0, 0.2)]
    ring = [(0.6 + 0.3 * math.cos(a), 0.3 * math.sin(a)) for a in np.arange(9) * math.tau / 9]
    middle = [(0.6, 0)] * 9
    # The mean distance to the centre of a square of side a is 0.3826 a, and along an arc it is nearly a quarter of it.
    surface, perimeter = 0.3826 * 0.2 / 0.08, 0.3 * math.tau / 9 / 4 / 0.06
    expected = [surface + perimeter, surface + 0.6 / 0.06, math.hypot(0.6, 0.6) / 0.08 + perimeter]
    assert -scores("spc", square + ring, square + middle, middle + ring) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("name", ["lcn", "spc", "aggregation"])
def test_the_demonstrations_score_far_better_than_chance(name):
    mission = load_mission(name)
    chance = scores(name, *points_in(mission.arena.geometry)[:1000].reshape(50, 20, 2))
    assert scores(name, *(d.points for d in mission.demonstrations)).min() > chance.mean() + 2.5 * chance.std()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('kind = "covering-network"\nlink = 0.3', "`reach` goes with.*Add it"),
        ('kind = "coverage"\nlink = 0.3', "`link` goes with.*Remove it"),
        ('kind = "surface-and-perimeter"\nscales = [1, 1]', "give two regions"),
        ('kind = "fullest-region"', "has no region"),
        ('kind = "os:getcwd"', "is not known"),
    ],
)
def test_an_objective_that_is_not_whole_is_refused(table, message):
    with pytest.raises(InputError, match=message):
        parse_mission(f"format = 1\n[objective]\n{table}\n", "m.toml", None)

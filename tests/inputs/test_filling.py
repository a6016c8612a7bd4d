import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist

from democho.core.errors import InputError
from democho.inputs import load_mission
from democho.mission.filling import fill_region
from democho.mission.space import free_space

SAC = load_mission("sac")
REGIONS = {
    "roomy": (shapely.Point(0, -0.7).buffer(0.3), 0),
    "line": (shapely.LineString([(-0.9, -0.5), (0.9, -0.5)]), 0.003),
    "too small": (shapely.Point(0.6, 0.6), 0.2),
    "across walls": (shapely.box(-0.4, -0.1, 0.4, 0.3), 0.01),
    "along the outer wall": (SAC.arena.geometry.boundary, 0.045),
}


@pytest.mark.parametrize("name", REGIONS)
def test_robots_could_stand_on_the_marks(name):
    region, spill = REGIONS[name]
    marks = fill_region(SAC, region, 20)
    assert marks.shape == (20, 2)
    assert pdist(marks).min() >= 0.07
    assert shapely.contains_xy(free_space(SAC), *marks.T).all()
    assert shapely.distance(region, shapely.points(marks)).max() <= spill


def test_a_crowd_spills_through_the_door_and_not_through_the_wall():
    marks = fill_region(SAC, shapely.Point(0, 0.05).buffer(0.04), 30)
    assert marks[:, 1].max() < 0.125


def test_marks_keep_clear_of_those_already_there():
    taken = [(0, -0.7), (0.1, -0.7)]
    assert pdist([*taken, *fill_region(SAC, shapely.Point(0, -0.7).buffer(0.2), 18, avoid=taken)]).min() >= 0.07


def test_a_region_that_is_already_taken_is_filled_beside():
    (mark,) = fill_region(SAC, shapely.Point(0, -0.7).buffer(0.02), 1, avoid=[(0, -0.7)])
    assert 0.07 <= np.hypot(*(mark - (0, -0.7))) < 0.08


def test_the_seed_decides_the_arrangement():
    first, again, other = (fill_region(SAC, REGIONS["roomy"][0], 20, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(("centre", "count", "message"), [((5, 5), 1, "outside"), ((0, -0.5), 2000, "do not fit")])
def test_a_region_with_no_room_is_refused(centre, count, message):
    with pytest.raises(InputError, match=message):
        fill_region(SAC, shapely.Point(centre).buffer(0.2), count)

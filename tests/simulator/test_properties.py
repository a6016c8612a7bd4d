"""Whatever the controller and however crowded, no robot leaves the arena, passes through a wall or turns NaN."""

import numpy as np
import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from simulator_samples import ATTRACTION, BUSY, PHOTOTAXIS, WALK, disc, square

from democho.controller import BEHAVIOURS, CONDITIONS, State, StateMachine, Transition
from democho.mission import Mission, Noise
from democho.mission.space import open_floor, start_space
from democho.simulation import Simulator

shares = st.floats(0, 1)
places = st.tuples(st.floats(-0.6, 0.6), st.floats(-0.6, 0.6))
heights = st.sampled_from([0.01, 0.04, 0.08, 1])
walls = st.fixed_dictionaries(
    {
        "centre": places,
        "size": st.tuples(st.floats(0.0005, 0.1), st.floats(0.001, 1.5)),
        "angle": st.floats(0, 180),
        "height": heights,
    }
)
lights = st.fixed_dictionaries({"position": places, "height": heights, "intensity": st.floats(0, 20)})
noises = st.builds(
    Noise,
    **dict.fromkeys(Noise().stated, shares),
    top_speed=st.sampled_from([0.12, 0.01, 0.3]),
    wheel_bias=st.sampled_from([0, 0.3]),
    stall_rate=st.sampled_from([0, 1]),
    pause_rate=st.sampled_from([0, 60]),
    message_cap=st.sampled_from([None, 1, 5, 32]),
    shared_order=st.booleans(),
)


@st.composite
def controllers(draw):
    def values(module):
        return tuple(draw(st.floats(0, 1e30) if draw(st.booleans()) else shares) for _ in module.parameters)

    def transition():
        condition = draw(st.sampled_from(CONDITIONS))
        return Transition(draw(st.integers(0, len(behaviours) - 1)), condition, values(condition))

    behaviours = draw(st.lists(st.sampled_from(BEHAVIOURS), min_size=1, max_size=6))
    return StateMachine(
        tuple(State(b, values(b), tuple(transition() for _ in range(draw(st.integers(0, 3))))) for b in behaviours)
    )


@st.composite
def missions(draw):
    radii = draw(st.lists(st.floats(0.15, 0.9), min_size=3, max_size=12))
    corners = np.array(radii) * np.exp(2j * np.pi * np.arange(len(radii)) / len(radii))
    return Mission(
        robots=draw(st.sampled_from([1, 7, 32, 33, 90])),
        seconds=20,
        arena={"corners": [(c.real, c.imag) for c in corners], "wall_height": draw(heights)},
        walls=draw(st.lists(walls, max_size=5)),
        lights=draw(st.lists(lights, max_size=2)),
        patches=[disc(0, 0, 0.2, colour="black")],
        noise=draw(noises),
    )


def assert_physical(mission, controller, seed=1):
    poses = Simulator(mission).replay(controller, seed).poses.astype(float)
    assert np.isfinite(poses).all()
    steps = np.stack([poses[:-1, :, :2], poses[1:, :, :2]], -2).reshape(-1, 2, 2)
    clear = open_floor(mission).buffer(-0.033)
    shapely.prepare(clear)
    assert shapely.contains_xy(clear, *steps[:, 1].T).all()
    assert np.linalg.norm(steps[:, 1] - steps[:, 0], axis=1).max() < 0.05  # too short to jump a wall
    return poses


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(missions(), controllers(), st.integers(0, 2**32 - 1))
def test_robots_stay_on_the_open_floor(mission, controller, seed):
    assume(start_space(mission).area > 1e-4)
    assert_physical(mission, controller, seed)


@pytest.mark.parametrize("robots", [20, 60])
@pytest.mark.parametrize("height", [0.01, 0.08])
def test_a_crowd_cannot_be_driven_into_a_sharp_wedge(robots, height):
    arena = {"corners": [(-1, -0.25), (3, 0), (-1, 0.25)], "wall_height": height}
    mission = Mission(
        robots=robots, seconds=60, arena=arena, lights=[{"position": (3, 0), "height": 2, "intensity": 30}]
    )
    assert assert_physical(mission, PHOTOTAXIS)[-1, :, 0].max() > 1.5


@pytest.mark.parametrize("robots", [30, 300])
def test_a_swarm_that_cannot_fit_still_ends(robots):
    assert_physical(Mission(robots=robots, seconds=2, arena={"corners": square(0, 0, 0.2)}), BUSY)


@pytest.mark.parametrize("robots", [20, 200])
@pytest.mark.parametrize("controller", [ATTRACTION, PHOTOTAXIS, WALK])
def test_robots_do_not_pass_through_each_other(robots, controller):
    mission = Mission(robots=robots, seconds=40, lights=[{"position": (0, 0)}])
    points = assert_physical(mission, controller)[::8, :, :2] @ [1, 1j]
    assert (np.abs(points[:, None] - points[:, :, None]) + np.eye(robots)).min() > 0.05


@pytest.mark.parametrize("robots", [33, 50, 130])
def test_what_is_left_over_in_a_large_swarms_lists_is_safe_to_look_up(robots):
    batch = Simulator(Mission(robots=robots)).start([ATTRACTION], [1])
    search, swarms = batch.search, batch.swarms
    shortest = min(len(search.found), search.close.shape[1], len(swarms.bodies))
    for _ in range(40):
        batch.advance(12)
        for slots in search.link_slots, search.found, search.close, swarms.scratch.view(np.uint32):
            assert slots.max() < shortest

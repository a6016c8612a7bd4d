"""From the stock e-puck's readings, the Lua works out what the plugin's e-puck would have read."""

import math

import numpy as np
import pytest
import shapely
from export_samples import STOP
from extended_samples import EVERY_MODULE
from lua_robot import VERSIONS, started

from democho.argos.stock import DIMMING, adaptation
from democho.mission import Mission, Wall

REPORTED = np.radians([17, 50, 90, 150, 210, 270, 310, 343])
PLUGIN_RAYS = np.radians(11.25 + 45 * np.arange(8))
QUIET = {"proximity": 0, "light": 0, "message_loss": 0}


@pytest.fixture(params=VERSIONS)
def version(request):
    return request.param


def towards(angle, length=1.0):
    return length * np.array([math.cos(angle), math.sin(angle)])


def cast(body, angles, start):
    readings = []
    for angle in angles:
        origin = shapely.Point(towards(angle, start))
        hit = shapely.LineString([origin, towards(angle, start + 0.05)]).intersection(body)
        gap = origin.distance(hit)
        readings.append(float(np.clip(298.701 * gap**2 - 36.8961 * gap + 1.08212, 0, 1)) if gap > 0 else 0)
    return readings


def stock_robot(version, **fields):
    return started(version, STOP, mission=Mission(noise=QUIET, **fields), target="stock")


def show(robot, *, body=None, peers=()):
    robot.robot.proximity = robot.table(
        [{"value": value} for value in (cast(body, REPORTED, 0.035) if body else [0] * 8)]
    )
    robot.robot.range_and_bearing = robot.table([{"range": 100 * d, "horizontal_bearing": a} for d, a in peers])


@pytest.mark.parametrize("distance", [0.0701, 0.08, 0.1])
def test_a_robot_nearby_is_seen_by_the_plugins_rays(version, distance):
    robot = stock_robot(version)
    for bearing in np.radians(np.arange(-175, 180, 17)):
        body = shapely.Point(towards(bearing, distance)).buffer(0.035, quad_segs=64)
        show(robot, body=body, peers=[(distance, bearing)])
        assert list(robot.epuck.proximity().values()) == pytest.approx(cast(body, PLUGIN_RAYS, 0.036), abs=0.01)


@pytest.mark.parametrize("distance", [0.04, 0.05])
def test_a_wall_is_seen_by_the_plugins_rays(version, distance):
    robot, errors = stock_robot(version), []
    for bearing in np.arange(-175, 180, 17):
        body = Wall(centre=towards(math.radians(bearing), distance + 0.05), size=(0.1, 1), angle=bearing).geometry
        show(robot, body=body)
        errors.append(np.subtract(list(robot.epuck.proximity().values()), cast(body, PLUGIN_RAYS, 0.036)))
    assert np.abs(errors).mean() < 0.01


def show_light(robot, bearing, intensity=5):
    """A light 1 m away and 0.45 m above the sensors, of which those that face it see it."""
    angles = np.radians(22.5 + 45 * np.arange(8))
    squares = [np.sum((towards(bearing) - towards(angle, 0.035)) ** 2) + 0.45**2 for angle in angles]
    seen = np.cos(angles - bearing) > 0
    robot.robot.light = robot.table((seen * (intensity * DIMMING) ** 2 / squares).tolist())


def test_one_light_gives_the_plugins_readings(version):
    robot = stock_robot(version, lights=[{"position": (1, 0)}])
    show(robot)
    for bearing in np.radians(np.arange(-175, 180, 23)):
        show_light(robot, bearing)
        apart = np.abs(np.angle(np.exp(1j * (REPORTED - bearing))))
        expected = math.exp(-2 * math.hypot(1, 0.45) / 5) * np.maximum(0, 1 - apart / (math.pi / 2))
        assert list(robot.epuck.light().values()) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("distance", "lit"), [(0.19, False), (0.22, True)])
def test_a_peers_shadow_is_as_long_as_the_plugins(version, distance, lit):
    robot = stock_robot(version, lights=[{"position": (1, 0)}])  # the shadow reaches 0.076 / 0.45 m from the body
    show(robot, peers=[(distance, 1.0)])
    show_light(robot, 1.0)
    assert (max(robot.epuck.light().values()) > 0.2) == lit


def test_several_lights_give_a_rough_direction(version):
    robot = stock_robot(version, lights=[{"position": (1, 0)}, {"position": (0, 1)}])
    show_light(robot, math.radians(90), intensity=0.8)
    assert np.argmax(list(robot.epuck.light().values())) == 2


def test_messages_are_lost_and_measured_as_the_plugins_are(version):
    robot = started(version, STOP, mission=Mission(noise={"message_range": 0.1}), target="stock")
    show(robot, peers=[(0.09, 1.0), (0.12, 2.0)])
    heard = [message for _ in range(2000) for message in robot.epuck.messages().values()]
    assert {(message["range"], message["bearing"]) for message in heard} == {(2, 1)}
    assert len(heard) == pytest.approx(300, abs=50)


@pytest.mark.parametrize(("height", "felt", "blocks"), [(0.02, False, False), (0.04, True, False), (0.06, True, True)])
def test_a_wall_hides_from_the_stock_robot_what_it_hides_from_the_plugins(height, felt, blocks):
    raised = adaptation(Mission()).adapted_wall(Wall(centre=(0, 0), size=(1, 1), height=height)).height
    assert (raised > 0.06, raised > 0.086) == (felt, blocks)


def test_several_lights_weigh_across_the_arena_as_they_do_for_the_plugin():
    mission = Mission(lights=[{"position": (0, -1.35)}, {"position": (1.35, 0), "intensity": 3}])
    places = np.random.default_rng(1).uniform(-0.85, 0.85, (50, 2))
    for light, adapted in zip(mission.lights, adaptation(mission).adapted_lights(), strict=True):
        across = np.linalg.norm(places - light.position, axis=1)
        stock = (adapted.intensity / DIMMING / np.hypot(across, adapted.height - 0.06)) ** 2
        assert stock == pytest.approx(np.exp(-2 * np.hypot(across, light.height) / light.intensity), rel=0.2)


def test_the_extended_modules_run_on_the_adapted_readings(version):
    mission = Mission(noise=QUIET, lights=[{"position": (1, 0)}])
    robot, visited = started(version, EVERY_MODULE, mission=mission, target="stock"), set()
    robot.robot.ground = robot.table([0.5] * 3)
    for tick in range(120):
        show(robot, peers=[(0.11, 2.0)] * (tick > 40))
        show_light(robot, 0.3, intensity=5 if tick < 80 else 1)
        robot.call("step")
        visited.add(robot.state)
    assert not robot.errors
    assert visited >= {0, 1, 2, 3, 5}

"""What every driver must do. Without a GPU, the CUDA cases run in Numba's CUDA simulator, in another process."""

import os
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import shapely
from extended_samples import EVERY_MODULE
from numba import cuda
from simulator_samples import ATTRACTION, BUSY, CALM, HAS_GPU, PHOTOTAXIS, SIMULATED, STOP, WALK, disc, square

from democho.controller import Controller
from democho.core.errors import InputError
from democho.mission import Mission, Noise
from democho.objective import terms
from democho.objective.landmarks import Landmarks
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.simulation import Simulator, drivers
from democho_sim import layout as at

HAS_CUDA = SIMULATED or HAS_GPU
needs_cuda = pytest.mark.skipif(not HAS_CUDA, reason="it runs in the CUDA simulator, in another process")
CROWDED = Mission(
    robots=6,
    seconds=3,
    arena={"corners": square(-0.3, -0.3, 0.6)},
    walls=[{"centre": (0.1, 0), "size": (0.02, 0.25), "angle": 20}],
    patches=[disc(0, 0, 0.2, colour="black")],
    lights=[{"position": (0.5, 0.1), "height": 0.15}],
    noise={"message_loss": 0.5},
)
FAULTY = Noise(
    message_loss=0,
    top_speed=0.15,
    wheel_bias=0.1,
    stall_rate=10,
    pause_rate=40,
    pause_seconds=0.3,
    message_cap=1,
    shared_order=True,
)


@pytest.fixture(params=["small", "large", "cuda"] if HAS_CUDA else ["small", "large"])
def simulator(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(drivers, "MOST_ROBOTS", 0)
    return lambda mission, **options: Simulator(mission, device="cuda" if request.param == "cuda" else "cpu", **options)


@pytest.fixture
def sense(simulator):
    """Rows of robots that stand still at some poses, after their first tick."""

    def read(poses, row, count=1, **fields):
        mission = Mission(**{"robots": len(poses), "fixed_starts": poses, "noise": CALM, **fields})
        batch = simulator(mission).start([STOP], [1], needs=at.NEEDS_SENSORS)
        batch.advance(1)
        return np.array(batch.read(row, count)[0])

    return read


def proximity_reading(distance):
    x = distance - 0.036
    return 298.701 * x**2 - 36.8961 * x + 1.08212


def test_a_robot_drives_straight_at_top_speed_from_its_second_tick(simulator):
    mission = Mission(robots=1, seconds=2, fixed_starts=[(0, 0, 90)], noise=CALM)
    replay = simulator(mission).replay(WALK, 1)
    lost_to_acceleration = 0.12 * (0.005 + 0.12 / 3.75 / 2)
    assert replay.poses[1, 0] == pytest.approx([0, 0, np.pi / 2], abs=1e-6)
    assert replay.poses[-1, 0] == pytest.approx([0, 19 * 0.012 - lost_to_acceleration, np.pi / 2], abs=1e-4)


def test_a_blind_robot_stops_at_a_wall_too_low_to_see(simulator):
    wall = {"centre": (0.1, 0), "size": (0.02, 1), "height": 0.02}
    mission = Mission(robots=1, seconds=2, fixed_starts=[(0, 0, 0)], walls=[wall], noise=CALM)
    assert simulator(mission).run([WALK], [1]).positions[0, 0] == pytest.approx([0.09 - 0.035, 0], abs=1e-4)


def test_rays_see_a_wall_where_they_really_point(sense):
    readings = sense([(0, 0, 0)], at.PROXIMITY, 8, walls=[{"centre": (0.06, 0), "size": (0.02, 1)}])[0]
    distances = 0.05 / np.cos(np.radians([11.25, -33.75]))
    assert readings[[0, 7]] == pytest.approx(proximity_reading(distances), abs=2e-3)
    assert not readings[1:7].any()


@pytest.mark.parametrize("ray", range(8))
def test_each_ray_sees_a_peer(sense, ray):
    readings = sense([(0, 0, -11.25 - 45 * ray), (0.09, 0, 0)], at.PROXIMITY, 8)[0]
    assert readings == pytest.approx(np.eye(8)[ray] * proximity_reading(0.09 - 0.035), abs=2e-3)


def test_a_ray_that_starts_inside_a_peer_is_blind(sense):
    assert not sense([(0, 0, -11.25), (0.0701, 0, 0)], at.PROXIMITY, 8)[0].any()


def test_lights_add_up_and_fade_with_distance_and_angle(sense):
    lights = [{"position": (1.3, 0)}, {"position": (0, 1), "intensity": 2}, {"position": (-1, 0), "intensity": 0.3}]
    off = np.abs((np.array([17, 50, 90, 150, 210, 270, 310, 343]) - np.array([[-30], [60]]) + 180) % 360 - 180)
    powers = np.exp(-2 * np.hypot([1.3, 1], 0.45) / [5, 2])  # the third is out of reach
    readings = sense([(0, 0, 30)], at.LIGHT, 8, lights=lights)[0]
    assert readings == pytest.approx(powers @ np.maximum(1 - off / 90, 0), abs=2e-3)


@pytest.mark.parametrize(("height", "lit"), [(0.08, True), (0.2, False)])
def test_a_wall_hides_a_light_only_if_it_is_tall_enough(sense, height, lit):
    wall = {"centre": (0.3, 0), "size": (0.02, 0.4), "height": height}
    assert sense([(0, 0, 0)], at.LIGHT, 8, walls=[wall], lights=[{"position": (1, 0)}]).any() == lit


@pytest.mark.parametrize(("height", "lit"), [(0.45, True), (0.1, False)])
def test_a_low_light_casts_a_long_shadow_of_a_peer(sense, height, lit):
    readings = sense([(0, 0, 0), (0.4, 0.02, 0)], at.LIGHT, 8, lights=[{"position": (1, 0), "height": height}])
    assert readings.any(1).tolist() == [lit, True]


def test_the_last_of_many_lights_has_its_own_shadows(sense):
    lights = [*[{"position": (-1, 0), "intensity": 0.1}] * 31, {"position": (1, 0)}]
    wall = {"centre": (0.3, 0), "size": (0.02, 0.4), "height": 1}
    assert sense([(0, 0, 0), (0, 0.8, 0)], at.LIGHT, 8, walls=[wall], lights=lights).any(1).tolist() == [False, True]


def test_three_ground_points_straddle_an_edge(sense):
    patch = {"shape": "rectangle", "centre": (0, 0.2545), "size": (2, 0.5), "colour": "white"}
    readings = sense([(0, 0, 0), (0, 0.2, 0), (0.5, -0.02, 90), (0, -0.5, 0)], at.GROUND, 3, patches=[patch])
    assert readings == pytest.approx(np.array([[0.5, 0.5, 1], [1] * 3, [1] * 3, [0.5] * 3]), abs=0.01)


def test_a_message_has_its_range_in_centimetres_less_seven(sense):
    heard = sense([(0, 0, 90), (0.3, 0, 0), (0, -0.71, 0)], at.HEARD, 3)
    assert heard == pytest.approx(np.array([[1, 0, -1 / 24], [1, -1 / 24, 0], [0, 0, 0]]), abs=1e-4)


@pytest.mark.parametrize(("aside", "heard"), [(0.03, [1, 1, 2]), (0.04, [2, 2, 2])])
def test_a_robot_in_between_blocks_messages(sense, aside, heard):
    assert sense([(0, 0), (0.6, 0), (0.2, aside)], at.HEARD).ravel().tolist() == heard


@pytest.mark.parametrize(("height", "heard"), [(0.05, 1), (0.06, 0)])
def test_messages_pass_over_a_low_wall(sense, height, heard):
    wall = {"centre": (0.2, 0.1), "size": (0.02, 0.3), "height": height}
    assert sense([(0, 0), (0.5, 0)], at.HEARD, walls=[wall]).ravel().tolist() == [heard] * 2


def test_a_concave_arena_blocks_messages(sense):
    corners = [(-1, -1), (1, -1), (1, 0), (0, 0), (0, 1), (-1, 1)]
    heard = sense([(0.3, -0.1), (-0.1, 0.3), (-0.1, -0.1)], at.HEARD, arena={"corners": corners})
    assert heard.ravel().tolist() == [1, 1, 2]


def test_a_crowd_hears_exactly_those_in_sight(sense):
    mission = Mission(robots=70, seconds=0.1, start_regions=[disc(0, 0, 0.5)])
    points = Simulator(mission).run([STOP], [3]).positions[0].astype(float) @ [1, 1j]
    to = points - points[:, None]
    along = to[:, None, :] / np.where(to == 0, 1, to)[:, :, None]  # of each blocker, on each line
    blocks = (np.abs(along - 0.5) < 0.499) & (np.abs(along.imag * to[:, :, None]) < 0.035)
    expected = ((to != 0) & (np.abs(to) < 0.7) & ~blocks.any(-1)).sum(1)
    assert sense([(point.real, point.imag) for point in points], at.HEARD).ravel().tolist() == expected.tolist()


def test_time_in_a_region_is_counted(simulator):
    mission = Mission(robots=3, seconds=0.5, fixed_starts=[(0, 0), (0.1, 0), (0.5, 0)])
    run = simulator(mission).run([STOP], [1], region=shapely.Point(0, 0).buffer(0.2))
    assert run.robot_ticks.tolist() == [2 * 5]


def test_an_episode_does_not_depend_on_its_batch_or_its_snapshots(simulator):
    noises = [CROWDED.noise, Noise(wheels=0.3, light=0.9, message_range=2), Noise()]
    controllers, seeds = [ATTRACTION, BUSY, WALK], [2**32 - 1, 7, 0]
    together = simulator(CROWDED).run(controllers, seeds, noise=noises, times=[2, 0.7])
    for k in 0, 2:
        alone = simulator(CROWDED).run([controllers[k]], [seeds[k]], noise=noises[k])
        assert np.array_equal(alone.positions[0], together.positions[k])


def test_a_replay_shows_the_same_episode(simulator):
    run = simulator(CROWDED).run([BUSY], [5], times=[0, 1.4])
    replay = simulator(CROWDED).replay(BUSY, 5, every=7)
    assert replay.times.tolist() == [0, 0.7, 1.4, 2.1, 2.8, 3]
    assert np.array_equal(replay.poses[[0, 2, -1], :, :2], [*run.snapshots[0], run.positions[0]])
    assert not replay.states[0].any()
    assert len(np.unique(replay.states)) > 2


@pytest.mark.parametrize("simulator", ["large", "cuda"] if HAS_CUDA else ["large"], indirect=True)
def test_the_drivers_agree_robot_for_robot(simulator):
    """Each other driver against the small one. There is no loss, since each draws the lost messages in its own way."""
    mission, controllers = CROWDED.replace(seconds=1.5, noise={"message_loss": 0}), [BUSY, PHOTOTAXIS, ATTRACTION]
    ours = simulator(mission).run(controllers, [1, 2, 3]).positions
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drivers, "MOST_ROBOTS", 32)
        usual = Simulator(mission).run(controllers, [1, 2, 3], times=[0])
    assert np.median(np.abs(ours - usual.snapshots[:, 0])) > 0.01
    assert np.quantile(np.abs(ours - usual.positions), 0.8) < 1e-3


@pytest.mark.parametrize("simulator", ["large", "cuda"] if HAS_CUDA else ["large"], indirect=True)
def test_the_drivers_agree_on_the_extended_modules(simulator):
    mission = CROWDED.replace(seconds=2, noise={"message_loss": 0})
    ours = simulator(mission).replay(EVERY_MODULE, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drivers, "MOST_ROBOTS", 32)
        usual = Simulator(mission).replay(EVERY_MODULE, 1)
    assert len(np.unique(usual.states)) >= 5
    assert np.array_equal(ours.states, usual.states)
    assert np.quantile(np.abs(ours.poses - usual.poses), 0.8) < 1e-3


def test_an_extended_machine_changes_no_other_episode_in_its_batch(simulator):
    controllers = [EVERY_MODULE, BUSY]
    together = simulator(CROWDED.replace(seconds=1)).run(controllers, [1, 1]).positions
    alone = [simulator(CROWDED.replace(seconds=1)).run([each], [1]).positions[0] for each in controllers]
    assert np.array_equal(together, alone)


def test_the_top_speed_scales_every_command(simulator):
    mission = Mission(robots=1, seconds=1, fixed_starts=[(0, 0, 0)], noise=CALM.model_copy(update={"top_speed": 0.2}))
    poses = simulator(mission).replay(WALK, 1).poses[:, 0]
    assert poses[-1] - poses[-2] == pytest.approx([0.02, 0, 0], abs=1e-5)


def test_a_capped_robot_takes_whole_messages_from_as_many_peers(simulator):
    ring = 0.3 * np.exp(2j * np.pi * np.arange(7) / 7)
    starts = [(0, 0, 0), *((point.real, point.imag) for point in ring)]
    mission = Mission(robots=8, fixed_starts=starts, noise={"message_loss": 0.3, "message_cap": 2})
    batch, pairs = simulator(mission).start([STOP], [1], needs=at.NEEDS_SENSORS), set()
    sums = {(i, j): (ring[i] + ring[j]) / 0.3 / 24 for i in range(7) for j in range(i)}
    for _ in range(12):
        batch.advance(1)
        heard, x, y = batch.read(at.HEARD, 3)[0, 0]
        assert heard == 2
        (pair,) = (pair for pair, total in sums.items() if abs(total - complex(x, y)) < 1e-3)
        pairs.add(pair)
    assert len(pairs) > 6


@pytest.mark.parametrize("simulator", ["large", "cuda"] if HAS_CUDA else ["large"], indirect=True)
@pytest.mark.parametrize("controller", [BUSY, EVERY_MODULE], ids=["chocolate", "extended"])
def test_the_drivers_agree_on_faulty_robots(simulator, controller):
    mission = CROWDED.replace(seconds=1.5, noise=FAULTY)
    ours = simulator(mission).replay(controller, 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(drivers, "MOST_ROBOTS", 32)
        usual = Simulator(mission).replay(controller, 1)
    assert np.array_equal(ours.states, usual.states)
    assert np.quantile(np.abs(ours.poses - usual.poses), 0.8) < 1e-3


def test_faulty_robots_change_no_other_episode_in_their_batch(simulator):
    noises = [Noise(message_loss=0, message_cap=2), FAULTY, Noise(message_loss=0)]
    run = simulator(CROWDED.replace(seconds=1)).run
    together = run([BUSY] * 3, [1] * 3, noise=noises).positions
    assert np.array_equal(together, [run([BUSY], [1], noise=noise).positions[0] for noise in noises])
    assert len(np.unique(together, axis=0)) == 3


def test_the_largest_machine_steps_through_all_its_states(simulator):
    def state(i):
        ways = (f"--n{i}x{j} {i % 31} --c{i}x{j} 5 --p{i}x{j} {int(j == 31)}" for j in range(32))
        return f"--s{i} 1 --n{i} 32 {' '.join(ways)}"

    controller = Controller.parse(f"--nstates 32 {' '.join(map(state, range(32)))}")
    replay = simulator(Mission(robots=1, seconds=6.6)).replay(controller, 1, every=2)
    assert replay.states.ravel().tolist() == [*range(32), 0, 1]


@needs_cuda
def test_cuda_gives_the_gaps_that_the_cpu_does_for_every_kind_of_term():
    mission = CROWDED.replace(
        patches=[*CROWDED.patches, disc(-0.15, 0.15, 0.15, colour="white")],
        demonstrations=[{"points": [(-0.2, y) for y in np.linspace(-0.2, 0.2, 6)]}],
    )
    targets = {name: {"least": 0.4, "most": 0.4} for name in terms.SHARES}
    targets[terms.OWN_GROUP]["within"] = 0.1
    every_term = [
        {"landmark": name, **targets.get(name, {"least": (0.05, 0.15), "most": (0.1, 0.2)})} for name in terms.LANDMARKS
    ]
    goal = {"terms": every_term, "areas": [{"corners": square(-0.25, -0.25, 0.3)}]}
    objective, landmarks = terms.LearnedObjective(robots=6, goals=[goal]), Landmarks(Sketch(mission))
    on_cpu, on_gpu = (Gaps(objective, landmarks, device) for device in ("cpu", "cuda"))
    snapshots = Simulator(mission).run([BUSY] * 17, range(17), times=on_cpu.times).snapshots
    assert (on_cpu(snapshots).reshape(17, len(terms.LANDMARKS), 2).std(0).max(1) > 1e-3).all()
    assert on_gpu(snapshots) == pytest.approx(on_cpu(snapshots), abs=1e-4)


@needs_cuda
def test_cuda_refuses_a_swarm_too_large_for_it():
    with pytest.raises(InputError, match="up to 256 robots"):
        Simulator(Mission(robots=257), device="cuda")


@pytest.mark.skipif(HAS_CUDA, reason="the CUDA cases run in this process")
def test_the_gpu_driver_in_numbas_simulator():
    command = [sys.executable, "-m", "pytest", __file__, "-q", "-k", "cuda", "-W", "ignore", "-p", "no:cacheprovider"]
    ended = subprocess.run(command, env={**os.environ, "NUMBA_ENABLE_CUDASIM": "1"}, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout
    assert "skipped" not in ended.stdout


@pytest.mark.skipif(HAS_CUDA, reason="there is a GPU")
def test_asking_for_a_gpu_that_is_not_there_names_the_remedy():
    with pytest.raises(InputError, match="use --device cpu"):
        Simulator(Mission(), device="cuda")


@pytest.mark.skipif(SIMULATED or not find_spec("numba_cuda"), reason="numba-cuda is not installed")
def test_the_kernel_compiles_to_single_precision_ptx(monkeypatch):
    from types import SimpleNamespace

    import numba

    from democho_sim.drivers import cuda_kernel

    hopper = SimpleNamespace(compute_capability=(9, 0))
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: hopper)
    batch = Simulator(CROWDED).start([BUSY], [1])
    signature = tuple(map(numba.typeof, (batch.world, batch.setup, batch.swarms.bodies, 1, 1)))
    ptx, _ = cuda.compile_ptx(cuda_kernel.advance.py_func, signature, cc=hopper.compute_capability, fastmath=True)
    assert ".entry" in ptx
    assert ptx.count(".f64") < 10  # those are in the sine and cosine of the first heading

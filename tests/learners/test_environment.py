import numpy as np
import pytest
from design_samples import disc, drawn, small, swarm, white_spot
from pettingzoo.test import parallel_api_test, parallel_seed_test

from democho import Controller, InputError, load_mission
from democho.objective.features.interface import LandmarkWeights
from democho.objective.mission_scores import Scorer
from democho.objective.sketch import Sketch
from democho.reinforcement.environment import Environments
from democho.reinforcement.parallel import MissionEnv
from democho.reinforcement.rewards import RobotFeatures
from democho.simulation import Episodes, Simulator

MISSION = white_spot(seconds=10)
EXPLORE, STOP = 0, 1


def play(environments, seeds, act):
    """The first positions, and each step's rewards."""
    environments.reset(seeds)
    first, rewards = environments.positions, []
    while not environments.done:
        rewards.append(environments.step(act(first.shape[:2]))[1])
    return first, np.array(rewards)


def at_random(shape, random=np.random.default_rng(0)):  # noqa: B008
    return random.integers(6, size=shape)


def weights_for(features, values):
    parts = np.split(values, len(features.blocks))
    return [
        LandmarkWeights(landmark=block.landmark, time=block.time, weights=part.tolist())
        for block, part in zip(features.blocks, parts, strict=True)
    ]


@pytest.mark.parametrize("actions", ["behaviours", "wheels"])
@pytest.mark.parametrize("reward", ["demonstrations", "objective"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_pettingzoos_own_tests(actions, reward):
    parallel_api_test(MissionEnv(MISSION, actions=actions, reward=reward), num_cycles=100)
    parallel_seed_test(lambda: MissionEnv(MISSION, actions=actions, reward=reward))


def test_observations_are_the_robots_readings():
    mission = MISSION.replace(
        robots=2, fixed_starts=[(0.2, 0.2, 0), (0.55, -0.3, 0)], lights=[{"position": (0.2, 0.7)}]
    )
    environment = MissionEnv(mission.replace(demonstrations=()), reward="objective")
    on_white, at_wall = environment.reset(seed=1)[0].values()
    assert all(environment.observation_space("epuck0").contains(seen) for seen in (on_white, at_wall))
    assert on_white[:8].max() <= 0.05 < 0.3 < min(at_wall[[0, 7]])
    assert on_white[8:16].argmax() == 2
    assert on_white[16:19].min() > 0.9 > at_wall[16:19].max()


def test_wheel_speeds_are_shares_of_the_top_speed():
    mission = small(robots=1, seconds=4, fixed_starts=[(-0.5, 0, 0)], noise={"wheels": 0}, objective=MISSION.objective)
    environments = Environments(mission, actions="wheels", reward="objective")
    for speed, way in (0.5, 0.06), (7, 0.12):
        play(environments, [1], lambda shape, speed=speed: np.full((*shape, 2), speed))
        assert environments.positions[0, 0] == pytest.approx((-0.5 + 3.9 * way, 0), abs=0.005)


def test_an_episode_does_not_depend_on_its_batch():
    environments = Environments(MISSION)
    _, many = play(environments, range(21), lambda shape: np.full(shape, 4))
    ends = environments.positions
    _, one = play(environments, [19], lambda shape: np.full(shape, 4))
    assert np.array_equal(ends[19], environments.positions[0])
    assert np.array_equal(many[:, 19], one[:, 0])


@pytest.mark.parametrize(
    ("robots", "landmark", "error"), [(6, "nearest robot", 5e-3), (40, "nearest robot", 5e-3), (6, "walls", 0.2)]
)
def test_rewards_add_up_to_the_change_in_the_weighted_features(robots, landmark, error):
    """Features have four digits. But for peers, they read the nearest node of a grid, where the reward interpolates."""
    bare = small(robots=robots, seconds=10)
    mission = drawn(bare, swarm(bare, disc(0, 0, 0.55)))
    features = RobotFeatures(Sketch(mission))
    random = np.random.default_rng(1)
    weights = np.concatenate([random.normal(size=size) * (name == landmark) for name, _, size in features.blocks])
    environments = Environments(mission, weights=weights_for(features, weights))
    first, rewards = play(environments, range(12), at_random)
    change = (features(environments.positions[:, None]) - features(first[:, None])) @ weights
    assert rewards.sum((0, 2)) == pytest.approx(change, abs=error * change.std())


@pytest.mark.parametrize("reward", ["demonstrations", "objective"])
def test_a_robot_that_stands_still_earns_nothing(reward):
    environments = Environments(MISSION, reward=reward)
    environments.reset(range(16))
    paid = np.zeros(2, int)
    while not environments.done:
        before = environments.positions
        _, rewards, _ = environments.step(np.tile([EXPLORE, STOP], (16, 3)))
        moved = (environments.positions != before).any(2)
        assert np.abs(rewards[~moved]).max() < 1e-6
        paid += np.count_nonzero(rewards[moved]), np.count_nonzero(~moved)
    assert paid.min() > 20


@pytest.mark.parametrize("name", ["homing", "cfa", "lcn"])
def test_rewards_add_up_to_the_change_in_the_objective(name):
    mission = load_mission(name).replace(seconds=3, demonstrations=(), start_regions=())
    environments = Environments(mission, reward="objective")
    first, rewards = play(environments, range(4), at_random)
    before, after = (Scorer(mission)(Episodes(swarms, swarms[:, None])) for swarms in (first, environments.positions))
    assert rewards.sum((0, 2)) == pytest.approx(after - before, abs=1e-3)
    assert rewards.any()


def test_time_in_a_region_is_paid_as_it_passes():
    mission = load_mission("aac").replace(seconds=20, demonstrations=())
    _, rewards = play(Environments(mission, reward="objective"), range(4), lambda shape: np.full(shape, EXPLORE))
    assert rewards[1:].max() == 5
    still = Simulator(mission).run([Controller.parse("--nstates 1 --s0 1")], [0], region=Scorer(mission).timed_region)
    _, rewards = play(Environments(mission, reward="objective", actions="wheels"), [0], lambda s: np.zeros((*s, 2)))
    assert rewards.sum() == still.robot_ticks[0] > 0


def test_each_stage_of_a_sequence_pays_until_its_time():
    bare = small(robots=1, seconds=6, fixed_starts=[(-0.3, 0, 0)])
    mission = drawn(drawn(bare, [(0.5, 0)], time=2), [(-0.5, 0)], time=4)
    features = RobotFeatures(Sketch(mission))
    weights = weights_for(features, np.array([float(block.landmark == "sketch") for block in features.blocks]))
    environments = Environments(mission, actions="wheels", weights=weights, period=10)
    _, rewards = play(environments, [0], lambda shape: np.ones((*shape, 2)))
    assert np.sign(rewards.ravel()).tolist() == [1, 1, -1, -1, 0, 0]


@pytest.mark.parametrize(
    ("options", "actions", "message"),
    [
        ({"actions": "wheel"}, None, "Did you mean 'wheels'"),
        ({"period": 0}, None, "from 1 up"),
        ({"weights": ()}, None, "do not fit this mission"),
        ({"weights": (), "reward": "objective"}, None, "Leave them out"),
        ({}, np.full((1, 6), 6), "from 0 to 5"),
        ({}, np.full((1, 6), 0.5), "from 0 to 5"),
        ({}, np.zeros(6), r"should have \(1, 6\)"),
        ({"actions": "wheels"}, np.full((1, 6, 2), np.nan), "from -1 to 1"),
    ],
)
def test_bad_input_is_refused(options, actions, message):
    with pytest.raises(InputError, match=message):
        play(Environments(MISSION, **options), [0], lambda _: actions)


def test_stepping_needs_an_episode():
    with pytest.raises(InputError, match="Call reset"):
        Environments(MISSION).step(np.zeros((1, 6)))

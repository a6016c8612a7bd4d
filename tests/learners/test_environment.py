import numpy as np
import pytest
from design_samples import disc, drawn, small, swarm, white_spot
from pettingzoo.test import parallel_api_test, parallel_seed_test

from democho import Controller, InputError, design, load_mission
from democho.objective import terms
from democho.objective.landmarks import Landmarks
from democho.objective.mission_scores import Scorer
from democho.objective.reading import read_objective
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.terms import Goal, LearnedObjective, Term
from democho.objective.weights import LandmarkWeights
from democho.reinforcement.environment import Environments
from democho.reinforcement.parallel import MissionEnv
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


def term(landmark, least, most, **fields):
    return Term(landmark=landmark, least=least, most=most, under=0.7, over=0.4, **fields)


TERMS = {
    "floor": term(terms.WHITE, [0.5], [0.7]),
    "walls": term(terms.WALLS, [0.1, 0.3], [0.15, 0.4]),
    "nearest robot": term(terms.NEAREST_ROBOT, [0.1, 0.2], [0.12, 0.25]),
    "own centre": term(terms.OWN_CENTRE, [0.0, 0.3], [0.1, 0.4], emphasis=3),
    "own group": term(terms.OWN_GROUP, [0.4], [0.5], within=0.2),
    "even spread": term(terms.EVEN_SPREAD, [0.7, 0.9], [1, 1]),
}
SWITCHED_OFF = term(terms.LIGHT, [0], [0], emphasis=0)
RANKS = LandmarkWeights(landmark=terms.WHITE, time=10, weights=[0.1] * 6)


def objective_of(*goals):
    return LearnedObjective(robots=6, goals=[Goal(terms=list(own)) for own in goals])


def check_that_rewards_add_up(environments, objective):
    """Both sides are sums of float32 numbers below about 1, so they agree to 1e-5."""
    first, rewards = play(environments, range(11), at_random)
    gaps = Gaps(objective, Landmarks(Sketch(environments.mission)))
    before, after = (gaps.score_at(objective, 10, swarms) for swarms in (first, environments.positions))
    assert rewards.sum((0, 2), float) == pytest.approx(after - before, abs=1e-5)
    assert np.abs(after - before).max() > 1e-3
    return gaps, first


@pytest.mark.parametrize("actions", ["behaviours", "wheels"])
@pytest.mark.parametrize("reward", ["demonstrations", "objective"])
@pytest.mark.filterwarnings("error::UserWarning")
def test_it_passes_pettingzoos_own_tests(actions, reward):
    parallel_api_test(MissionEnv(MISSION, actions=actions, reward=reward), num_cycles=100)
    parallel_seed_test(lambda: MissionEnv(MISSION, actions=actions, reward=reward))


def test_in_foraging_each_robot_is_rewarded_for_its_own_deliveries():
    mission = load_mission("foraging").replace(robots=2, seconds=20, fixed_starts=[(0.75, 0, -90), (0, 0.5, -90)])
    batch = Environments(mission, actions="wheels", reward="objective", period=50)
    batch.reset([1])
    assert sum(batch.step(np.ones((1, 2, 2)))[1] for _ in range(4)).tolist() == [[1, 0]]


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


@pytest.mark.parametrize("name", TERMS)
def test_rewards_add_up_to_the_change_in_the_score_for_each_kind_of_term(name):
    objective = objective_of([TERMS[name]])
    check_that_rewards_add_up(Environments(MISSION.replace(demonstrations=()), objective=objective), objective)


@pytest.mark.parametrize("robots", [6, 45])
def test_rewards_add_up_with_every_term_at_once_also_where_robots_share_a_turn(robots):
    objective = objective_of([SWITCHED_OFF, *TERMS.values()])
    mission = MISSION.replace(robots=robots, demonstrations=())
    check_that_rewards_add_up(Environments(mission, objective=objective), objective)


def test_alternatives_pay_the_change_in_the_least_cost():
    on_white, off_white = (term(terms.WHITE, [share], [share]) for share in (0.34, 0))
    objective = objective_of([on_white, TERMS["even spread"]], [TERMS["even spread"], off_white, TERMS["own group"]])
    gaps, first = check_that_rewards_add_up(Environments(MISSION, objective=objective), objective)
    costs = [gaps.of(k, first) @ np.ravel([t.weights for t in goal.terms]) for k, goal in enumerate(objective.goals)]
    assert set(np.argmin(costs, axis=0)) == {0, 1}


def test_rewards_add_up_for_a_drawn_place():
    bare = small(seconds=10)
    mission = drawn(bare, swarm(bare, disc(0.3, -0.1, 0.2)))
    objective = read_objective([Sketch(mission)])
    assert objective.goals[0].term(terms.DRAWN_PLACE)
    check_that_rewards_add_up(Environments(mission, weights=objective.weights(mission)), objective)


def test_a_design_gives_the_reward_by_its_weights_its_objective_its_file_or_its_folder(tmp_path):
    result = design(MISSION, method="q-learning", seed=1, budget=2000, threads=1, out=tmp_path).result
    check_that_rewards_add_up(Environments(MISSION, weights=result.weights), result.objective)
    for source in result.objective, tmp_path / "objective.toml", str(tmp_path):
        check_that_rewards_add_up(Environments(MISSION.replace(demonstrations=()), objective=source), result.objective)


def test_a_robot_is_paid_for_its_own_move():
    starts = [(-0.3, 0.2, 0), (0.2, 0.2, -1.57), (-0.4, -0.4, 0)]
    mission = MISSION.replace(robots=3, seconds=3, fixed_starts=starts, demonstrations=())
    environments = Environments(mission, actions="wheels", objective=objective_of([term(terms.WHITE, [1], [1])]))
    _, rewards = play(environments, [0], lambda _: np.array([[[1, 1], [1, 1], [0, 0]]]))
    arriving, leaving, still = rewards.sum((0, 1))
    assert arriving > 0.15 > still == 0 > -0.15 > leaving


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
    still = Simulator(mission).run([Controller.parse("--nstates 1 --s0 1")], [0], region=Scorer(mission).region)
    _, rewards = play(Environments(mission, reward="objective", actions="wheels"), [0], lambda s: np.zeros((*s, 2)))
    assert rewards.sum() == still.robot_ticks[0] > 0


def test_each_stage_of_a_sequence_pays_until_its_time():
    bare = small(robots=1, seconds=6, fixed_starts=[(-0.3, 0, 0)])
    mission = drawn(drawn(bare, [(0.5, 0)], time=2), [(-0.5, 0)], time=4)
    environments = Environments(mission, actions="wheels", objective=read_objective([Sketch(mission)]), period=10)
    _, rewards = play(environments, [0], lambda shape: np.ones((*shape, 2)))
    assert np.sign(rewards.ravel()).tolist() == [1, 1, -1, -1, 0, 0]


@pytest.mark.parametrize(
    ("options", "actions", "message"),
    [
        ({"actions": "wheel"}, None, "Did you mean 'wheels'"),
        ({"period": 0}, None, "from 1 up"),
        ({"weights": ()}, None, "do not fit this mission"),
        ({"weights": (), "reward": "objective"}, None, "Leave them out"),
        ({"weights": [RANKS]}, None, "by rank, as democho 0.1.0"),
        ({"weights": (), "objective": "run"}, None, "not both"),
        ({"reward": "objective", "objective": "run"}, None, "Give only one"),
        ({"objective": 3}, None, "a string or a path"),
        ({"objective": objective_of([term(terms.BLACK, [1], [1])])}, None, "the arena has none"),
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

import numpy as np
import pytest
from design_samples import white_spot
from scipy.stats import chisquare

from democho.controller.percepts import PERCEPTS, REPERTOIRE, SITUATIONS
from democho.objective.landmarks import Landmarks
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.terms import WHITE, Goal, LearnedObjective, Term
from democho.reinforcement import cacla, q_learning, swarm_cacla
from democho.reinforcement.q_table import best_value, epsilon_greedy, proportional, update
from democho.reinforcement.rewards import Reward
from democho.simulation import Simulator
from democho.simulation.agents import NORMAL, UNIFORM, agents_of
from democho.simulation.policies import situation

EVEN_DRAWS = (np.arange(3000) + 0.5) / 3000
VALUES = np.array([-3.0, 1.0, -1.0])


@pytest.mark.parametrize("choose", [lambda q, u: epsilon_greedy(q, 0.5, u), lambda q, u: proportional(q, 1, u)])
def test_q_learning_finds_what_value_iteration_does(choose):
    random, states, actions, discount = np.random.default_rng(4), 5, 3, 0.7
    moves, rewards = random.dirichlet([0.4] * states, (states, actions)), random.uniform(-1, 1, (states, actions))
    exact = np.zeros((states, actions))
    for _ in range(200):
        exact = rewards + discount * moves @ exact.max(1)

    table, visits, state, ladders = np.zeros_like(exact), np.zeros_like(exact), 0, moves.cumsum(2)
    for draw, chance, noise in random.random((60_000, 3)).tolist():
        action = choose(table[state], draw)
        following = ladders[state, action].searchsorted(chance)
        visits[state, action] += 1
        reward = rewards[state, action] + 0.2 * (noise - 0.5)
        update(table, state, action, reward, best_value(table[following]), visits[state, action] ** -0.7, discount)
        state = following
    assert table == pytest.approx(exact, abs=0.05)
    assert table.argmax(1).tolist() == exact.argmax(1).tolist()


def shares(choose):
    return np.bincount([choose(draw) for draw in EVEN_DRAWS]) / len(EVEN_DRAWS)


def test_epsilon_is_shared_evenly_among_the_actions():
    assert shares(lambda draw: epsilon_greedy(VALUES, 0.3, draw)) == pytest.approx([0.1, 0.8, 0.1], abs=1e-3)


def test_choice_is_in_proportion_to_a_power_of_the_values():
    weights = np.array([1, 2, 1.5]) ** 3
    assert shares(lambda draw: proportional(VALUES, 3, draw)) == pytest.approx(weights / weights.sum(), abs=1e-3)
    assert chisquare(np.bincount([proportional(np.zeros(3), 8, draw) for draw in EVEN_DRAWS])).pvalue > 0.99


def tracker_for(mission, episodes):
    """It pays for nearing the white floor."""
    objective = LearnedObjective(robots=1, goals=[Goal(terms=[Term(landmark=WHITE, least=[1], most=[1])])])
    ((_, tracker),) = Reward(Gaps(objective, Landmarks(Sketch(mission))), objective).trackers(episodes)
    return tracker


@pytest.mark.parametrize("on_policy", [False, True])
def test_sarsa_looks_ahead_to_the_action_that_it_takes_and_q_learning_to_the_best(on_policy):
    mission = white_spot(seconds=20, robots=1)
    agents, tracker = agents_of(Simulator(mission).start_agents([3]), by_wheels=False), tracker_for(mission, 1)
    table = np.random.default_rng(0).random((SITUATIONS, len(REPERTOIRE)), np.float32)
    run_until = q_learning.learner(agents, table, tracker, q_learning.QParameters(10, 0.5, 0.9, 1.0, 0, on_policy))
    expected, last = table.copy(), None
    for tick in range(1, 200, 10):
        run_until(tick)
        now = situation(agents.seen[0]), epsilon_greedy(table[0], 1.0, agents.seen[0, UNIFORM])
        if last:
            ahead = expected[now] if on_policy else expected[now[0]].max()
            expected[last] += 0.5 * (tracker.rewards[0] + 0.9 * ahead - expected[last])
        last = now
    assert table == pytest.approx(expected, abs=1e-5)


class Classroom:
    """CACLA on a lone robot in each of a few episodes, paid for nearing the white floor."""

    def __init__(self, variant, *, actor_rate=0.0, critic_rate=0.0, deviation=0.5, robots=1, seed=3):
        mission = white_spot(seconds=20, robots=robots)
        seeds = [seed] if robots == 1 else range(4)
        self.tracker = tracker_for(mission, len(seeds))
        self.agents = agents_of(Simulator(mission).start_agents(seeds), by_wheels=True)
        self.weights = np.random.default_rng(0).normal(0, 0.2, (2, PERCEPTS + 3, 16)).astype(np.float32)
        rules = swarm_cacla.CaclaParameters(3, actor_rate, critic_rate, 0.9, deviation, variant)
        self.run_until = swarm_cacla.learner(self.agents, self.weights, self.tracker, rules)


def outputs(weights, seen):
    total = seen[:PERCEPTS] @ weights[:PERCEPTS] + weights[PERCEPTS]
    return weights[PERCEPTS + 1 :] @ (total / (1 + np.abs(total)))


def test_the_critic_learns_from_the_td_error_and_the_actor_only_when_it_is_positive():
    room, signs = Classroom(cacla.TD_ERROR, actor_rate=0.01, critic_rate=0.01, deviation=0.2), set()
    room.run_until(1)
    for tick in range(4, 200, 3):
        before, (actor, critic) = room.agents.seen[0].copy(), room.weights.copy()
        explored = outputs(actor, before).clip(-1, 1) + 0.2 * before[NORMAL:]
        assert room.agents.wheels[0] == pytest.approx(explored.clip(-1, 1), abs=1e-5)
        room.run_until(tick)
        error = room.tracker.rewards[0] + 0.9 * outputs(critic, room.agents.seen[0])[0] - outputs(critic, before)[0]
        assert np.sign(outputs(room.weights[1], before)[0] - outputs(critic, before)[0]) == np.sign(error)
        gaps = [np.linalg.norm(explored - outputs(each, before)) for each in (room.weights[0], actor)]
        assert gaps[0] < gaps[1] if error > 0 else np.array_equal(room.weights[0], actor)
        signs.add(error > 0)
    assert signs == {True, False}


@pytest.mark.parametrize("variant", [cacla.LOOKAHEAD, cacla.REWARD])
def test_trying_the_actors_own_action_leaves_no_trace(variant):
    rooms = [Classroom(each, critic_rate=0.01, robots=6) for each in (variant, cacla.TD_ERROR)]
    for room in rooms:
        room.run_until(100)
    assert np.array_equal(rooms[0].agents.swarms.robots, rooms[1].agents.swarms.robots, equal_nan=True)
    assert np.array_equal(rooms[0].weights, rooms[1].weights)


@pytest.mark.parametrize(("variant", "discount"), [(cacla.REWARD, 0), (cacla.LOOKAHEAD, 0.9)])
def test_a_variant_moves_only_when_exploring_beat_the_actors_own_action(variant, discount):
    """Twins that do not look ahead show where each of the two actions leads."""
    moves = set()
    for seed in range(12):
        room = Classroom(variant, actor_rate=0.01, seed=seed)
        twins = [Classroom(cacla.TD_ERROR, deviation=deviation, seed=seed) for deviation in (0.5, 0.0)]
        for each in room, *twins:
            each.run_until(4)
        actor, critic = twins[0].weights
        explored, own = (t.tracker.rewards[0] + discount * outputs(critic, t.agents.seen[0])[0] for t in twins)
        moves.add(moved := not np.array_equal(room.weights[0], actor))
        assert moved == (explored > own)
    assert moves == {True, False}

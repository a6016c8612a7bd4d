"""The extended module set, from its text to what its robots do."""

from random import Random

import numpy as np
import pytest
from design_samples import patch, small
from extended_samples import EVERY_MODULE, FIND_A_SEAT, machine

from democho import Controller, InputError, export
from democho.controller import CHOCOLATE, EXTENDED, RANDOM_WALK, extended
from democho.controller.chocolate import EXPLORATION, FIXED_PROBABILITY, STOP, WHITE_FLOOR
from democho.controller.describe import describe
from democho.controller.extended import BRIGHTER, NEAR_NEIGHBOUR, NO_NEAR_NEIGHBOUR, PUSHING, TIME_IN_RUN, TIME_IN_STATE
from democho.controller.tidy import tidy
from democho.figures.diagram import diagram
from democho.methods.records import Settings
from democho.methods.simplify import simplify
from democho.methods.spaces import as_start, space_for
from democho.mission import Mission
from democho.optimisers import Space
from democho.optimisers.mutation import mutate
from democho.simulation import Simulator
from democho.simulation.decider import Decider

LAMP = {"position": (0, 0), "intensity": 2}


def searching(modules, **more):
    return Settings.model_construct(modules=modules, **more)


def states_after(controller, readings):
    decider, states = Decider(controller), []
    for reading in readings:
        decider.step(**reading)
        states.append(decider.state)
    return states


def test_its_text_is_not_automodes_and_reads_back():
    text = "--extended 1 --states 2 --s0 6 --n0 1 --n0x0 0 --c0x0 2 --p0x0 1 --s1 1"
    assert (str(FIND_A_SEAT), FIND_A_SEAT.fsm_config) == (text, None)
    assert Controller.parse(str(EVERY_MODULE).replace(" --", " \\\r\n  --")) == EVERY_MODULE


def test_a_machine_of_chocolates_modules_is_chocolates_however_it_is_written():
    plain = Controller.parse("--extended 1 --states 1 --s0 1")
    assert plain.fsm_config == str(plain) == "--nstates 1 --s0 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("--nstates 1 --s0 6", "Chocolate's behaviours"),
        ("--extended 2 --states 1 --s0 6", "format 2"),
        ("--extended 1 --states 1 --s0 12", "from 0 to 11"),
        ("--extended 1 --states 1 --s0 9 --b0 0", "--b0 is 0"),
        ("--extended 1 --s0 6", "--extended 1 --states"),
    ],
)
def test_a_faulty_text_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        Controller.parse(text)


def test_an_export_has_the_arena_plan_and_nothing_for_automode(tmp_path):
    export(small(), FIND_A_SEAT, tmp_path)
    robots = tmp_path / "robots"
    assert {path.name for path in robots.glob("[!.]*")} == {
        "README.md",
        "arena-plan.pdf",
        "controller.fsm",
        "controller.lua",
        "host",
        "host.xml",
    }
    assert "AutoMoDe cannot run it" in (robots / "README.md").read_text()
    export(small(), RANDOM_WALK, tmp_path)
    with pytest.raises(InputError, match="another controller's files"):
        export(small(), FIND_A_SEAT, tmp_path)


def test_times_are_kept_to_the_tick():
    timed = machine((STOP, (), (1, TIME_IN_STATE, 0.3)), (STOP, (), (2, TIME_IN_RUN, 1.1)), (STOP, ()))
    assert states_after(timed, [{}] * 12) == [0] * 2 + [1] * 8 + [2] * 2


def test_a_neighbour_is_remembered_while_its_messages_are_lost():
    wary = machine((STOP, (), (1, NEAR_NEIGHBOUR, 15)), (STOP, (), (0, NO_NEAR_NEIGHBOUR, 15)))
    far, near = ({"messages": [(centres - 7, 1)]} for centres in (16, 10.2))
    assert states_after(wary, [far, far, near, *[{}] * 11]) == [0, 0] + [1] * 10 + [0, 0]


def test_the_first_threshold_that_holds_comes_before_any_chance():
    ways = (1, FIXED_PROBABILITY, 1), (2, TIME_IN_STATE, 0.2), (3, NO_NEAR_NEIGHBOUR, 20)
    rivals = machine((STOP, (), *ways), (STOP, ()), (PUSHING, ()), (STOP, ()))
    assert states_after(rivals, [{}] * 2) == [0, 2]
    assert tidy(rivals.states).states[states_after(tidy(rivals.states), [{}] * 2)[-1]].behaviour is PUSHING


@pytest.mark.parametrize("heading", range(0, 181, 30))
def test_brightness_hardly_depends_on_the_heading(heading):
    mission = Mission(robots=1, seconds=3, fixed_starts=[(0.6, 0, heading)], lights=[LAMP], noise={"light": 0})
    true = np.exp(-np.hypot(0.6, 0.45))
    for level, last in (0.96 * true, 1), (1.04 * true, 0):
        replay = Simulator(mission).replay(machine((STOP, (), (1, BRIGHTER, level)), (STOP, ())), 1, every=30)
        assert replay.states[-1, 0] == last


def test_edge_followers_fill_the_seats_along_a_line():
    seats = np.c_[np.linspace(-0.6, 0.6, 8), np.zeros(8)]
    line = {"shape": "rectangle", "centre": (0, 0), "size": (1.2, 0.05), "colour": "black"}
    mission = Mission(robots=8, patches=[line, *(patch("white", x, y, 0.025) for x, y in seats)])
    ends = Simulator(mission).run([FIND_A_SEAT] * 16, range(16)).positions
    assert (np.linalg.norm(ends[:, :, None] - seats, axis=-1).min(1) < 0.05).mean() > 0.8


@pytest.mark.parametrize(
    ("state", "radius"), [((extended.CIRCLING, (0.49,)), 0.6), ((extended.WALL_FOLLOWING, ()), 1.17)]
)
def test_robots_in_file_space_themselves_round_a_ring(state, radius):
    ends = Simulator(Mission(lights=[LAMP])).run([machine(state)] * 16, range(16)).positions @ [1, 1j]
    assert np.median(np.abs(np.abs(ends) - radius)) < 0.05
    gaps = np.diff(np.sort(np.angle(ends)))
    assert gaps.std() < 0.6 * gaps.mean()  # at random, they would be equal


def test_mutants_reach_every_module_and_keep_within_the_mission():
    mission = small(patches=[patch("black", 0, 0, 0.1), patch("white", 0.2, 0.2, 0.1)], lights=[LAMP])
    random, space = Random(0), Space.of(mission, EXTENDED)
    mutants = [space.sample(random)]
    for _ in range(1500):
        mutants.append(mutate(random, space, mutants[-1]))
    assert all(space.allows(mutant) and Controller.parse(str(mutant)) == mutant for mutant in mutants)
    assert max(len(mutant.states) for mutant in mutants) == 8
    states = {state for mutant in mutants for state in mutant.states}
    ways = {way for state in states for way in state.transitions}
    assert {state.behaviour for state in states} | {way.condition for way in ways} == set(EXTENDED.modules)
    assert max(way.values[0] for way in ways if way.condition in (TIME_IN_RUN, TIME_IN_STATE)) <= mission.seconds


def test_the_search_leaves_out_edges_and_lights_that_the_mission_lacks():
    space = space_for([Mission()], searching("extended", states=12))
    added = {module.name for module in {*space.behaviours, *space.conditions} - set(CHOCOLATE.modules)}
    assert not added & {"black edge", "white edge", "circling", "brighter", "darker"}
    assert (len(added), space.most_states) == (7, 12)


def test_a_search_of_one_state_is_refused():
    with pytest.raises(InputError, match="--states 2"):
        space_for([Mission()], searching("chocolate", states=1))


def test_only_an_extended_search_starts_from_an_extended_machine():
    assert "--s0 6" in as_start(FIND_A_SEAT, searching("extended"))
    with pytest.raises(InputError, match="--modules extended"):
        as_start(FIND_A_SEAT, searching("chocolate"))


def test_tidying_drops_a_threshold_that_another_forestalls():
    ways = (1, NEAR_NEIGHBOUR, 20), (2, NEAR_NEIGHBOUR, 10)
    assert len(tidy(machine((STOP, (), *ways), (PUSHING, ()), (STOP, ())).states).states) == 2


def test_simplifying_takes_many_useless_states_from_a_large_machine():
    clutter = [(EXPLORATION, (k,), (2 + (k + 1) % 14, TIME_IN_STATE, k), (0, NEAR_NEIGHBOUR, 9)) for k in range(1, 15)]
    start = extended.BLACK_EDGE, (), (1, WHITE_FLOOR, 1), *((k, FIXED_PROBABILITY, 0.01) for k in (2, 6, 10))
    noise = np.random.default_rng(0)

    def evaluate(controllers, seeds):
        works = [{way.condition for way in each.states[0].transitions} >= {WHITE_FLOOR} for each in controllers]
        return np.repeat(works, seeds) + np.tile(noise.normal(0, 0.1, seeds), len(controllers))

    simplest = simplify(tidy(machine(start, (STOP, ()), *clutter).states), 2000, evaluate)
    assert simplest == tidy(FIND_A_SEAT.states)


def test_the_sentences_and_the_diagram_give_the_thresholds():
    assert "When it hears a robot within 14 cm, it switches to state 2. After 0.4 s" in describe(EVERY_MODULE)[1]
    assert all(words in diagram(EVERY_MODULE) for words in ("Circle the light", "d 14", "at: seconds since"))

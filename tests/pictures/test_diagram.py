from xml.etree import ElementTree

import pytest
from picture_samples import TWO_STATES

from democho.controller import BEHAVIOURS, CONDITIONS, Controller, State, StateMachine, Transition
from democho.figures.diagram import diagram

SVG = "{http://www.w3.org/2000/svg}"


def dense_machine(count):
    def highest(module):
        return tuple(parameter.high for parameter in module.parameters)

    def state(i):
        targets = [target for target in range(count) if target != i]
        steps = [Transition(t, CONDITIONS[(i + t) % 6], highest(CONDITIONS[(i + t) % 6])) for t in targets]
        return State(BEHAVIOURS[i % 6], highest(BEHAVIOURS[i % 6]), tuple(steps))

    return StateMachine(tuple(map(state, range(count))))


@pytest.mark.parametrize("count", [1, 2, 4, 32])
def test_every_state_and_transition_is_drawn_and_no_cards_overlap(count):
    controller = dense_machine(count)
    root = ElementTree.fromstring(diagram(controller))
    cards = root.findall(f"{SVG}g[@data-state]")
    bottom = 0
    for card, state in zip(cards, controller.states, strict=True):
        assert state.behaviour.name in "".join(card.itertext())
        rows = card.findall(f"{SVG}g[@data-target]")
        assert [int(row.get("data-target")) for row in rows] == [step.target for step in state.transitions]
        top = float(card.get("transform").split()[1].rstrip(")"))
        assert top > bottom
        bottom = top + float(card.find(f"{SVG}rect").get("height"))
    assert bottom < float(root.get("height"))


def test_parameters_are_shown():
    text = " ".join(ElementTree.fromstring(diagram(Controller.parse(TWO_STATES))).itertext())
    assert all(words in text for words in ("rwm 8", "on black floor", "p 0.2", "on grey floor", "p 0.1"))


def test_a_way_out_that_never_fires_is_left_out():
    assert "grey floor" not in diagram(Controller.parse(TWO_STATES.replace("--p1x0 0.1", "--p1x0 0")))


def test_phototaxis_without_a_light_is_not_said_to_follow_one():
    controller = Controller.parse("--nstates 1 --s0 2")
    assert "towards the light" in diagram(controller)
    assert "towards the light" not in diagram(controller, dark=True)


def test_the_key_explains_the_parameters_that_are_shown_and_no_others():
    key = ElementTree.fromstring(diagram(Controller.parse(TWO_STATES))).find(f"{SVG}g[@class='diagram-key']")
    text = " ".join(key.itertext())
    assert all(words in text for words in ("rwm: the longest turn", "p: the chance", "a way to state n"))
    assert "att:" not in text

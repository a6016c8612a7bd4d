"""A controller as an SVG state diagram.

States are cards, one under another, with a row for each transition. Arrows to later states run down the right and
arrows to earlier ones up the left, in one lane for each target, so nothing hides a label however dense the machine.
"""

from itertools import accumulate
from textwrap import wrap

from democho.controller.interface import Controller
from democho.controller.machine import StateMachine
from democho.controller.modules import Module
from democho.controller.policy import Policy
from democho.controller.states import State, Transition
from democho.controller.tidy import live_states
from democho.figures import palette
from democho.figures.policy_diagrams import policy_diagram
from democho_sim import TICKS_PER_SECOND

WIDTH, HEAD, ROW, GAP, TOP = 300, 52, 27, 20, 34
LANE, FIRST_LANE, BEND = 13, 24, 8
KEY_LINE, KEY_GAP = 14, 5  # the height of a line of the key, and the space after a sentence
KEY_LETTERS = 48  # that fit beneath a card


def diagram(controller: Controller, *, dark: bool = False, with_key: bool = True) -> str:
    """Each state is a group with `data-state`. A page lights it through the `glow` and `count` inside.

    Transitions that never fire are left out. In the `dark`, phototaxis is named for what it then does.
    """
    if isinstance(controller, Policy):
        return policy_diagram(controller)
    assert isinstance(controller, StateMachine)
    states = live_states(controller)
    tops = list(accumulate((_height(state) + GAP for state in states), initial=TOP))
    edges = [(i, row, step.target) for i, state in enumerate(states) for row, step in enumerate(state.transitions)]
    down = sorted({target for source, _, target in edges if target > source})
    up = sorted({target for source, _, target in edges if target <= source}, reverse=True)
    arrows = [
        _arrow(
            tops[source] + HEAD + (row + 0.5) * ROW, tops[target] + HEAD / 2, target, down if target > source else up
        )
        for source, row, target in edges
    ]
    cards = [_card(i, state, state.behaviour.label_if(dark=dark), tops[i]) for i, state in enumerate(states)]
    margin = FIRST_LANE + LANE * max(len(down), len(up))
    key, height = _key_text(_key(states) if with_key else [], tops[-1])
    width = WIDTH + 2 * margin
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="diagram" viewBox="{-margin} 0 {width} {height}" '
        f'width="{width}" height="{height}" role="img" aria-label="State diagram" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{palette.INK}">'
        f'<circle cx="26" cy="10" r="4"/><path d="M25.2 10h1.6v16h4.2l-5 8l-5 -8h4.2z"/>'
        f'<text x="38" y="15" fill="{palette.MUTED}">every robot starts here</text>'
        f"{''.join(arrows)}{''.join(cards)}{key}</svg>"
    )


def _key(states: list[State]) -> list[str]:
    """Sentences that explain what this diagram shows, and nothing that it does not."""
    sentences = ["A card is a state. A robot is in one at a time."]
    if any(state.transitions for state in states):
        sentences.append(f"A row with →n is a way to state n. A robot tries it {TICKS_PER_SECOND} times a second.")
    if any(state.thresholds and len(state.transitions) > 1 for state in states):
        sentences.append("Rows on a distance, a brightness or a time come before the others, from the top down.")
    if any(len(state.chances) > 1 for state in states):
        rows = "Other rows" if any(state.thresholds for state in states) else "Rows"
        sentences.append(f"{rows} are tried in random order, and the first that fires wins.")
    modules = [module for s in states for module in (s.behaviour, *(step.condition for step in s.transitions))]
    return [*sentences, *dict.fromkeys(f"{p.name}: {p.meaning}." for module in modules for p in module.parameters)]


def _key_text(sentences: list[str], top: int) -> tuple[str, int]:
    """The SVG, and where it ends."""
    texts = []
    for sentence in sentences:
        for line in wrap(sentence, KEY_LETTERS):
            texts.append(f'<text y="{top + 8}">{line}</text>')
            top += KEY_LINE
        top += KEY_GAP
    return f'<g class="diagram-key" font-size="11.5" fill="{palette.MUTED}">{"".join(texts)}</g>', top


def _height(state: State) -> int:
    return HEAD + ROW * len(state.transitions)


def _card(index: int, state: State, title: str, top: int) -> str:
    colour, frame = palette.state_colour(index), f'width="{WIDTH}" height="{_height(state)}" rx="10"'
    details = " · ".join(filter(None, [state.behaviour.name, _values(state.behaviour, state.values)]))
    return (
        f'<g class="state" data-state="{index}" transform="translate(0 {top})">'
        f'<rect {frame} fill="white" stroke="{colour}" stroke-width="1.5"/>'
        f'<rect class="glow" opacity="0" {frame} fill="{colour}" fill-opacity=".16" '
        f'stroke="{colour}" stroke-width="5"/>'
        f'<circle cx="26" cy="26" r="13" fill="{colour}"/>'
        f'<text x="26" y="30.5" text-anchor="middle" fill="white" font-weight="700">{index}</text>'
        f'<text x="48" y="23" font-size="14" font-weight="600">{title.capitalize()}</text>'
        f'<text x="48" y="40" font-size="12" fill="{palette.MUTED}">{details}</text>'
        f'<text class="count" x="{WIDTH - 12}" y="40" font-size="12" font-weight="600" text-anchor="end"></text>'
        f"{''.join(_row(step, HEAD + row * ROW) for row, step in enumerate(state.transitions))}</g>"
    )


def _row(step: Transition, top: int) -> str:
    return (
        f'<g class="transition" data-target="{step.target}" transform="translate(0 {top})">'
        f"<title>{step.condition.name}: go to state {step.target}</title>"
        f'<path d="M1 0H{WIDTH - 1}" stroke="{palette.INK}" stroke-opacity=".1"/>'
        f'<text x="12" y="18" font-weight="700" fill="{palette.state_colour(step.target)}">→{step.target}</text>'
        f'<text x="48" y="18">{step.condition.label}</text>'
        f'<text x="{WIDTH - 12}" y="18" font-size="12" text-anchor="end" fill="{palette.MUTED}">'
        f"{_values(step.condition, step.values)}</text></g>"
    )


def _values(module: Module, values: tuple[float, ...]) -> str:
    return ", ".join(f"{parameter.name} {value:g}" for parameter, value in zip(module.parameters, values, strict=True))


def _arrow(start: float, end: float, target: int, lanes: list[int]) -> str:
    side, edge = (1, WIDTH) if end > start else (-1, 0)
    lane, bend = edge + side * (FIRST_LANE + LANE * lanes.index(target)), side * BEND
    colour = palette.state_colour(target)
    return (
        f'<path d="M{edge} {start}H{lane - bend}q{bend} 0 {bend} {bend}V{end - bend}q0 {bend} {-bend} {bend}'
        f'H{edge + bend}" fill="none" stroke="{colour}" stroke-width="1.8"/>'
        f'<path d="M{edge + side} {end}l{side * 10} -5v10z" fill="{colour}"/>'
    )

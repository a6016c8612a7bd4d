"""Learned policies as SVG, for the place where a report shows a state diagram."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from democho.controller.modules import FLOORS
from democho.controller.percepts import CROWDS, LIGHTS, NAMES, OBSTACLES, REPERTOIRE
from democho.controller.policy import Policy, TablePolicy
from democho.figures import palette

CELL, GAP, LEFT, TOP = 22, 8, 132, 46
KEY_WIDTH, KEY_HEIGHT = 206, 42
UNMET = "#eceef2"


def policy_diagram(policy: Policy) -> str:
    return _table(policy.choices, policy.met) if isinstance(policy, TablePolicy) else _network(policy.array)


def _table(choices: NDArray[np.intp], met: NDArray[np.bool_]) -> str:
    """A cell for each situation, in the colour of its behaviour, and a key that a page lights as it does states."""
    parts = [_text(LEFT - GAP, 14, "light", "end"), _text(LEFT - GAP, 36, "robots heard", "end")]
    xs = [LEFT + _offset(k, len(CROWDS)) for k in range(len(LIGHTS) * len(CROWDS))]
    ys = [TOP + _offset(k, len(OBSTACLES)) for k in range(len(FLOORS) * len(OBSTACLES))]
    parts += [_text(x + CELL / 2, 14, name, "middle") for x, name in zip(xs[1 :: len(CROWDS)], LIGHTS, strict=True)]
    parts += [_text(x + CELL / 2, 36, name, "middle") for x, name in zip(xs, CROWDS * len(LIGHTS), strict=True)]
    parts += [_text(0, y + 15, f"{name} floor") for y, name in zip(ys[1 :: len(OBSTACLES)], FLOORS, strict=True)]
    parts += [_text(LEFT - GAP, y + 15, name, "end") for y, name in zip(ys, OBSTACLES * len(FLOORS), strict=True)]
    for k, (choice, known) in enumerate(zip(choices.tolist(), met, strict=True)):
        x, y = xs[k % len(xs)], ys[k // len(xs)]
        parts.append(_cell(x, y, CELL, palette.state_colour(choice) if known else UNMET))
        parts.append(_text(x + CELL / 2 - 1, y + 14, str(choice) * int(known), "middle", "white"))
    top = ys[-1] + CELL + 20
    parts.append(_text(0, top, "Rows: the floor, and where an obstacle is. Empty: never met."))
    parts += [
        _key(k, k % 2 * (KEY_WIDTH + GAP) + 1, top + 12 + k // 2 * (KEY_HEIGHT + GAP)) for k in range(len(REPERTOIRE))
    ]
    return _svg("The table", xs[-1] + CELL + 4, top + 12 + 3 * (KEY_HEIGHT + GAP), parts)


def _network(weights: NDArray[Any]) -> str:
    """A column for each unit: its weights from the percepts, its bias, and its weights to the wheels."""
    size, parts = 18, [_text(LEFT, 12, "the units: blue excites, orange inhibits")]
    groups = (weights[:-2], (*NAMES, "bias"), 22), (weights[-2:], ("to the left wheel", "to the right wheel"), 232)
    for block, names, top in groups:
        strongest = np.abs(block).max() or 1
        for row, (name, values) in enumerate(zip(names, block.tolist(), strict=True)):
            y = top + row * size
            parts.append(_text(LEFT - GAP, y + 13, name, "end"))
            parts += [
                _cell(LEFT + k * size, y, size, palette.state_colour(value < 0), 0.06 + 0.94 * abs(value) / strongest)
                for k, value in enumerate(values)
            ]
    return _svg("The network", LEFT + weights.shape[1] * size, 272, parts)


def _offset(index: int, group: int) -> int:
    return index * CELL + index // group * GAP


def _key(number: int, x: float, y: float) -> str:
    colour, frame = palette.state_colour(number), f'width="{KEY_WIDTH}" height="{KEY_HEIGHT}" rx="8"'
    return (
        f'<g class="state" data-state="{number}" transform="translate({x} {y})">'
        f'<rect {frame} fill="white" stroke="{colour}"/>'
        f'<rect class="glow" opacity="0" {frame} fill="{colour}" fill-opacity=".25"/>'
        f"{_cell(10, 11, CELL, colour)}{_text(20, 25, str(number), 'middle', 'white')}"
        f"{_text(40, 18, REPERTOIRE[number].behaviour.label.capitalize(), colour=palette.INK)}"
        f'<text class="count" x="40" y="34" fill="{palette.MUTED}"></text></g>'
    )


def _cell(x: float, y: float, size: int, colour: str, opacity: float = 1) -> str:
    return (
        f'<rect x="{x}" y="{y}" width="{size - 2}" height="{size - 2}" rx="3" fill="{colour}" opacity="{opacity:.2f}"/>'
    )


def _text(x: float, y: float, words: str, anchor: str = "start", colour: str = palette.MUTED) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def _svg(label: str, width: float, height: float, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="diagram" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" aria-label="{label}" font-family="system-ui, sans-serif" font-size="12">'
        f"{''.join(parts)}</svg>"
    )

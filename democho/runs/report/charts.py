"""The geometry of the report's charts. The templates turn it into SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from democho.objective.weights import LandmarkWeights

MOST_BARS = 40  # in one chart; a larger swarm's ranks are averaged in groups
MOST_LANDMARKS = 24  # charts in a report
SLIGHT = 0.1  # of the strongest landmark
ONE_SIDED = 0.5  # of a landmark's weight, net


@dataclass(frozen=True)
class WeightChart:
    landmark: str
    time: float
    share: float  # of all the weight, by absolute value
    wish: str  # "near", "away", "mixed" or "slight"
    bars: list[float]  # from -1 to 1, on a scale that all the charts share


@dataclass(frozen=True)
class LineChart:
    """Places run from 0 to 1, rightwards and upwards."""

    points: list[tuple[float, float]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def weight_charts(blocks: Sequence[LandmarkWeights]) -> list[WeightChart]:
    """The strongest landmarks, by time and then by strength."""
    strengths = np.array([np.abs(block.weights).sum() for block in blocks])
    if not strengths.any():
        return []
    chosen = sorted(np.argsort(-strengths, kind="stable")[:MOST_LANDMARKS], key=lambda i: blocks[i].time)
    bars = {i: _bars(blocks[i].weights) for i in chosen if blocks[i].weights}
    scale = max(np.abs(heights).max() for heights in bars.values()) or 1
    return [
        WeightChart(
            blocks[i].landmark,
            blocks[i].time,
            strengths[i] / strengths.sum(),
            _wish(sum(blocks[i].weights), strengths[i], strengths.max()),
            np.round(heights / scale, 3).tolist(),
        )
        for i, heights in bars.items()
    ]


def _bars(weights: Sequence[float]) -> np.ndarray:
    return np.array([group.mean() for group in np.array_split(np.array(weights), min(len(weights), MOST_BARS))])


def _wish(net: float, strength: float, strongest: float) -> str:
    if strength < SLIGHT * strongest:
        return "slight"
    if abs(net) < ONE_SIDED * strength:
        return "mixed"
    return "near" if net > 0 else "away"


def line_chart(values: Sequence[float | None]) -> LineChart | None:
    """Values by iteration, counted from 1. None if no iteration has one."""
    known = {number: value for number, value in enumerate(values, start=1) if value is not None}
    if not known:
        return None
    low, high = min(0, *known.values()), max(0, *known.values())
    step = _round_step((high - low) or 1)
    low = math.floor(low / step) * step
    steps = max(math.ceil((high - low) / step), 1)
    last, stride = max(len(values) - 1, 1), math.ceil(_round_step(len(values)))
    numbered = sorted({1, *range(stride, len(values) + 1, stride)})
    return LineChart(
        [((number - 1) / last, (value - low) / (steps * step)) for number, value in known.items()],
        [((number - 1) / last, str(number)) for number in numbered],
        [(k / steps, f"{round(low + k * step, 12):g}") for k in range(steps + 1)],
    )


def _round_step(span: float) -> float:
    """1, 2 or 5 times a power of ten, which cuts `span` in at most five."""
    power = 10 ** math.floor(math.log10(span / 5))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power * 5 >= span)

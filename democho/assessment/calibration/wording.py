"""Estimates and checks in words."""

from collections.abc import Iterator, Sequence

from democho.assessment.calibration.records import Check, Estimate
from democho.assessment.calibration.space import SENSES, SETTINGS

BY_NAME = {setting.name: setting for setting in SETTINGS}


def estimates_table(estimates: Sequence[Estimate]) -> list[str]:
    rows = [(each.name, _value(each.value), _interval(each), _finding(each)) for each in estimates]
    return _table([("setting", "value", "95% interval", ""), *rows])


def explained(estimate: Estimate) -> list[str]:
    """What the setting means, and what the tracks told of it."""
    interval = f" The 95% interval is {_interval(estimate)}." if estimate.interval else ""
    return [f"{BY_NAME[estimate.name].meaning.capitalize()}.", f"{_finding(estimate).capitalize()}.{interval}"]


def checks_table(checks: Sequence[Check], held_out: str) -> Iterator[str]:
    yield f"As a test, a first fit was made without {held_out}, which it then had to predict."
    yield "Each range holds 95% of simulated runs. A star marks one that misses the tracked figure."
    before, after = sum(check.held_before for check in checks), sum(check.holds_after for check in checks)
    total = ("in range", "", f"{before} of {len(checks)}", f"{after} of {len(checks)}")
    yield from _table([("measure", "tracked", "before", "after"), *map(_row, checks), total])
    if 2 * after <= len(checks):
        yield "The fit predicts these tracks poorly. Check that the mission and the controller are the ones that ran."


def _value(value: float | None) -> str:
    return "none" if value is None else f"{value:g}"


def _interval(estimate: Estimate) -> str:
    return " to ".join(map(_value, estimate.interval or ()))


def _finding(estimate: Estimate) -> str:
    return {
        "fitted": f"fitted; it was {_value(estimate.own)}",
        "agrees": "left as it was, since the tracks agree with it",
        "not told": "left as it was, since these tracks cannot tell",
        "not used": f"left as it was, since this controller never reads {SENSES.get(BY_NAME[estimate.name].needs)}",
    }[estimate.finding]


def _row(check: Check) -> tuple[str, ...]:
    show = check.measure.show
    ranges = (check.before, check.held_before), (check.after, check.holds_after)
    return (
        check.measure.label,
        show(check.tracked),
        *(f"{show(a)} to {show(b)}{'' if held else ' *'}" for (a, b), held in ranges),
    )


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

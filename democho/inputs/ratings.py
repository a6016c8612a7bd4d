"""Which of a table's demonstrations are marked as bad examples, which the swarm should avoid."""

import re
from collections.abc import Sequence

from democho.core.errors import InputError
from democho.inputs.cells import Row
from democho.inputs.columns import Columns, words_of

_NUMBERED = r"(?: (?:example|demo|demonstration|one|run))?(?: ?\d+)?"
_BAD = "bad|poor|wrong|incorrect|negative|neg|avoid|reject(?:ed)?|not like this|not good|not this|counter ?example"
BAD = re.compile(f"(?:{_BAD}){_NUMBERED}")
GOOD = re.compile(f"(?:good|ok|okay|right|correct|positive|pos|follow|accept(?:ed)?|like this){_NUMBERED}")
HINT_OF_BAD = re.compile(rf"\b(?:{_BAD}|not|don t|dont|never|fail\w*|unwanted|undesir\w+)\b")
YES, NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0", "-1")
LABELS = re.compile(r"(?:demo |example )?(?:label|quality|rating|class|category|type|kind|example|verdict|polarity)")
REMEDY = "Write `good` or `bad` in a column named `label`, the same for all the marks of a demonstration."


def by_rating(groups: Sequence[Sequence[Row]], columns: Columns) -> list[tuple[Sequence[Row], bool]]:
    """The rows of each demonstration, and whether it is one to avoid."""
    ratings: dict[int, set[bool]] = {row.number: set() for rows in groups for row in rows}
    for place in range(len(columns.names)):
        if place == columns.places.get("demo") or place not in columns.places.values():
            for number, is_bad in _column(groups, columns, place).items():
                ratings[number].add(is_bad)
    return [rated for rows in groups for rated in _divided(rows, ratings, "demo" in columns.places)]


def _divided(rows: Sequence[Row], ratings: dict[int, set[bool]], is_named: bool) -> list[tuple[Sequence[Row], bool]]:
    bad = [row for row in rows if True in ratings[row.number]]
    # As under merged cells, the first row may speak for the rest.
    if not bad or (bad in ([rows[0]], list(rows)) and not any(False in ratings[row.number] for row in rows)):
        return [(rows, bool(bad))]
    others = [row for row in rows if True not in ratings[row.number]]
    if is_named or len(others) != len(bad):
        raise InputError(
            f"line {bad[0].number} is marked as bad, but not all of its demonstration is. Delete the line if it is a "
            "bad reading, or give the bad example a `demo` of its own."
        )
    return sorted([(others, False), (bad, True)], key=lambda rated: rated[0][0].number)


def _column(groups: Sequence[Sequence[Row]], columns: Columns, place: int) -> dict[int, bool]:
    """Whether each row is bad, by its line, if the column says so."""
    name = words_of(columns.names[place]).removeprefix("is ")
    cells = {row.number: cell for rows in groups for row in rows if (cell := _word(row.cell(place)))}
    meanings = {cell: _meaning(cell, name) for cell in set(cells.values())}
    doubtful = {cell for cell, meaning in meanings.items() if meaning is None}
    if place == columns.places.get("demo"):
        doubtful = set()
    elif LABELS.fullmatch(name) and True not in meanings.values():
        doubtful = {cell for cell in doubtful if HINT_OF_BAD.search(cell)}
        if meanings.keys() == {"0", "1"} and _follows_demonstrations(groups, columns, place):
            doubtful = {"0"}
    elif name == "weight":
        doubtful = {cell for cell in doubtful if cell.startswith("-") and not any(map(_is_rating, columns.names))}
    elif doubtful and not _is_rating(name):  # notes
        return {}
    for number in (number for number, cell in cells.items() if cell in doubtful):
        raise InputError(
            f"line {number}: it is not clear whether {cells[number][:40]!r} under {columns.names[place]!r} marks a "
            f"demonstration to avoid. {REMEDY} Or else delete the column."
        )
    return {number: meaning for number, cell in cells.items() if (meaning := meanings[cell]) is not None}


def _is_rating(name: str) -> bool:
    return any(pattern.fullmatch(words_of(name)) for pattern in (LABELS, GOOD, BAD))


def _word(cell: str) -> str:
    number = re.fullmatch(r"(-?\d+)([.,]0*)?|(-?[\d.,]+)", cell.replace("−", "-").lstrip("+"))
    return number[1] or number[3] if number else words_of(cell)


def _meaning(cell: str, name: str) -> bool | None:
    """Whether a cell under this name says bad."""
    if BAD.fullmatch(cell) or GOOD.fullmatch(cell):
        return bool(BAD.fullmatch(cell))
    # Under `label`, 0 and single letters may as well be names.
    if cell not in YES + NO or not _is_rating(name) or (LABELS.fullmatch(name) and cell in ("0", "n", "x", "y")):
        return None
    return (cell in YES) == bool(BAD.fullmatch(name))


def _follows_demonstrations(groups: Sequence[Sequence[Row]], columns: Columns, place: int) -> bool:
    """Is the column the same throughout each demonstration, without being a copy of its name?"""
    is_a_name = all(row.cell(place) == columns.cell(row, "demo") for rows in groups for row in rows)
    return not is_a_name and all(len({row.cell(place) for row in rows} - {""}) <= 1 for rows in groups)

"""Which column of a table is which, and in what unit."""

import re
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from democho.core.errors import InputError
from democho.inputs.cells import REMARK, SPACED_CELL, Row, is_number

_OF = "pos|position|coord|coordinate|centre|center|centroid|robot|final|world"
_NUMBERED = "(?: (?:id|no|nr|num|number|index|name))?"
NAMES = {
    "x": f"(?:(?:{_OF}) ?)?x(?: ?(?:{_OF}))?",
    "y": f"(?:(?:{_OF}) ?)?y(?: ?(?:{_OF}))?",
    "demo": f"(?:d[eé]mos?|d[eé]monstrations?|episode|run|trial|sketch){_NUMBERED}",
    "time": "time|t|timestamp|time stamp|elapsed|elapsed time|(?=seconds$)",
    "frame": f"(?:frame|tick|step|time ?step){_NUMBERED}",
    "id": f"id|(?:robot|e ?puck|tag|marker|track|agent|particle){_NUMBERED}",
}
# In units to the metre, or to the second. Dividing by these is exact where multiplying by 0.01 is not.
LENGTHS = {"m": 1, "metre": 1, "meter": 1, "cm": 100, "centimetre": 100, "centimeter": 100}
LENGTHS |= {"mm": 1000, "millimetre": 1000, "millimeter": 1000}
TIMES = {"s": 1, "sec": 1, "second": 1, "ms": 1000, "millisecond": 1000}
TIMES |= {"us": 10**6, "µs": 10**6, "microsecond": 10**6, "ns": 10**9, "nanosecond": 10**9}
OTHER_UNITS = ("px", "pixel", "in", "inch", "inche", "ft", "feet", "dm", "km", "um", "µm", "min", "minute")
HEADER_ROWS = 200  # within which a header is looked for
ADD_A_HEADER = "Put a header above the numbers, such as demo,x,y."


@dataclass(frozen=True)
class Columns:
    """`places` maps a role, such as "x", to its column. `units` has those that the header gives."""

    places: dict[str, int]
    width: int
    names: list[str] = field(default_factory=list)
    units: dict[str, int] = field(default_factory=dict)

    def cell(self, row: Row, role: str) -> str:
        return row.cell(self.places[role]) if role in self.places else ""

    def cells(self, rows: list[Row], role: str) -> list[str]:
        if (place := self.places.get(role)) is None:
            return [""] * len(rows)
        return [cells[place] if place < len(cells) else "" for _, cells in rows]


def find_columns(rows: list[Row], robots: int | None) -> tuple[Columns, list[Row]]:
    """The columns, and the rows under the header that are not comments."""
    live = without_comments(rows)
    if not (header := find_header(live) or find_header(rows)):
        return _unnamed(live, robots)
    line, names = header
    above, below = [row for row in live if row.number < line], [row for row in live if row.number > line]
    width = next((len(row.cells) for row in below if row.is_numeric), len(names))
    _check_title(above, width)
    if _is_header(with_units := _with_units_below(names, below[:1])):
        return _named(with_units), below[1:]
    # R leaves the column of row names out of its header.
    return _named([""] * (width == len(names) + 1 and _are_row_names(below)) + names), below


def find_header(rows: list[Row]) -> tuple[int, list[str]] | None:
    """Its line, and its names."""
    spellings = ((row.number, names) for row in rows[:HEADER_ROWS] for names in _spellings(row.cells))
    return next((header for header in spellings if _is_header(header[1])), None)


def without_comments(rows: list[Row]) -> list[Row]:
    """#1 and #2 are names, and not rows that are commented out, if every mark starts so."""
    margin = _margin(rows)
    if not any(map(REMARK.match, {row.cells[margin] for row in rows})):
        return rows
    firsts = {row.cells[margin] for row in rows if row.is_numeric} - {""}
    names = firsts if all(re.fullmatch(r"#\w+", first) for first in firsts) else set()
    return [row for row in rows if row.cells[margin] in names or not REMARK.match(row.cells[margin])]


def _margin(rows: list[Row]) -> int:
    """How many columns on the left are empty."""
    if rows and rows[0].cells[0]:
        return 0
    return min((next((k for k, cell in enumerate(row.cells) if cell), 0) for row in rows), default=0)


def _is_header(names: list[str]) -> bool:
    return {"x", "y"} <= {_role(name)[0] for name in names}


def _with_units_below(names: list[str], below: list[Row]) -> list[str]:
    """The names with their units, if a row of units follows the header."""
    units = [cell.strip("()[]").lower() for row in below for cell in row.cells]
    if sum(unit in LENGTHS for unit in units) < 2 or any(map(is_number, units)):
        return []
    pairs = zip_longest(names, units, fillvalue="")
    return [f"{name} ({unit})" if unit.isalpha() and _role(name)[1] != unit else name for name, unit in pairs]


def _spellings(cells: list[str]) -> list[list[str]]:
    """numpy puts "# " before a header, and writes it as typed, whatever separates the numbers."""
    if not cells[0].startswith("#"):
        return [cells]
    line = " ".join(cells).lstrip("# ")
    split_again = [name.strip() for name in re.split("[,;]", line)], SPACED_CELL.findall(line)
    return [*split_again, [cells[0].lstrip("# "), *cells[1:]]] if len(cells) == 1 or cells[0] == "#" else [cells]


def words_of(cell: str) -> str:
    """In lower case, with single spaces however they were joined."""
    return " ".join(re.findall(r"[^\W_]+|%", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell[:100]).lower()))


def _role(name: str) -> tuple[str | None, str]:
    """What a column holds, and its unit as written."""
    words = words_of(name)
    for role, pattern in NAMES.items():
        if match := re.fullmatch(f"(?:{pattern})(?:(?:^| | in |(?=[cm]m$))(\\S+))?", words):
            unit = match[1] or ""
            known = {unit, unit.removesuffix("s")} & {*LENGTHS, *TIMES, *OTHER_UNITS}
            if words and (not unit or (role in ("x", "y", "time") and (known or re.search(r"[(\[]", name)))):
                return role, unit
    return None, ""


def _named(names: list[str]) -> Columns:
    places: dict[str, int] = {}
    units = {}
    for place, name in enumerate(names):
        role, unit = _role(name)
        if role is None or (role in places and role in ("id", "frame")):
            continue
        if role in places:
            raise InputError(f"the columns {names[places[role]]!r} and {name!r} could both be {role}. Keep one.")
        places[role] = place
        if unit:
            units[role] = _unit(name, unit, TIMES if role == "time" else LENGTHS)
    if ("x" in units) != ("y" in units) and units.get("x", units.get("y")) != 1:
        raise InputError("only one of x and y has a unit in the header. Give it for both, as in x (cm), y (cm).")
    return Columns(places, len(names), names, units)


def _unit(name: str, unit: str, known: dict[str, int]) -> int:
    if size := known.get(unit) or known.get(unit.removesuffix("s")):
        return size
    wanted = "seconds" if known is TIMES else "m, cm or mm from the arena's origin"
    raise InputError(f"the column {name!r} is in a unit that cannot be converted. Give it in {wanted}.")


def _check_title(rows: list[Row], width: int) -> None:
    for row in rows:
        if row.is_numeric and len(row.cells) == width and sum(map(is_number, row.cells)) >= width - 1:
            raise InputError(f"line {row.number} has numbers above the header. Move the header up, or delete them.")


def _are_row_names(rows: list[Row]) -> bool:
    return len(rows) > 1 and [row.cells[0] for row in rows] == [str(n + 1) for n in range(len(rows))]


def _unnamed(rows: list[Row], robots: int | None) -> tuple[Columns, list[Row]]:
    first = next((index for index, row in enumerate(rows) if row.is_numeric), None)
    if first is None:
        raise InputError("no positions were found. Give one mark on each line, under the header x,y or demo,x,y.")
    above, rows = rows[:first], rows[first:]
    for row in above:
        if is_number(row.cells[0]) or _is_like(row, rows[0]):
            raise InputError(f"line {row.number} is neither a title nor a whole position. Complete or delete it.")
    if above and sum(map(bool, above[-1].cells)) >= 2 and len(above[-1].cells) == len(rows[0].cells):
        shown = ", ".join(map(repr, above[-1].cells[:8]))
        raise InputError(f"line {above[-1].number}: no columns are named x and y among {shown}. Rename them.")
    if len(rows) > 1 and _is_pandas_header(rows, robots):
        rows = [Row(row.number, row.cells[not rows[0].cells[0] :] or [""]) for row in rows[1:]]
    margin, width = _margin(rows), len(rows[0].cells)
    roles = _guess([row.cells[margin] for row in rows], rows, width - margin)
    return Columns({role: margin + place for place, role in enumerate(roles)}, width), rows


def _is_like(row: Row, mark: Row) -> bool:
    return len(row.cells) == len(mark.cells) and any(map(is_number, row.cells))


def _is_pandas_header(rows: list[Row], robots: int | None) -> bool:
    """pandas calls columns without names 0, 1, and writes every real number with a decimal point."""
    cells, marks = rows[0].cells, len(rows) - 1
    if cells in (["", "0", "1"], ["", "0", "1", "2"]):
        return bool(rows[1].cells[0])
    if cells not in (["0", "1"], ["0", "1", "2"]) or any(_is_whole(c, "") for r in rows[1:] for c in r.cells[-2:]):
        return False
    if robots and robots > 1 and 0 in (marks % robots, (marks + 1) % robots):
        return marks % robots == 0
    raise InputError(f"line {rows[0].number} could be a mark or the numbers of the columns. {ADD_A_HEADER}")


def _is_whole(cell: str, zeros: str = r"(\.0*(e\+00)?|\.\d0*e\+01|\.\d\d0*e\+02)?") -> bool:
    return re.fullmatch(rf"-?\d+{zeros}", cell) is not None


def _guess(firsts: list[str], rows: list[Row], width: int) -> tuple[str, ...]:
    if width == 2:
        return "x", "y"
    labels = all(_is_whole(cell) or not is_number(cell) for cell in firsts)
    # In x,y,z with z = 0, or in x,y,demo, the last column is the one with no fractions.
    if width == 3 and labels and not all(_is_whole(row.cells[-1]) for row in rows):
        distinct = len(set(firsts))
        if distinct == len(firsts):
            return "id", "x", "y"
        if distinct == len(list(groupby(firsts))):
            return "demo", "x", "y"
    raise InputError(f"there are {width} columns and no header to say which are x and y. {ADD_A_HEADER}")

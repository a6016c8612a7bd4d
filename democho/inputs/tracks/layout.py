"""The columns of a tracker's table: a row for each reading, a pair of columns for each robot, or a ROS message."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from democho.inputs.cells import Row
from democho.inputs.columns import HEADER_ROWS, LENGTHS, OTHER_UNITS, Columns, find_columns, find_header, words_of

# By the words of a column's name, as `rostopic echo -p`, bagpy and PlotJuggler write it. The first match is taken.
ROS_ROLES = {
    "x": [r".*\b(pose position|transform translation) x"],
    "y": [r".*\b(pose position|transform translation) y"],
    "quaternion z": [r".*\b(pose orientation|transform rotation) z"],
    "quaternion w": [r".*\b(pose orientation|transform rotation) w"],
    "id": [r".*\bchild frame id"],
    "time": [r"field header stamp", r".*\bheader stamp secs?", "(% )?time(stamp)?", r".*\bheader stamp"],
    "nanoseconds": [r".*\bheader stamp (nsecs|nanosec)"],
}
HEADING = r"(?:heading|theta|yaw|angle|orientation)"
ANGLE_UNITS = ("deg", "degree", "rad", "radian")
NOT_A_PLACE = re.compile(r"\b(v|vel|velocity|speed|acc|accel|acceleration|orientation|twist|std|var|error)\b")
PIXELS = re.compile(r"[\W_]*(?<![a-z])(px|pixels?)\W*$", re.I)


class Layout(NamedTuple):
    """`robots` has the columns of each robot by its label, if robots have their own. `shared` is then the first's."""

    shared: Columns
    robots: dict[str, Columns]


def find_layout(rows: list[Row], robots: int) -> tuple[Layout, list[Row]]:
    """The layout, and the rows under the header."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        if row.is_numeric:
            continue
        if columns := _of_ros(row.cells, rows[index + 1 : index + 2]):
            return Layout(columns, {}), rows[index + 1 :]
        # Pixels are numbers like any others, which a scale turns into metres.
        rows[index] = row = Row(row.number, [PIXELS.sub("", name) for name in row.cells])
        if len(pairs := _pairs(row.cells)) > 1 and _is_wide(row, pairs):
            return _wide(rows, index, pairs, robots)
    columns, rows = find_columns(rows, robots)
    for place, name in enumerate(columns.names):
        if re.fullmatch(rf"{HEADING}( (in )?({'|'.join(ANGLE_UNITS)})s?)?", words_of(name)):
            columns.places.setdefault("heading", place)
    return Layout(columns, {}), rows


def _of_ros(names: list[str], below: list[Row]) -> Columns | None:
    words, places = [words_of(name) for name in names], {}
    for role, patterns in ROS_ROLES.items():
        found = [place for pattern in patterns for place, name in enumerate(words) if re.fullmatch(pattern, name)]
        if role == "time":  # a node that does not stamp its messages leaves 0 there
            found.sort(key=lambda place: all(row.cell(place) == "0" for row in below) and "sec" not in words[place])
        if role == "x" and len(found) != 1:
            return None
        if found:
            places[role] = found[0]
    if "y" not in places:
        return None
    clock = words[places["time"]] if "time" in places else ""
    if "sec" not in clock:
        places.pop("nanoseconds", None)
    return Columns(places, len(names), names, {"time": 10**9} if clock in ("% time", "field header stamp") else {})


def _pairs(names: list[str]) -> dict[str, dict[str, tuple[int, str]]]:
    """For each label that has an x and a y, such as the `bot0` of `bot0_x`: each role's place, and its unit."""
    found: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    for place, name in enumerate(names):
        words = re.sub(r"(?<=\d)(?=[a-z])|(?<=\b[xy])(?=\d)|(?<=\btheta)(?=\d)", " ", words_of(name)).split()
        has_unit = len(words) > 1 and words[-1].removesuffix("s") in (*LENGTHS, *OTHER_UNITS, *ANGLE_UNITS)
        unit = words.pop() if has_unit else ""
        axes = [word for word in words if re.fullmatch(f"[xy]|{HEADING}", word)]
        label = " ".join(word for word in words if word not in (*axes, "pos", "pose", "position"))
        if len(axes) == 1 and not NOT_A_PLACE.search(label):
            found[label].setdefault(axes[0] if axes[0] in "xy" else "heading", (place, unit))
    return {label or "0": roles for label, roles in found.items() if {"x", "y"} <= set(roles)}


def _is_wide(header: Row, pairs: dict[str, dict[str, tuple[int, str]]]) -> bool:
    """Beside an `id`, or a plain x and y, other pairs may be anything: a goal, or the corners of a box."""
    if "id" in map(words_of, header.cells):
        return False
    return not find_header([header]) or all(re.search(r"\d", label) for label in pairs)


def _wide(
    rows: list[Row], index: int, pairs: dict[str, dict[str, tuple[int, str]]], robots: int
) -> tuple[Layout, list[Row]]:
    """Each robot's columns are found as if they were the only ones."""
    header, found = rows[index], {}
    taken = {place for roles in pairs.values() for place, _ in roles.values()}
    for label, roles in pairs.items():
        names = ["" if place in taken else name for place, name in enumerate(header.cells)]
        for role, (place, unit) in roles.items():
            names[place] = f"{role} ({unit})" if unit else role
        opening = [*rows[:index], Row(header.number, names), *rows[index + 1 : index + 3]]
        layout, below = find_layout(opening, robots)
        found[label] = replace(layout.shared, names=header.cells)
    return Layout(next(iter(found.values())), found), below + rows[index + 3 :]

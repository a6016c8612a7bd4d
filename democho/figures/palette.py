"""The colours that figures, the diagram, the report and the studio share."""

from democho.core import limits

# Grey is drawn lighter than it is, so that robots stand out on all three floors.
FLOOR = {"black": "#24272e", "grey": "#cbcfd6", "white": "#ffffff"}
WALL = "#8a5a33"
LIGHT = "#f5b301"
START = "#3d6f8f"
MARK = "#d6246e"
ROBOT = "#1f6fe5"
INK = "#1b2130"
MUTED = "#5d6678"

# The first four differ for colour-blind readers too.
STATES = ("#1f6fe5", "#ee7a12", "#0f9f78", "#a646d6", "#d9363e", "#0e9bbd", "#8c8a12", "#d45fa2")


def state_colour(state: int) -> str:
    return STATES[state % len(STATES)]


def css() -> str:
    """The same colours as custom properties, for pages."""
    named = {"wall": WALL, "light": LIGHT, "start": START, "mark": MARK, "robot": ROBOT, "ink": INK, "muted": MUTED}
    colours = FLOOR | named | {f"state-{state}": state_colour(state) for state in range(limits.STATES)}
    return ":root {" + "".join(f"--{name}: {colour};" for name, colour in colours.items()) + "}"

"""The largest inputs accepted. Each is well above real use."""

ROBOTS = 2000
SECONDS = 3600
METRES = 25  # from the origin, along either axis
CORNERS = 1000  # of one polygon
WALLS = 1000
PATCHES = 1000
LIGHTS = 32
START_REGIONS = 100
DEMONSTRATIONS = 1000
MARKS = 10_000  # in one demonstration
ALL_MARKS = 100_000  # in all the demonstrations of a mission
PAINT = 1000  # strokes, and areas, in one demonstration
PAINT_POINTS = 50_000  # of all the strokes and areas of a mission
STATES = 32
TRANSITIONS = 32  # from one state
FILE_BYTES = 20_000_000
IMAGE_PIXELS = 50_000_000
FLOOR_IMAGE_CHARACTERS = 12_000_000  # in base64, so that a mission file with it stays under FILE_BYTES
TABLE_ROWS = 200_000
TABLE_CELLS = 2_000_000
TABLE_LINE = 10_000  # characters
TOML_VALUES = 500_000  # counted by commas and line breaks
XML_TAGS = 200_000
CONTROLLER_CHARACTERS = 2_000_000  # enough for irace's whole log
LEAST_BUDGET, MOST_BUDGET = 2000, 2_000_000  # episodes in a design

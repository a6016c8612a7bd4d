"""What a learned policy is told of a robot's readings. lua/percepts.lua works out the same."""

from democho.controller.chocolate import ANTI_PHOTOTAXIS, ATTRACTION, EXPLORATION, PHOTOTAXIS, REPULSION, STOP
from democho.controller.modules import FLOORS
from democho.controller.states import State

# Columns. Vectors are in the robot's frame. BLACK and WHITE are 0 on grey floor and 1 on their own colour.
OBSTACLE_X, OBSTACLE_Y, LIGHT_X, LIGHT_Y, BRIGHTNESS, BLACK, WHITE, CROWD, PEERS_X, PEERS_Y = range(10)
PERCEPTS = 10
NAMES = (
    *("obstacle ahead", "obstacle to the left", "light ahead", "light to the left", "brightness"),
    *("black floor", "white floor", "robots heard", "robots ahead", "robots to the left"),
)
# The scales, levels and settings in this file are part of the policy file's format: its weights rest on them.
FULL_CROWD = 4  # messages in a tick
PEER_SCALE = 2  # the vector to peers is stretched so much, then cut to length 1

# A table's situations, by floor, obstacle, light and crowd, the last changing fastest.
OBSTACLES = ("clear", "ahead", "behind")
LIGHTS = ("dark", "dim", "medium", "bright")
CROWDS = ("0", "1", "2+")
SITUATIONS = len(FLOORS) * len(OBSTACLES) * len(LIGHTS) * len(CROWDS)
NEAR = 0.2  # the length of the obstacle vector, clear of the noise
LIGHT_LEVELS = (0.2, 0.5, 0.7)

USUAL_RWM = 10  # exploration's longest turn, unless a table gives its own
# The behaviours to choose among, in the order of their codes.
REPERTOIRE = (
    State(EXPLORATION, (USUAL_RWM,)),
    State(STOP),
    State(PHOTOTAXIS),
    State(ANTI_PHOTOTAXIS),
    State(ATTRACTION, (5,)),
    State(REPULSION, (3,)),
)
HIDDEN = 16  # units in a network

"""The e-puck and its clock. Lengths are metres."""

ROBOT_RADIUS = 0.035
TICKS_PER_SECOND = 10

"""The e-puck, its clock and AutoMoDe's reference model 1.2, as ARGoS has them. Lengths are metres."""

TICKS_PER_SECOND = 10
TICK = 1 / TICKS_PER_SECOND

ROBOT_RADIUS, ROBOT_HEIGHT = 0.035, 0.076
AXLE = 0.053  # between the wheels
TOP_SPEED = 0.12  # m/s
ACCELERATION = 1.5 / 0.4  # a drive force of 1.5 N on 0.4 kg

# Where the light sensors point, and where the proximity sensors say that they do.
SENSOR_DEGREES = (17, 50, 90, 150, -150, -90, -50, -17)
RAY_START, RAY_LENGTH, RAY_HEIGHT = 0.036, 0.05, 0.032  # of the proximity rays; the start is measured from the centre
LIGHT_THRESHOLD = 0.2  # a robot is in the dark unless a reading is above this

GROUND_AHEAD, GROUND_APART = 0.03, 0.009  # the three points at which it reads the floor
# The floor counts as black or white if more than GROUND_VOTES of the readings of the last GROUND_TICKS say so.
BLACK_BELOW, WHITE_ABOVE, GROUND_TICKS, GROUND_VOTES = 0.03, 0.85, 5, 10

MESSAGE_HEIGHT = 0.052
MESSAGE_TICKS = 11  # for which a message is remembered
ON_BOARD_MESSAGES = 5  # the most that reach a real e-puck in a tick, as its program reads one every 20 ms

"""The constants of the extended modules, which the stages and the exported Lua share. Speeds are shares of the top."""

# The nearest peer is taken to recede this fast, in metres a tick, until a message says otherwise. Most messages are
# lost, so a faster rate forgets peers that are still there, and a slower one overshoots the gaps between them.
RECEDING = 0.005
UNHEARD = 10.0  # metres to the nearest peer before any message
LIGHT_SMOOTHING = 0.3  # a new reading's share of the brightness: it cuts the noise by over half, and lags 2 ticks
# The degrees that lie nearest to each sensor, which weigh its reading in the light's bearing.
LIGHT_ARCS = (33.5, 36.5, 50, 60, 60, 50, 36.5, 33.5)
OBSTACLE = 0.15  # a proximity reading of something about 3.5 cm away, and three times what standard noise gives
TICK_MARGIN = 0.05  # a time counts as reached this much early, so that rounding cannot put a switch off by a tick

# Following an edge. All but the first were fitted to three drawings, painted as white seats on a black line.
PAINT_MARGIN = 0.25  # a reading this near to black or white is that colour: halfway to grey, so noise cannot mislead
ARC = 0.4  # the inner wheel off the paint: a circle of 6 cm radius, which rounds the end of a narrow line
HUG = 0.85  # the inner wheel beside an obstacle, so as to stay by it
BLOCKED, BLOCKED_ASLANT = 0.27, 0.54  # proximity readings at which it turns away, in time not to touch and go blind
ABREAST = 0.43  # a proximity reading on the left at which it stops turning in
TOUCHING = 0.13  # metres: with a peer this near, an obstacle is taken for a robot
SEARCH_TICKS = 35  # off the edge before it gives up: most of a circle
SPIN_TICKS = 14  # on the paint before it gives up: a full turn
# Once it has given up, it turns from a wall for 4 to 6 ticks. After less it would keep to the wall.
SEARCH_TURN, LEAST_TURN = 4, 3

# Moving in file, along a wall or round a light. These spaced 20 robots round a lamp, and 24 along a wall, most evenly.
PACE, SLOWEST_PACE, SPACING_GAIN = 0.8, 0.15, 15.0

# Circling a light.
RADIAL_GAIN = 12.0  # at 8% off its brightness, it heads 45° inwards or outwards
STEEPEST_APPROACH = 3.0  # far from its circle, it heads for it at this slope
AVOIDANCE = 5.0  # as in phototaxis

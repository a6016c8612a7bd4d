"""The constants of the extended modules, which the stages and the exported Lua share. Speeds are shares of the top."""

# The nearest peer is taken to recede this fast, in metres a tick, until a message says otherwise. Most messages are
# lost, so a faster rate forgets peers that are still there, and a slower one overshoots the gaps between them.
RECEDING = 0.005
UNHEARD = 10.0  # metres to the nearest peer before any message
LIGHT_SMOOTHING = 0.3  # a new reading's share of the brightness: it cuts the noise by over half, and lags 2 ticks
OBSTACLE = 0.15  # a proximity reading of something about 3.5 cm away, and three times what standard noise gives

# Following an edge.
PAINT_MARGIN = 0.25  # a reading this near to black or white is that colour: halfway to grey, so noise cannot mislead
ARC = 0.3  # the inner wheel off the paint: a circle of 5 cm radius, which rounds the end of a narrow band
VEER = 0.65  # the inner wheel with one of the three readings on the paint
TIGHTENING = 0.5  # what the inner wheel loses in each tick with all three on it
BLOCKED = 0.25  # a proximity reading ahead at which it turns away, in time not to touch and so go blind
SEARCH_TICKS = 50  # off the edge before it gives up: enough for a full circle, or to pass round a robot
SPIN_TICKS = 16  # on the paint before it gives up: a full turn
SEARCH_TURN = 10  # exploration's `rwm` once it has given up: up to two thirds of a turn

# Circling a light.
RADIAL_GAIN = 12.0  # at 8% off its brightness, it heads 45° inwards or outwards
STEEPEST_APPROACH = 3.0  # far from its circle, it heads for it at this slope
AVOIDANCE = 5.0  # as in phototaxis

---------------------------------------------------------------------------------------------------- Geometry
-- Vectors are pairs x, y in the robot's own frame: x is ahead, and y is to the left.

local cos, sin, sqrt = math.cos, math.sin, math.sqrt

-- The directions of a ring of sensors, from their angles in degrees.
local function ring(degrees)
  local directions = {}
  for k, angle in ipairs(degrees) do
    directions[k] = { x = cos(math.rad(angle)), y = sin(math.rad(angle)) }
  end
  return directions
end

-- Where the e-puck says that its proximity and light sensors point.
local SENSORS = ring { {% for angle in model.SENSOR_DEGREES %}{{ angle % 360 }}{{ ", " if not loop.last }}{% endfor %} }

-- The vector sum of eight readings, and the largest of them.
local function vector_sum(readings, directions)
  local x, y, largest = 0, 0, 0
  for k = 1, 8 do
    local value, direction = readings[k], directions[k]
    x, y = x + value * direction.x, y + value * direction.y
    if value > largest then largest = value end
  end
  return x, y, largest
end

---------------------------------------------------------------------------------------------------- The robot
-- The controller was designed for the e-puck of the argos3-epuck plugin. The one that comes with ARGoS has other
-- proximity rays, light sensors and ranges, so this part works out what the plugin's would have read in its place.
-- It needs exact readings for that: the experiment file sets no noise on those sensors, and the noise is added here.

local NOISE = { proximity = {{ noise.proximity | number }}, light = {{ noise.light | number }}, message_loss = {{ noise.message_loss | number }} }
local MESSAGE_RANGE = {{ (100 * noise.message_range) | number }} -- centimetres, centre to centre

local epuck = {}

local function add_noise(readings, level)
  local uniform = robot.random.uniform
  for k = 1, 8 do
    local value = readings[k] + level * (2 * uniform() - 1)
    readings[k] = value < 0 and 0 or value > 1 and 1 or value
  end
  return readings
end

function epuck.start() end

function epuck.ground() return robot.ground[3], robot.ground[2], robot.ground[1] end

-- This tick's messages. Each has a `bearing` in radians and a `range` in centimetres, from body to body.
function epuck.messages()
  local messages = {}
  for _, message in ipairs(robot.range_and_bearing) do
    if message.range < MESSAGE_RANGE and robot.random.uniform() >= NOISE.message_loss then
      messages[#messages + 1] = { range = message.range - {{ (200 * model.ROBOT_RADIUS) | number }}, bearing = message.horizontal_bearing }
    end
  end
  return messages
end

{% include "lua/stock-proximity.lua" %}

{% include "lua/stock-light.lua" %}

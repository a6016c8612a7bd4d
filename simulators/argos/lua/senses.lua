---------------------------------------------------------------------------------------------------- Senses
-- What a robot makes of its readings: AutoMoDe's reference model 1.2.

local TOP_SPEED = {{ (100 * model.TOP_SPEED) | number }}     -- centimetres a second
local GROUND_TICKS = {{ model.GROUND_TICKS }}   -- how long the floor's readings are remembered
local MESSAGE_TICKS = {{ model.MESSAGE_TICKS }} -- and how long messages are

local senses = {}
local blacks, whites, peers_x, peers_y, heard -- what is remembered, with one entry for each recent tick

local function total(list)
  local sum = 0
  for i = 1, #list do sum = sum + list[i] end
  return sum
end

local function count(a, b, c) return (a and 1 or 0) + (b and 1 or 0) + (c and 1 or 0) end

function senses.forget()
  blacks, whites, peers_x, peers_y, heard = {}, {}, {}, {}, 0
end

-- Take in this tick's floor and messages, in place of the oldest. Ticks count from 0. Returns the messages.
function senses.remember(tick)
  local left, centre, right = epuck.ground()
  local slot = tick % GROUND_TICKS + 1
  blacks[slot] = count(left < {{ model.BLACK_BELOW }}, centre < {{ model.BLACK_BELOW }}, right < {{ model.BLACK_BELOW }})
  whites[slot] = count(left > {{ model.WHITE_ABOVE }}, centre > {{ model.WHITE_ABOVE }}, right > {{ model.WHITE_ABOVE }})

  local messages, x, y = epuck.messages(), 0, 0
  heard = #messages
  for i = 1, heard do
    local bearing, weight = messages[i].bearing, 1 / (1 + messages[i].range)
    x, y = x + weight * cos(bearing), y + weight * sin(bearing)
  end
  slot = tick % MESSAGE_TICKS + 1
  peers_x[slot], peers_y[slot] = x, y
  return messages
end

-- Points at obstacles, and is at most 1 long.
function senses.proximity()
  local x, y = vector_sum(epuck.proximity(), SENSORS)
  local length = sqrt(x * x + y * y)
  if length > 1 then return x / length, y / length end
  return x, y
end

-- A unit vector towards the light, or zero in the dark, and the brightest reading.
function senses.light()
  local x, y, brightest = vector_sum(epuck.light(), SENSORS)
  local length = sqrt(x * x + y * y)
  if brightest <= {{ model.LIGHT_THRESHOLD }} or length == 0 then return 0, 0, brightest end
  return x / length, y / length, brightest
end

-- "black" or "white" if more than 10 of the last 15 readings say so, else "grey".
function senses.ground()
  return total(blacks) > {{ model.GROUND_VOTES }} and "black" or total(whites) > {{ model.GROUND_VOTES }} and "white" or "grey"
end

-- How many robots were heard in this tick.
function senses.neighbours() return heard end

-- Points at the robots heard lately. Near ones weigh more.
function senses.peers() return total(peers_x), total(peers_y) end

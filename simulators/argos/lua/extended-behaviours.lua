local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

{% include "lua/extended-senses.lua" %}

-- Slow down with robots ahead, and speed up with robots behind, so that a file of them spaces itself out.
local function in_file(left, right)
  local pace = clamp({{ tuning.PACE }} - {{ tuning.SPACING_GAIN }} * senses.peers(), {{ tuning.SLOWEST_PACE }}, 1)
  return pace * left, pace * right
end

-- Explore, but turn only at what is surely an obstacle, and well away from it.
local function cruise(memory, rays)
  local was_turning = memory.ticks
  local left, right = behaviours["exploration"]({ rwm = {{ tuning.SEARCH_TURN }} }, memory)
  if memory.ticks and not was_turning then
    local is_real = math.max(rays[1], rays[2], rays[7], rays[8]) > {{ tuning.OBSTACLE }}
    memory.ticks = is_real and math.max(memory.ticks, 1) + {{ tuning.LEAST_TURN }} or nil
  end
  return left, right
end

-- How many of the three floor readings are of a shade.
local function painted_readings(shade)
  local painted = 0
  for _, reading in ipairs { epuck.ground() } do
    if math.abs(reading - shade) < {{ tuning.PAINT_MARGIN }} then painted = painted + 1 end
  end
  return painted
end

-- Keep the paint of a shade, and any obstacle, on the left. With no shade, follow walls.
-- `memory.streak` counts the ticks wholly on the paint or, if negative, those off the edge.
local function follow_edge(memory, shade)
  local rays, painted, streak = epuck.proximity(), shade and painted_readings(shade) or 0, memory.streak or 0
  local blocked = math.max(rays[1], rays[8]) > {{ tuning.BLOCKED }} or rays[2] > {{ tuning.BLOCKED_ASLANT }}
  local beside = rays[2] > {{ tuning.OBSTACLE }} or rays[3] > {{ tuning.ABREAST }}
  local on_edge = painted > 0 or (blocked or beside) and (not shade or nearest < {{ (100 * tuning.TOUCHING) | number }})
  streak = painted == 3 and math.max(streak, 0) + 1 or on_edge and 0 or math.min(streak, 0) - 1
  memory.streak = streak
  if streak < -{{ tuning.SEARCH_TICKS }} or streak > {{ tuning.SPIN_TICKS }} then return cruise(memory, rays) end
  memory.ticks = nil
  local left = TOP_SPEED * (blocked and 1 or beside and {{ tuning.HUG }} or painted > 1 and 1 or {{ tuning.ARC }})
  local right = TOP_SPEED * (blocked and -1 or clamp(1 - streak, -1, 1))
  if shade then return left, right end
  return in_file(left, right)
end

behaviours["black edge"] = function(_, memory) return follow_edge(memory, 0) end

behaviours["white edge"] = function(_, memory) return follow_edge(memory, 1) end

behaviours["wall following"] = function(_, memory) return follow_edge(memory) end

-- Keep the light on the left, at the brightness `b`.
behaviours["circling"] = function(state)
  local x, y = senses.light()
  local inwards = clamp((1 - brightness / state.b) * {{ tuning.RADIAL_GAIN }}, -{{ tuning.STEEPEST_APPROACH }}, {{ tuning.STEEPEST_APPROACH }})
  return in_file(follow(y + inwards * x, inwards * y - x, {{ tuning.AVOIDANCE }}))
end

behaviours["pushing"] = function() return TOP_SPEED, TOP_SPEED end

behaviours["turning"] = function() return TOP_SPEED, -TOP_SPEED end

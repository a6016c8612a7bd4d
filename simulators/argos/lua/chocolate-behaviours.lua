-- Steer along a vector, and away from obstacles.
local function follow(x, y, avoidance)
  local obstacle_x, obstacle_y = senses.proximity()
  x, y = x - avoidance * obstacle_x, y - avoidance * obstacle_y
  local length = sqrt(x * x + y * y)
  if length < 0.1 then return TOP_SPEED, TOP_SPEED end
  if y > 0 then return TOP_SPEED * x / length, TOP_SPEED end
  return TOP_SPEED, TOP_SPEED * x / length
end

-- Go straight. At an obstacle, spin for a random number of ticks below `rwm`, and for at least one.
behaviours["exploration"] = function(state, memory)
  if memory.ticks then
    memory.ticks = memory.ticks > 1 and memory.ticks - 1 or nil
    return -memory.spin, memory.spin
  end
  local x, y = senses.proximity()
  if x >= 0 and sqrt(x * x + y * y) >= 0.1 then
    memory.ticks = math.floor(robot.random.uniform() * math.floor(state.rwm))
    memory.spin = y < 0 and TOP_SPEED or -TOP_SPEED
  end
  return TOP_SPEED, TOP_SPEED
end

behaviours["stop"] = function() return 0, 0 end

behaviours["phototaxis"] = function()
  local x, y = senses.light()
  return follow(x, y, 5)
end

behaviours["anti-phototaxis"] = function()
  local x, y = senses.light()
  return follow(-x, -y, 5)
end

-- As in AutoMoDe, only the whole part of `att` and `rep` counts, and `rep` is squared.
behaviours["attraction"] = function(state)
  local gain, x, y = math.floor(state.att), senses.peers()
  return follow(gain * x, gain * y, 6)
end

behaviours["repulsion"] = function(state)
  local gain, x, y = math.floor(state.rep) ^ 2, senses.peers()
  return follow(-gain * x, -gain * y, 5)
end

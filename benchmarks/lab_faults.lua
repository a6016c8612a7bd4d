-- Appended to an exported controller, after a table FAULTS, to make the robots of a stand-in lab.
-- It logs "TRACK <tick> <robot> <x> <y>" at every tick if FAULTS.tracked is true.

local own_init, own_step = init, step
local own_proximity, own_light = epuck.proximity, epuck.light
local me, ticks, stalled, paused, waiting

local function track()
  local position = robot.positioning.position
  if FAULTS.tracked then print(("TRACK %d %d %.5f %.5f"):format(ticks, me.number, position.x, position.y)) end
end

function epuck.proximity()
  local readings = own_proximity()
  if me.dead_sensor > 0 then readings[me.dead_sensor] = 0 end
  return readings
end

function epuck.light()
  local readings = own_light()
  for k = 1, 8 do readings[k] = math.min(1, readings[k] * me.light_gains[k]) end
  return readings
end

function init()
  me, ticks, stalled, paused, waiting = FAULTS.robots[tonumber(robot.id:match("%d+")) + 1], 0, false, 0, { 0, 0 }
  own_init()
end

function step()
  track()
  local set_velocity, wanted = robot.wheels.set_velocity, nil
  robot.wheels.set_velocity = function(left, right) wanted = { left, right } end
  own_step()
  robot.wheels.set_velocity = set_velocity

  local applied = {} -- sluggish motors keep a share of their last speed
  for k = 1, 2 do applied[k] = FAULTS.sluggishness * waiting[k] + (1 - FAULTS.sluggishness) * wanted[k] end
  waiting = applied
  stalled = stalled or robot.random.uniform() < FAULTS.stall_rate / 10
  if paused > 0 then paused = paused - 1
  elseif robot.random.uniform() < FAULTS.pause_rate / 10 then paused = FAULTS.pause_ticks end
  local running = (stalled or paused > 0) and 0 or 1
  set_velocity(running * applied[1] * me.left, running * applied[2] * me.right)
  ticks = ticks + 1
end

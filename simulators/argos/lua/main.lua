---------------------------------------------------------------------------------------------------- What ARGoS calls

local tick = 0

local function report(label)
  if not robot.positioning then return end -- a physical robot does not know where it is
  local position = robot.positioning.position
  print(("%s %s %.6f %.6f"):format(label, robot.id, position.x, position.y))
end

-- Left alone, ARGoS would stop the one robot, perhaps without a word, and go on to exit with status 0.
local function fail(problem)
  local message = ("ERROR in the controller of %s at tick %d: %s"):format(robot.id, tick, tostring(problem))
  io.stderr:write(debug.traceback(message, 2), "\n")
  if not (robot.params and robot.params.viewer) then os.exit(1) end
  logerr(message) -- the viewer stays open, and shows it
  robot.wheels.set_velocity(0, 0)
  return message
end

local function loudly(action)
  return function()
    local worked, message = xpcall(action, fail)
    if not worked then error(message, 0) end
  end
end

init = loudly(function()
  tick = 0
  epuck.start()
  traits.start()
  senses.forget()
  policy.start()
end)

reset = init

step = loudly(function()
  senses.remember(tick)
  local left, right = policy.decide()
  assert(left - left == 0 and right - right == 0, "a wheel speed is not a finite number")
  robot.wheels.set_velocity(traits.wheels(left, right))
  tick = tick + 1
  for i = 1, #REPORT_AT do
    if tick == math.floor(REPORT_AT[i] * {{ model.TICKS_PER_SECOND }} + 0.5) then report("AT " .. REPORT_AT[i]) end
  end
end)

destroy = loudly(function()
  -- While it looks for free places to start from, ARGoS makes and destroys robots that never run.
  if tick > 0 then report("FINAL") end
end)

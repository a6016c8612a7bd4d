-- The controller that democho exported for the mission "spot".
-- Every robot runs its own copy, ten times a second. It works on Lua 5.2 and 5.3.
-- This file is for ARGoS. Physical e-pucks do not run Lua.

-- The state machine. A robot starts in state 0, does the state's behaviour, and leaves by one of its transitions.
--   Behaviours: exploration, stop, phototaxis, anti-phototaxis, attraction, repulsion
--   Conditions: black floor, grey floor, white floor,
--               neighbour count, inverted neighbour count, fixed probability
local MACHINE = {
  [0] = { behaviour = "stop", transitions = {
    { to = 1, condition = "black floor", p = 0.72 },
    { to = 2, condition = "grey floor", p = 0.68 },
  } },
  [1] = { behaviour = "attraction", att = 5, transitions = {
    { to = 0, condition = "white floor", p = 0.1 },
    { to = 0, condition = "fixed probability", p = 0.02 },
    { to = 3, condition = "fixed probability", p = 0.53 },
    { to = 2, condition = "fixed probability", p = 0.95 },
  } },
  [2] = { behaviour = "phototaxis", transitions = {
    { to = 0, condition = "white floor", p = 0.1 },
    { to = 0, condition = "fixed probability", p = 0.02 },
    { to = 1, condition = "fixed probability", p = 0.4 },
  } },
  [3] = { behaviour = "repulsion", rep = 4, transitions = {
    { to = 0, condition = "white floor", p = 0.1 },
    { to = 1, condition = "white floor", p = 0.27 },
    { to = 2, condition = "fixed probability", p = 0.95 },
  } },
}


-- Seconds at which each robot logs "AT <seconds> <id> <x> <y>". At the end it logs "FINAL <id> <x> <y>".
local REPORT_AT = {}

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
local SENSORS = ring { 17, 50, 90, 150, 210, 270, 310, 343 }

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

---------------------------------------------------------------------------------------------------- The robot
-- Raw readings from the e-puck of the argos3-epuck plugin.

local epuck = {}

local function values(sensors)
  local readings = {}
  for k = 1, 8 do readings[k] = sensors[k].value end
  return readings
end

-- In v48 another ARGoS library has a function of the same name as `set_data`, and whichever loads first is used.
-- Asking the plugin's library for its own works in either order. v59 renamed it, and has no such clash.
local function own_set_data()
  local library = "libargos3plugin_simulator_epuck.so"
  return package.loadlib(library, "_ZN5argos18LuaEpuckRABSetDataEP9lua_State") -- v59
    or package.loadlib(library, "_ZN5argos13LuaRABSetDataEP9lua_State")        -- v48
end

-- The plugin's robot is silent until it is given something to send.
function epuck.start()
  local radio = robot.range_and_bearing
  local set_data = radio._instance and own_set_data() or radio.set_data
  set_data({ 1, 0, 0, 0 })
end

function epuck.proximity() return values(robot.proximity) end

function epuck.light() return values(robot.light) end

function epuck.ground() return robot.ground.left, robot.ground.center, robot.ground.right end

-- This tick's messages. Each has a `bearing` in radians and a `range` in centimetres, from body to body.
function epuck.messages() return robot.range_and_bearing end

---------------------------------------------------------------------------------------------------- Senses
-- What a robot makes of its readings: AutoMoDe's reference model 1.2.

local TOP_SPEED = 12     -- centimetres a second
local GROUND_TICKS = 5   -- how long the floor's readings are remembered
local MESSAGE_TICKS = 11 -- and how long messages are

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

-- Take in this tick's floor and messages, in place of the oldest. Ticks count from 0.
function senses.remember(tick)
  local left, centre, right = epuck.ground()
  local slot = tick % GROUND_TICKS + 1
  blacks[slot] = count(left < 0.03, centre < 0.03, right < 0.03)
  whites[slot] = count(left > 0.85, centre > 0.85, right > 0.85)

  local messages, x, y = epuck.messages(), 0, 0
  heard = #messages
  for i = 1, heard do
    local bearing, weight = messages[i].bearing, 1 / (1 + messages[i].range)
    x, y = x + weight * cos(bearing), y + weight * sin(bearing)
  end
  slot = tick % MESSAGE_TICKS + 1
  peers_x[slot], peers_y[slot] = x, y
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
  if brightest <= 0.2 or length == 0 then return 0, 0, brightest end
  return x / length, y / length, brightest
end

-- "black" or "white" if more than 10 of the last 15 readings say so, else "grey".
function senses.ground()
  return total(blacks) > 10 and "black" or total(whites) > 10 and "white" or "grey"
end

-- How many robots were heard in this tick.
function senses.neighbours() return heard end

-- Points at the robots heard lately. Near ones weigh more.
function senses.peers() return total(peers_x), total(peers_y) end

---------------------------------------------------------------------------------------------------- Behaviours
-- Each takes its state, and a table that is empty when the state is entered. It returns the two wheel speeds.

local behaviours = {}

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

---------------------------------------------------------------------------------------------------- Conditions
-- Each takes its transition, and returns the probability that it fires in this tick.

local conditions = {}

for _, colour in ipairs { "black", "grey", "white" } do
  conditions[colour .. " floor"] = function(transition) return senses.ground() == colour and transition.p or 0 end
end

-- `p` is the count at which the chance is a half, and `w` is how steeply the chance rises.
conditions["neighbour count"] = function(transition)
  return 1 / (1 + math.exp(transition.w * (math.floor(transition.p) - senses.neighbours())))
end

conditions["inverted neighbour count"] = function(transition) return 1 - conditions["neighbour count"](transition) end

conditions["fixed probability"] = function(transition) return transition.p end

---------------------------------------------------------------------------------------------------- The policy

local policy = {}
local current, memory, just_entered

local function enter(number)
  current, memory, just_entered = MACHINE[number], {}, true
end

-- AutoMoDe tries the transitions in a random order and takes the first that fires.
-- That is the same as picking evenly among all that fire.
local function try(transitions)
  local fired, chosen = 0, nil
  for i = 1, #transitions do
    local chance = conditions[transitions[i].condition](transitions[i])
    if chance > 0 and robot.random.uniform() < chance then
      fired = fired + 1
      if fired == 1 or robot.random.uniform() * fired < 1 then chosen = transitions[i] end
    end
  end
  if chosen then enter(chosen.to) end
end

local PARAMETERS = {
  ["exploration"] = { "rwm" },
  ["attraction"] = { "att" },
  ["repulsion"] = { "rep" },
  ["black floor"] = { "p" },
  ["grey floor"] = { "p" },
  ["white floor"] = { "p" },
  ["neighbour count"] = { "p", "w" },
  ["inverted neighbour count"] = { "p", "w" },
  ["fixed probability"] = { "p" },
}

local function check_module(place, entry, kind, known)
  assert(known[entry[kind]], ("%s: there is no %s called '%s'"):format(place, kind, tostring(entry[kind])))
  for _, name in ipairs(PARAMETERS[entry[kind]] or {}) do
    assert(type(entry[name]) == "number", ("%s: '%s' needs a number for %s"):format(place, entry[kind], name))
  end
end

-- Find a slip in MACHINE now, and not when some robot first meets it.
local function check_machine()
  assert(MACHINE[0], "MACHINE has no state 0")
  for number, state in pairs(MACHINE) do
    local place = "MACHINE, state " .. number
    check_module(place, state, "behaviour", behaviours)
    state.transitions = state.transitions or {}
    for _, transition in ipairs(state.transitions) do
      check_module(place, transition, "condition", conditions)
      assert(MACHINE[transition.to], ("%s: there is no state %s to go to"):format(place, tostring(transition.to)))
    end
  end
end

function policy.start()
  check_machine()
  enter(0)
end

-- The two wheel speeds for this tick. No transition is tried in the first tick in a state.
function policy.decide()
  local left, right = behaviours[current.behaviour](current, memory)
  if just_entered then just_entered = false else try(current.transitions) end
  return left, right
end

---------------------------------------------------------------------------------------------------- What ARGoS calls

local tick = 0

local function report(label)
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
  senses.forget()
  policy.start()
end)

reset = init

step = loudly(function()
  senses.remember(tick)
  local left, right = policy.decide()
  assert(left - left == 0 and right - right == 0, "a wheel speed is not a finite number")
  robot.wheels.set_velocity(left, right)
  tick = tick + 1
  for i = 1, #REPORT_AT do
    if tick == math.floor(REPORT_AT[i] * 10 + 0.5) then report("AT " .. REPORT_AT[i]) end
  end
end)

destroy = loudly(function()
  -- While it looks for free places to start from, ARGoS makes and destroys robots that never run.
  if tick > 0 then report("FINAL") end
end)

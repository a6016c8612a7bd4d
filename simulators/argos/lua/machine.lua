{% include "lua/behaviours.lua" %}
---------------------------------------------------------------------------------------------------- Conditions
-- Each takes its transition and the ticks spent in the state, and returns the probability that it fires in this tick.

local conditions = {}

{% for file in module_set.conditions_lua %}
{% include file %}

{% endfor %}
---------------------------------------------------------------------------------------------------- The policy

local policy = {}
local current, memory, order, ticks_in_state

local function enter(number)
  current, memory, order, ticks_in_state = MACHINE[number], {}, {}, 0
end

-- AutoMoDe tries the transitions in a random order and takes the first that fires.
-- That is the same as giving each that fires a random rank, and taking the lowest.
local function try(transitions)
  local ranks, lowest, chosen = traits.shuffle(order, #transitions), math.huge, nil
  for i = 1, #transitions do
    local chance = conditions[transitions[i].condition](transitions[i], ticks_in_state)
    if chance == true then return enter(transitions[i].to) end
    if chance and chance > 0 and robot.random.uniform() < chance then
      local rank = ranks and ranks[i] or robot.random.uniform()
      if rank < lowest then lowest, chosen = rank, transitions[i] end
    end
  end
  if chosen then enter(chosen.to) end
end

local PARAMETERS = {
{% for module in module_set.modules if module.parameters %}
  [{{ module.name | lua }}] = { {{ module.parameters | map(attribute="name") | map("lua") | join(", ") }} },
{% endfor %}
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
  ticks_in_state = ticks_in_state + 1
  if ticks_in_state > 1 then try(current.transitions) end
  return left, right
end

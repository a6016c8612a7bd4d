{% include "lua/behaviours.lua" %}
{% include "lua/percepts.lua" %}

---------------------------------------------------------------------------------------------------- The policy

local policy = {}
local current, memory, ticks

local function look_up()
  local x, y, _, _, brightness, black, white = perceive()
  local floor = black > 0.5 and "black" or white > 0.5 and "white" or "grey"
  local obstacle = sqrt(x * x + y * y) < {{ percepts.NEAR }} and "clear" or x < 0 and "behind" or "ahead"
  local light = {{ percepts.LIGHTS[0] | lua }}
{% for level in percepts.LIGHT_LEVELS %}
  if brightness > {{ level }} then light = {{ percepts.LIGHTS[loop.index] | lua }} end
{% endfor %}
  local choices = TABLE[floor .. ", " .. obstacle .. ", " .. light]
  return choices[math.min(senses.neighbours() + 1, #choices)]
end

function policy.start()
  for situation, choices in pairs(TABLE) do
    for _, name in ipairs(choices) do
      assert(behaviours[name], ("TABLE, %s: there is no behaviour called '%s'"):format(situation, tostring(name)))
    end
  end
  current, memory, ticks = "exploration", {}, 0
end

-- The two wheel speeds for this tick. As after a transition, a new behaviour acts from the next.
function policy.decide()
  local left, right = behaviours[current](SETTINGS, memory)
  if ticks % PERIOD == 0 then
    local chosen = look_up()
    if chosen ~= current then current, memory = chosen, {} end
  end
  ticks = ticks + 1
  return left, right
end

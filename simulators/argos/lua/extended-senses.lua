-- The extended modules remember more than Chocolate's: the time, the nearest robot and the brightness.
local ticks_in_run, nearest, brightness, needs_brightness
local forget, remember = senses.forget, senses.remember
local LIGHT_ARCS = { {{ tuning.LIGHT_ARCS | join(", ") }} } -- the degrees that lie nearest to each sensor

-- What a sensor would read if it faced the light, by least squares. So it hardly depends on the heading.
local function facing_reading()
  local readings, weighted = epuck.light(), {}
  for k = 1, 8 do weighted[k] = readings[k] * LIGHT_ARCS[k] end
  local x, y = vector_sum(weighted, SENSORS)
  local length, sum, squares = sqrt(x * x + y * y), 0, 0
  if length == 0 then return 0 end
  for k = 1, 8 do
    local cosine = clamp((x * SENSORS[k].x + y * SENSORS[k].y) / length, 0, 1)
    local share = 1 - math.acos(cosine) / (math.pi / 2)
    sum, squares = sum + share * readings[k], squares + share * share
  end
  return sum / squares
end

-- Reading the light in every tick is slow, so only a machine that has a `b` does it.
local function has_brightness()
  for _, state in pairs(MACHINE) do
    if state.b then return true end
    for _, transition in ipairs(state.transitions or {}) do
      if transition.b then return true end
    end
  end
end

function senses.forget()
  forget()
  needs_brightness = has_brightness()
  ticks_in_run, nearest, brightness = 0, math.huge, 0
end

-- `nearest` is in centimetres between centres. Most messages are lost, so it grows only slowly while none comes.
function senses.remember(tick)
  local messages = remember(tick)
  ticks_in_run, nearest = tick + 1, nearest + {{ (100 * tuning.RECEDING) | number }}
  for i = 1, #messages do nearest = math.min(nearest, messages[i].range + {{ (200 * model.ROBOT_RADIUS) | number }}) end
  if needs_brightness then brightness = brightness + (facing_reading() - brightness) * {{ tuning.LIGHT_SMOOTHING }} end
end

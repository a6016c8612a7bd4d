---------------------------------------------------------------------------------------------------- Simulated faults
-- An experiment can make ARGoS's robots more like real ones, with <params simulated_top_speed="0.1" .../> and so on.
-- Without those parameters, as on a real robot, this part changes nothing.

local traits = {}

do
  local all_messages = epuck.messages
  local gains, stall_chance, pause_chance, pause_ticks, still, cap, sequence

  local function given(name)
    local text = robot.params and robot.params["simulated_" .. name]
    return text and assert(tonumber(text), ("simulated_%s is not a number"):format(name))
  end

  local function in_a_tick(rate) return rate and 1 - math.exp(-rate / {{ 60 * model.TICKS_PER_SECOND }}) end

  local function happens(chance) return chance and robot.random.uniform() < chance end

  -- Close to normal, and within three standard deviations.
  local function factor(deviation)
    local uniform = robot.random.uniform
    return deviation and 1 + deviation * (2 * (uniform() + uniform() + uniform()) - 3) or 1
  end

  -- From 1 to `most`, by Park and Miller's generator. It is the same sequence in every robot.
  local function shared_number(most)
    sequence = sequence * 48271 % 2147483647
    return math.floor(sequence / 2147483647 * most) + 1
  end

  function traits.start()
    local pace, bias = (given("top_speed") or {{ model.TOP_SPEED }}) / {{ model.TOP_SPEED }}, given("wheel_bias")
    gains, still, cap = { pace * factor(bias), pace * factor(bias) }, 0, given("message_cap")
    stall_chance, pause_chance = in_a_tick(given("stall_rate")), in_a_tick(given("pause_rate"))
    pause_ticks = pause_chance and math.floor(given("pause_seconds") * {{ model.TICKS_PER_SECOND }} + 0.5)
    sequence = given("order_seed")
    if sequence then
      sequence = sequence % 2147483646 + 1
      for _ = 1, 3 do shared_number(1) end -- small seeds begin with small numbers
    end
  end

  -- What the motors make of the two speeds. Call it once in each tick.
  function traits.wheels(left, right)
    still = math.max(still - 1, 0)
    if still == 0 and happens(pause_chance) then still = pause_ticks end
    if happens(stall_chance) then still = math.huge end
    if still > 0 then return 0, 0 end
    return left * gains[1], right * gains[2]
  end

  -- Shuffles `order`, the numbers 1 to `count`, once more, and returns it. It gives nothing if no order is shared.
  function traits.shuffle(order, count)
    if not sequence then return end
    for i = 1, count do
      local other = i > 1 and shared_number(i) or 1
      order[i] = order[i] or i
      order[i], order[other] = order[other], order[i]
    end
    return order
  end

  function epuck.messages()
    local messages = all_messages()
    if not cap or #messages <= cap then return messages end
    local kept = {}
    for i = 1, #messages do
      if robot.random.uniform() * (#messages - i + 1) < cap - #kept then kept[#kept + 1] = messages[i] end
    end
    return kept
  end
end

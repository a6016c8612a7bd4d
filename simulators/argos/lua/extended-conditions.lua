-- These return true or false. The first that is true is taken, before any of those above.
conditions["near neighbour"] = function(transition) return nearest < transition.d end

conditions["no near neighbour"] = function(transition) return nearest > transition.d end

-- The margin keeps rounding from putting a switch off by a tick.
local function have_passed(seconds, ticks) return ticks > seconds * {{ model.TICKS_PER_SECOND }} - {{ tuning.TICK_MARGIN }} end

conditions["time in state"] = function(transition, ticks_in_state) return have_passed(transition.t, ticks_in_state) end

conditions["time in run"] = function(transition) return have_passed(transition.at, ticks_in_run) end

conditions["brighter"] = function(transition) return brightness > transition.b end

conditions["darker"] = function(transition) return brightness < transition.b end

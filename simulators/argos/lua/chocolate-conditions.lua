for _, colour in ipairs { "black", "grey", "white" } do
  conditions[colour .. " floor"] = function(transition) return senses.ground() == colour and transition.p or 0 end
end

-- `p` is the count at which the chance is a half, and `w` is how steeply the chance rises.
conditions["neighbour count"] = function(transition)
  return 1 / (1 + math.exp(transition.w * (math.floor(transition.p) - senses.neighbours())))
end

conditions["inverted neighbour count"] = function(transition) return 1 - conditions["neighbour count"](transition) end

conditions["fixed probability"] = function(transition) return transition.p end

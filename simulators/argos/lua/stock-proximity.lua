-- Proximity. Find the robots nearby from their messages and the walls from this robot's rays, then cast the plugin's
-- rays at them. Those point elsewhere than they say, and do not see a body that they start in. Lengths are metres.

local RADIUS, RAY_START, RAY_LENGTH = {{ model.ROBOT_RADIUS }}, {{ model.RAY_START }}, {{ model.RAY_LENGTH }}
local RAYS = ring { 11.25, 56.25, 101.25, 146.25, 191.25, 236.25, 281.25, 326.25 }
local RAY_AFTER = { 8, 2, 3, 3, 4, 5, 6, 7 } -- for each, the last of SENSORS before it, counter-clockwise

local function reading_at(gap) return math.min(1, math.max(0, (298.701 * gap - 36.8961) * gap + 1.08212)) end

local function gap_at(reading)
  if reading >= 1 then return 0.001 end -- the middle of the gaps that read 1
  return (36.8961 - sqrt(36.8961 ^ 2 - 4 * 298.701 * (1.08212 - reading))) / (2 * 298.701)
end

-- The centres of the robots whose bodies come within a reach of this one's centre.
local function robots_within(reach)
  local centres = {}
  for _, message in ipairs(robot.range_and_bearing) do
    local range, bearing = message.range / 100, message.horizontal_bearing
    if range < reach + RADIUS then
      centres[#centres + 1] = { x = range * cos(bearing), y = range * sin(bearing) }
    end
  end
  return centres
end

-- By sensor, the points where its ray meets something other than a robot.
local function wall_points(centres)
  local points = {}
  for k = 1, 8 do
    if robot.proximity[k].value > 0 then
      local reach = RADIUS + gap_at(robot.proximity[k].value)
      local x, y = reach * SENSORS[k].x, reach * SENSORS[k].y
      points[k] = { x = x, y = y }
      for _, centre in ipairs(centres) do
        if (centre.x - x) ^ 2 + (centre.y - y) ^ 2 < (RADIUS + 0.002) ^ 2 then points[k] = nil end
      end
    end
  end
  return points
end

-- How far from the centre a ray meets the wall through two neighbouring points, or the wall square on to a lone one.
local function reach_to_wall(ray, k, points)
  local a, b = points[k], points[k % 8 + 1] -- on either side of the ray, or failing that both on one side
  if not a then a, b = b, points[(k + 1) % 8 + 1] elseif not b then b = points[(k - 2) % 8 + 1] end
  if not a then return math.huge end
  local x, y = a.x, a.y -- across the wall
  if b then x, y = b.y - a.y, a.x - b.x end
  local reach = (a.x * x + a.y * y) / (ray.x * x + ray.y * y)
  return reach >= RAY_START and reach or math.huge
end

local function reach_to_robot(ray, centre, start)
  local along, aside = centre.x * ray.x + centre.y * ray.y, centre.x * ray.y - centre.y * ray.x
  if aside * aside > RADIUS * RADIUS then return math.huge end
  local reach = along - sqrt(RADIUS * RADIUS - aside * aside)
  return reach >= start and reach or math.huge
end

function epuck.proximity()
  local centres = robots_within(RAY_START + RAY_LENGTH)
  local points, readings = wall_points(centres), {}
  for k = 1, 8 do
    local reach = reach_to_wall(RAYS[k], RAY_AFTER[k], points)
    for i = 1, #centres do reach = math.min(reach, reach_to_robot(RAYS[k], centres[i], RAY_START)) end
    readings[k] = reach < RAY_START + RAY_LENGTH and reading_at(reach - RAY_START) or 0
  end
  return add_noise(readings, NOISE.proximity)
end

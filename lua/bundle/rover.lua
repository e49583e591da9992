-- SPDX-License-Identifier: MIT
-- The rover's LuaTranslation and LuaRotation, in site axes. make-assets puts two tables before this: DEPARTURES, and PATH,
-- whose rows are seconds, then x, y and z, then a quaternion: the turn from the pose that the views assume.
-- The rover sets off at the nearest departure, and waits at either end of the path.

local function between_stops(now, first, count)
  local elapsed = math.huge
  for _, departure in ipairs(DEPARTURES) do
    if math.abs(now - departure) < math.abs(elapsed) then
      elapsed = now - departure
    end
  end

  local after = 1
  while after < #PATH and PATH[after][1] < elapsed do
    after = after + 1
  end
  local a, b = PATH[math.max(after - 1, 1)], PATH[after]
  local f = b[1] > a[1] and math.min((elapsed - a[1]) / (b[1] - a[1]), 1) or 0
  local values = {}
  for i = first, first + count - 1 do
    table.insert(values, a[i] + f * (b[i] - a[i]))
  end
  return values
end

function translation(now)
  return between_stops(now, 2, 3)
end

function rotation(now)
  local w, x, y, z = table.unpack(between_stops(now, 5, 4))
  local s = 2 / (w * w + x * x + y * y + z * z)
  return {
    1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y),
    s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x),
    s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y),
  }
end

-- SPDX-License-Identifier: MIT
-- The LuaTranslation of the rover, in site axes. make-assets puts DEPARTURES and PATH, rows of {seconds, x, y, z},
-- before this. The rover sets off at the nearest departure, and waits at either end of the path.

function translation(now)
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
  return { a[2] + f * (b[2] - a[2]), a[3] + f * (b[3] - a[3]), a[4] + f * (b[4] - a[4]) }
end

-- Playing a session recording, as `openspace.sessionRecording` does.

local host = require("host")
local space = require("space")
local world = require("world")

local playback = {}
local rows, elapsed, next_row

local function parse(line)
  local seconds, time, source = line:match("^script (%S+) (%S+) 1 (.+)$")
  if source then
    return { seconds = assert(tonumber(seconds)), time = assert(tonumber(time)), source = source }
  end
  local numbers, anchor = line:match("^camera (.+) F (%S+)$")
  assert(world.nodes[anchor or ""], "a recording's row is neither a script nor a camera on a known node: " .. line)
  local n = {}
  for word in numbers:gmatch("%S+") do
    table.insert(n, assert(tonumber(word)))
  end
  assert(#n == 10 and n[10] > 0, "a camera's row needs two times, a position, a quaternion and a scale")
  return { seconds = n[1], time = n[2], anchor = anchor, position = { n[3], n[4], n[5] }, turn = { n[6], n[7], n[8], n[9] } }
end

-- Returns the time at which it begins.
function playback.start(file)
  assert(not rows, "a recording is playing already")
  local header, body = host.read(file):match("^([^\n]*)\n(.*)$")
  assert(header == "OpenSpace_record/playback02.00A", "0.21.4 reads recordings up to version 02.00")
  rows, elapsed, next_row = {}, 0, 1
  for line in body:gmatch("[^\n]+") do
    table.insert(rows, parse(line))
  end
  return rows[1].time
end

function playback.stop()
  rows = nil
end

function playback.is_playing()
  return rows ~= nil
end

-- Queues the scripts that are due, and leaves the camera at the last row that is.
function playback.advance(seconds, queue)
  elapsed = rows and elapsed + seconds
  while rows and rows[next_row].seconds <= elapsed + 1e-4 do
    local row = rows[next_row]
    if row.source then
      table.insert(queue, row.source)
    else
      world.navigation = { Anchor = row.anchor, Position = row.position, axes = space.of_quaternion(table.unpack(row.turn)) }
    end
    next_row = next_row + 1
    rows = rows[next_row] and rows
  end
end

return playback

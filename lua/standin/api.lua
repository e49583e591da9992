-- The part of the `openspace` table that our assets use. What OpenSpace would only log is an error here.

local host = require("host")
local playback = require("playback")
local sandbox = require("sandbox")
local schema = require("schema")
local space = require("space")
local world = require("world")

local state = {
  actions = {}, repeated = {}, queue = {}, dashboard = {}, layers = {}, folders = {}, screenshots = 0, shut_down = false,
}
local api, time, action, navigation, dashboard, globes = {}, {}, {}, {}, {}, {}

local function checked(kind, value)
  local valid, wanted = schema[kind](value, kind)
  assert(valid, ("a %s must be %s"):format(kind, wanted))
  return value
end

local function register(registry, identifier, value)
  assert(registry[identifier] == nil, identifier .. " exists already")
  registry[identifier] = value
end

local function unregister(registry, identifier)
  assert(registry[identifier] ~= nil, "there is no " .. identifier)
  registry[identifier] = nil
end

function api.addSceneGraphNode(node)
  world.add(checked("node", node))
end

api.removeSceneGraphNode = world.remove

function api.hasSceneGraphNode(identifier)
  return world.nodes[identifier] ~= nil
end

function api.worldPosition(identifier)
  return world.pose(identifier).position
end

function api.worldRotation(identifier)
  local x, y, z = table.unpack(world.pose(identifier).rotation)
  return { x[1], x[2], x[3], y[1], y[2], y[3], z[1], z[2], z[3] }
end

function api.absPath(path)
  return path
end

function api.readFile(path)
  error("there is no file " .. path)
end

function api.createDirectory(path)
  state.folders[path] = true
end

function api.hasProperty(uri)
  return world.properties[uri] ~= nil
end

function api.propertyValue(uri)
  assert(api.hasProperty(uri), "there is no property " .. uri)
  return world.properties[uri]
end

function api.setPropertyValueSingle(uri, value)
  assert(type(value) == type(api.propertyValue(uri)), uri .. " is given a value of the wrong type")
  world.properties[uri] = value
end

function api.registerRepeatedScript(identifier, source)
  register(state.repeated, identifier, source)
end

function api.removeRepeatedScript(identifier)
  unregister(state.repeated, identifier)
end

function api.setScreenshotFolder(folder)
  state.screenshot_folder = folder
end

function api.resetScreenshotNumber()
  state.screenshots = 0
end

function api.takeScreenshot()
  state.screenshots = state.screenshots + 1
end

function api.toggleShutdown()
  state.shut_down = not state.shut_down
end

function time.setTime(moment)
  state.next_time = type(moment) == "string" and host.parse_utc(moment) or moment
end

function time.currentTime()
  return world.time
end

function time.currentApplicationTime()
  return world.wall_time
end

function time.currentWallTime()
  return "2026-01-01T00:00:00.000"
end

function time.setDeltaTime(rate)
  world.rate = rate
end

-- A change is a keyframe at the present time, which overrides one that was set before it.
function time.setPause(paused)
  if paused ~= world.paused then
    state.next_time = nil
  end
  world.paused = paused
end

function time.togglePause()
  time.setPause(not world.paused)
end

function action.registerAction(entry)
  register(state.actions, checked("action", entry).Identifier, entry)
end

function action.removeAction(identifier)
  unregister(state.actions, identifier)
end

function action.triggerAction(identifier)
  table.insert(state.queue, assert(state.actions[identifier], "there is no action " .. identifier).Command)
end

function navigation.setNavigationState(wanted)
  assert(world.nodes[checked("navigation_state", wanted).Anchor], "there is no node " .. wanted.Anchor)
  assert(not playback.is_playing(), "a recording that is playing overrides a navigation state")
  state.next_navigation = wanted
end

-- A recording's camera as a navigation state, whose Up is the axis of its yaw.
local function as_angles(pose)
  local right, up = pose.axes[1], pose.axes[2]
  local toward = space.unit(space.combine(-1, pose.Position))
  local pole = space.unit(space.cross(right, toward))
  return {
    Anchor = pose.Anchor,
    Position = pose.Position,
    Up = pole,
    Yaw = -math.asin(space.dot(toward, right)),
    Pitch = math.atan(-space.dot(pole, pose.axes[3]), space.dot(pole, up)),
  }
end

function navigation.getNavigationState(frame)
  local now = assert(world.navigation, "there is no anchor yet")
  now = now.axes and as_angles(now) or now
  assert(math.abs(math.cos(now.Pitch or 0)) > 1e-3, "OpenSpace loses the heading when the anchor is along the camera's up axis")
  local function reframed(v)
    return space.unapply(world.pose(frame).rotation, space.apply(world.pose(now.Anchor).rotation, v))
  end
  return { Anchor = now.Anchor, Position = reframed(now.Position), Up = reframed(now.Up), Yaw = now.Yaw, Pitch = now.Pitch }
end

function dashboard.addDashboardItem(item)
  register(state.dashboard, checked("dashboard_item", item).Identifier, item)
  world.properties["Dashboard." .. item.Identifier .. ".Text"] = item.Text or ""
end

function dashboard.removeDashboardItem(identifier)
  unregister(state.dashboard, identifier)
  world.properties["Dashboard." .. identifier .. ".Text"] = nil
end

function globes.addLayer(globe, group, layer)
  register(state.layers, table.concat({ globe, group, checked("layer", layer).Identifier }, "."), layer)
end

function globes.deleteLayer(globe, group, identifier)
  unregister(state.layers, table.concat({ globe, group, identifier }, "."))
end

function globes.layers(globe, group)
  local names = {}
  for key, layer in pairs(state.layers) do
    names[#names + 1] = key == table.concat({ globe, group, layer.Identifier }, ".") and layer.Identifier or nil
  end
  return names
end

local recording = { stopPlayback = playback.stop, isPlayingBack = playback.is_playing }

function recording.startPlayback(file)
  state.next_time = playback.start(file)
end

local libraries = {
  time = time, action = action, navigation = navigation, dashboard = dashboard, globebrowsing = globes,
  sessionRecording = recording, systemCapabilities = { glslCompiler = function() return "the stand-in" end },
}
for name, members in pairs(libraries) do
  api[name] = sandbox.closed("openspace." .. name, members)
end

return { openspace = sandbox.closed("openspace", api), state = state }

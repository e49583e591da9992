-- The part of the `openspace` table that our assets use. What OpenSpace would only log is an error here.

local host = require("host")
local sandbox = require("sandbox")
local schema = require("schema")
local space = require("space")
local world = require("world")

local state = { actions = {}, repeated = {}, queue = {}, dashboard = {}, layers = {}, screenshots = 0, shut_down = false }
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
  state.next_navigation = wanted
end

function navigation.getNavigationState(frame)
  local now = assert(world.navigation, "there is no anchor yet")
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

local libraries = { time = time, action = action, navigation = navigation, dashboard = dashboard, globebrowsing = globes }
for name, members in pairs(libraries) do
  api[name] = sandbox.closed("openspace." .. name, members)
end

return { openspace = sandbox.closed("openspace", api), state = state }

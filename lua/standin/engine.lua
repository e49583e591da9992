-- Loads a profile and its assets in OpenSpace's order, and runs frames. These functions are what the C++ host calls.

local api = require("api")
local host = require("host")
local playback = require("playback")
local sandbox = require("sandbox")
local schema = require("schema")
local world = require("world")

local engine = {}
local state = api.state
local env = sandbox.new(api.openspace)
local user_assets, online
local loaded = {}
local initializers, finalizers = {}, {}
local keys = {}

local function nothing() end

local function add_stock(identifier)
  return function()
    world.add({ Identifier = identifier, Renderable = {} })
  end
end

local stock_assets = {
  ["base_blank"] = nothing,
  ["scene/digitaluniverse/stars"] = add_stock("Stars"),
  ["scene/milkyway/milkyway/eso"] = add_stock("MilkyWay-ESO"),
  ["scene/solarsystem/sun/glare"] = nothing,
  ["scene/solarsystem/planets/earth/layers/colorlayers/blue_marble"] = nothing,
  ["scene/solarsystem/planets/earth/moon/moon"] = function()
    world.add({ Identifier = "SunCenter" })
    world.add({ Identifier = "Moon", Renderable = {}, InteractionSphere = 1738140 })
  end,
  ["scene/solarsystem/planets/earth/moon/layers/default_layers"] = function()
    world.has_tiles = online
    for _, group in ipairs({ "ColorLayers", "HeightLayers" }) do
      state.layers["Moon." .. group .. ".Stock"] = { Identifier = "Stock" }
      world.properties["Scene.Moon.Renderable.Layers." .. group .. ".Stock.Enabled"] = true
    end
  end,
}

local function load_asset(name, folder)
  if stock_assets[name] then
    loaded[name] = loaded[name] or stock_assets[name]() or {}
    return loaded[name]
  end
  local relative, inside = name:match("^%./(.*)"), name:match("^${USER_ASSETS}/(.*)")
  assert(relative or inside, name .. " is not a stock asset that the stand-in knows")
  local path = (relative and folder .. "/" .. relative or user_assets .. "/" .. inside) .. ".asset"
  if loaded[path] then
    return loaded[path]
  end

  local exports, directory = {}, path:match("(.*)/")
  local asset = {
    require = function(other) return load_asset(other, directory) end,
    exists = function(other) return stock_assets[other] ~= nil end,
    resource = function(file) return directory .. "/" .. file end,
    export = function(key, value) exports[key] = value end,
    onInitialize = function(callback) table.insert(initializers, callback) end,
    onDeinitialize = function(callback) table.insert(finalizers, 1, callback) end,
  }
  local outer = rawget(env, "asset")
  rawset(env, "asset", asset)
  sandbox.run(env, host.read(path), path)
  rawset(env, "asset", outer)
  schema.meta(asset.meta or {}, "asset.meta")
  loaded[path] = exports
  return exports
end

function engine.run(source)
  return sandbox.run(env, source, "script")
end

-- Scripts, then the clock, then the camera.
function engine.frame(seconds)
  world.wall_time = world.wall_time + seconds
  for _, source in pairs(state.repeated) do
    table.insert(state.queue, source)
  end
  while #state.queue > 0 do
    engine.run(table.remove(state.queue, 1))
  end
  world.time = state.next_time or world.time + (world.paused and 0 or world.rate * seconds)
  world.navigation = state.next_navigation or world.navigation
  state.next_time, state.next_navigation = nil, nil
  playback.advance(seconds, state.queue)
  assert(world.nodes[world.navigation.Anchor], "the camera has lost its anchor")
  world.properties["NavigationHandler.OrbitalNavigator.Anchor"] = world.navigation.Anchor
end

function engine.initialize()
  for _, callback in ipairs(initializers) do
    callback()
  end
end

function engine.deinitialize()
  for _, callback in ipairs(finalizers) do
    callback()
  end
end

function engine.start(launch)
  local profile = launch.profile
  assert(profile.version.major == 1 and profile.version.minor == 4, "0.21.4 reads profiles up to version 1.4")
  assert(not profile.delta_times, "delta_times would bind the digit keys a second time")
  user_assets, online = launch.user_assets, launch.online
  for _, name in ipairs(profile.assets) do
    load_asset(name)
  end
  engine.initialize()
  world.time, world.paused = host.parse_utc(profile.time.value), profile.time.is_paused
  for _, binding in ipairs(profile.keybindings or {}) do
    assert(state.actions[binding.action], "a key is bound to the missing action " .. binding.action)
    assert(not keys[binding.key], binding.key .. " is bound twice")
    keys[binding.key] = binding.action
  end
  local camera = profile.camera
  assert(camera.type == "setNavigationState" and world.nodes[camera.anchor], "the profile's camera has no anchor")
  world.navigation = {
    Anchor = camera.anchor,
    Position = { camera.position.x, camera.position.y, camera.position.z },
    Up = { camera.up.x, camera.up.y, camera.up.z },
    Pitch = camera.pitch,
  }
  table.move(profile.additional_scripts, 1, #profile.additional_scripts, #state.queue + 1, state.queue)
end

function engine.press(key)
  api.openspace.action.triggerAction(assert(keys[key], "nothing is bound to " .. key))
end

engine.trigger = api.openspace.action.triggerAction
engine.snapshot = world.snapshot

local function sorted_keys(map)
  local list = {}
  for key in pairs(map) do
    table.insert(list, key)
  end
  table.sort(list)
  return list
end

function engine.inventory()
  return {
    nodes = sorted_keys(world.nodes),
    actions = sorted_keys(state.actions),
    scripts = sorted_keys(state.repeated),
    layers = sorted_keys(state.layers),
    folders = sorted_keys(state.folders),
    properties = world.properties,
    screenshots = state.screenshots,
    shut_down = state.shut_down,
  }
end

return engine

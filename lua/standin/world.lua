-- The scene graph, clock and camera. World axes are Moon-fixed, and the origin is at the Sun, so that positions are as
-- large as OpenSpace's and its errors with nearby lights show here too.

local host = require("host")
local sandbox = require("sandbox")
local space = require("space")

local world = {
  time = 0,
  wall_time = 0,
  rate = 1,
  paused = false,
  nodes = {},
  order = {},
  properties = {
    ["NavigationHandler.OrbitalNavigator.LimitZoom.MinimumAllowedDistance"] = 10,
    ["NavigationHandler.OrbitalNavigator.Anchor"] = "",
    ["RenderEngine.FXAA"] = true,
    ["RenderEngine.ShowLog"] = true,
    ["RenderEngine.ShowVersion"] = true,
    ["RenderEngine.ShowCamera"] = true,
    ["Dashboard.IsEnabled"] = true,
    ["Scene.Sun.Renderable.Enabled"] = false,
    ["Scene.Earth.Renderable.PerformShading"] = false,
  },
}

local function single(x)
  return (string.unpack("f", string.pack("f", x)))
end

local function property(node, key)
  return world.properties["Scene." .. node.Identifier .. "." .. key]
end

function world.add(node)
  assert(not world.nodes[node.Identifier], "the node " .. node.Identifier .. " exists already")
  assert(not node.Parent or world.nodes[node.Parent], node.Identifier .. " comes before its parent")
  local function declare(key, value)
    world.properties["Scene." .. node.Identifier .. "." .. key] = value
  end
  declare("Translation.Position", node.Transform and node.Transform.Translation and node.Transform.Translation.Position)
  declare("Rotation.Rotation", node.Transform and node.Transform.Rotation and node.Transform.Rotation.Rotation)
  if node.Renderable then
    local defaults = { Fade = 1, AmbientIntensity = 0.2, DiffuseIntensity = 1, SpecularIntensity = 1 }
    for key, default in pairs(defaults) do
      declare("Renderable." .. key, node.Renderable[key] or default)
    end
    declare("Renderable.Enabled", node.Renderable.Enabled ~= false)
    for _, light in ipairs(node.Renderable.LightSources or {}) do
      assert(not light.Node or world.nodes[light.Node], node.Identifier .. " comes before the node of a light")
      declare("Renderable.LightSources." .. light.Identifier .. ".Intensity", light.Intensity or 1)
    end
  end
  world.nodes[node.Identifier] = node
  table.insert(world.order, node)
end

function world.remove(identifier)
  local node = assert(world.nodes[identifier], "there is no node " .. identifier)
  for i = #world.order, 1, -1 do
    assert(world.order[i].Parent ~= identifier, identifier .. " is removed before its children")
    if world.order[i] == node then
      table.remove(world.order, i)
    end
  end
  local prefix = "Scene." .. identifier .. "."
  for uri in pairs(world.properties) do
    if uri:sub(1, #prefix) == prefix then
      world.properties[uri] = nil
    end
  end
  world.nodes[identifier] = nil
end

local scripts = {}

local function scripted(path, name)
  if not scripts[path] then
    scripts[path] = sandbox.new({})
    sandbox.run(scripts[path], host.read(path), path)
  end
  return scripts[path][name](world.time, world.time, 0)
end

local function rotation_of(node, rotation)
  if rotation.Type == "LuaRotation" then
    local m = scripted(rotation.Script, "rotation")
    return { { m[1], m[2], m[3] }, { m[4], m[5], m[6] }, { m[7], m[8], m[9] } }
  end
  local angles = property(node, "Rotation.Rotation")
  return space.euler(single(angles[1]), single(angles[2]), single(angles[3]))
end

local function translation_of(node, translation)
  if translation.Type == "SpiceTranslation" then
    return assert(host.sky(world.time)[translation.Target], "no ephemeris for " .. translation.Target)
  elseif translation.Type == "LuaTranslation" then
    return scripted(translation.Script, "translation")
  elseif translation.Type == "GlobeTranslation" then
    local has_heights = world.has_tiles and world.properties["Scene.Moon.Renderable.Fade"] > 0
    return { world.nodes.Moon.InteractionSphere + (has_heights and 8000 or 0), 0, 0 }
  end
  return property(node, "Translation.Position")
end

function world.pose(identifier)
  local node = assert(world.nodes[identifier], "there is no node " .. identifier)
  if identifier == "Moon" then
    return { position = space.combine(-1, host.sky(world.time).SUN), rotation = space.euler(0, 0, 0), scale = 1 }
  end
  local pose = node.Parent and world.pose(node.Parent) or { position = { 0, 0, 0 }, rotation = space.euler(0, 0, 0), scale = 1 }
  local transform = node.Transform or {}
  if transform.Translation then
    local offset = space.apply(pose.rotation, translation_of(node, transform.Translation))
    pose.position = space.combine(1, pose.position, pose.scale, offset)
  end
  if transform.Rotation then
    pose.rotation = space.compose(pose.rotation, rotation_of(node, transform.Rotation))
  end
  pose.scale = pose.scale * (transform.Scale and transform.Scale.Scale or 1)
  return pose
end

-- Its axes are right, up and backward. OpenSpace pushes a camera out to the least distance from its anchor's surface,
-- unless a recording has placed it.
function world.camera()
  local state = assert(world.navigation, "no camera was set")
  local anchor = world.pose(state.Anchor)
  if state.axes then
    local position = space.combine(1, anchor.position, 1, space.apply(anchor.rotation, state.Position))
    return { position = position, axes = space.compose(anchor.rotation, state.axes), altitude = space.length(state.Position) }
  end
  local surface = world.nodes[state.Anchor].InteractionSphere or 0
  local least = world.properties["NavigationHandler.OrbitalNavigator.LimitZoom.MinimumAllowedDistance"]
  local altitude = math.max(space.length(state.Position) - surface, least)
  local back = space.unit(space.apply(anchor.rotation, state.Position))
  local right = space.unit(space.cross(space.apply(anchor.rotation, state.Up), back))
  local axes = space.compose({ right, space.cross(back, right), back }, space.euler(state.Pitch or 0, -(state.Yaw or 0), 0))
  return { position = space.combine(1, anchor.position, surface + altitude, back), axes = axes, altitude = altitude }
end

-- All that drawing needs, in the camera's axes and in metres.
function world.snapshot()
  local camera = world.camera()
  local models = {}
  for _, node in ipairs(world.order) do
    local model = node.Renderable
    if model and model.GeometryFile and property(node, "Renderable.Enabled") then
      local stock_shows = world.properties["Scene.Moon.Renderable.Enabled"] and world.properties["Scene.Moon.Renderable.Fade"] > 0
      assert(not stock_shows or property(node, "Renderable.LightSources.Lift.Intensity") > 0,
        "the stock Moon would be drawn over the site")
      local pose = world.pose(node.Identifier)
      local lights = {}
      for i, light in ipairs(model.LightSources or {}) do
        -- Both releases subtract the camera's position as well as the model's.
        local toward = light.Node and space.combine(1, world.pose(light.Node).position, -1, pose.position, -1, camera.position)
        lights[i] = {
          direction = toward and space.unit(space.unapply(camera.axes, toward)) or { 0, 0, 1 },
          intensity = property(node, "Renderable.LightSources." .. light.Identifier .. ".Intensity"),
        }
      end
      local axes = {}
      for i, axis in ipairs(pose.rotation) do
        axes[i] = space.unapply(camera.axes, space.combine(pose.scale, axis))
      end
      table.insert(models, {
        geometry = model.GeometryFile,
        vertex_shader = model.VertexShader,
        fragment_shader = model.FragmentShader,
        axes = axes,
        origin = space.unapply(camera.axes, space.combine(1, pose.position, -1, camera.position)),
        ambient = property(node, "Renderable.AmbientIntensity"),
        diffuse = property(node, "Renderable.DiffuseIntensity"),
        specular = property(node, "Renderable.SpecularIntensity"),
        opacity = property(node, "Renderable.Fade"),
        lights = lights,
      })
    end
  end
  return { time = world.time, altitude_m = camera.altitude, models = models }
end

return world

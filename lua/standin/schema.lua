-- The keys that OpenSpace 0.21.4 and 0.22.0 both accept. OpenSpace ignores an unknown key; here it is an error.

local host = require("host")

local function of_type(name)
  return function(value)
    return type(value) == name, "a " .. name
  end
end
local text, boolean = of_type("string"), of_type("boolean")

local function number(value)
  return type(value) == "number" and value - value == 0, "a finite number"
end

local function triple(value)
  return type(value) == "table" and #value == 3 and number(value[1]) and number(value[2]) and number(value[3]),
    "three finite numbers"
end

local function matching(pattern, wanted)
  return function(value)
    return type(value) == "string" and value:find(pattern) ~= nil, wanted
  end
end
local identifier = matching("^[^.%s]+$", "an identifier without dots or spaces")
local gui_path = matching("^/", "a path that starts with /")

local function file(value)
  return type(value) == "string" and value:sub(1, 1) == "/" and host.exists(value), "the full path of a file that exists"
end

-- A key that ends in ! is required.
local function record(fields)
  return function(value, where)
    if type(value) ~= "table" then
      return false, "a table"
    end
    for key in pairs(fields) do
      local required = key:match("(.*)!$")
      assert(not required or value[required] ~= nil, ("%s lacks %s"):format(where, required))
    end
    for key, member in pairs(value) do
      local path = where .. "." .. key
      local valid, wanted = assert(fields[key] or fields[key .. "!"], path .. " is not a known key")(member, path)
      assert(valid, ("%s must be %s"):format(path, wanted))
    end
    return true
  end
end

local function typed(kinds)
  return function(value, where)
    local fields = type(value) == "table" and kinds[value.Type]
    if not fields then
      return false, "a table of a known Type"
    end
    fields.Type = text
    return record(fields)(value, where)
  end
end

local function list(item)
  return function(value, where)
    for i, member in ipairs(value) do
      local valid, wanted = item(member, where .. "." .. i)
      if not valid then
        return false, "a list, each " .. wanted
      end
    end
    return true
  end
end

local light = typed({
  SceneGraphLightSource = { ["Identifier!"] = identifier, ["Node!"] = identifier, Intensity = number },
  CameraLightSource = { ["Identifier!"] = identifier, Intensity = number },
})

local renderable = typed({
  RenderableModel = {
    ["GeometryFile!"] = file, ["VertexShader!"] = file, ["FragmentShader!"] = file,
    ["RenderBinMode!"] = matching("^Opaque$", "Opaque"),
    AmbientIntensity = number, DiffuseIntensity = number, SpecularIntensity = number,
    Enabled = boolean, LightSources = list(light),
  },
  RenderablePlaneImageLocal = {
    ["Texture!"] = file, ["Size!"] = number, Billboard = matching("^Camera Position Normal$", "Camera Position Normal"),
    BlendMode = matching("^Additive$", "Additive"),
  },
})

local transform = record({
  Translation = typed({
    StaticTranslation = { ["Position!"] = triple },
    SpiceTranslation = {
      ["Target!"] = text, ["Observer!"] = matching("^MOON$", "MOON"), ["Frame!"] = matching("^IAU_MOON$", "IAU_MOON"),
    },
    GlobeTranslation = { ["Globe!"] = matching("^Moon$", "Moon"), Latitude = number, Longitude = number, UseHeightmap = boolean },
    LuaTranslation = { ["Script!"] = file },
  }),
  Rotation = typed({ StaticRotation = { ["Rotation!"] = triple }, LuaRotation = { ["Script!"] = file } }),
  Scale = typed({ StaticScale = { ["Scale!"] = number } }),
})

return {
  node = record({
    ["Identifier!"] = identifier, Parent = identifier, Transform = transform, Renderable = renderable,
    BoundingSphere = number, InteractionSphere = number, Dependencies = list(identifier),
    GUI = record({ Name = text, Path = gui_path, Description = text, Hidden = boolean }),
  }),
  action = record({
    ["Identifier!"] = matching("^%S+$", "an identifier without spaces"), ["Command!"] = text, ["Name!"] = text,
    ["Documentation!"] = text, GuiPath = gui_path, IsLocal = boolean,
  }),
  dashboard_item = typed({ DashboardItemText = { ["Identifier!"] = identifier, GuiName = text, Text = text } }),
  layer = typed({ SolidColor = { ["Identifier!"] = identifier, ["Color!"] = triple, Enabled = boolean, ZIndex = number } }),
  navigation_state = record({
    ["Anchor!"] = identifier, ["Position!"] = triple, ["Up!"] = triple, Yaw = number, Pitch = number,
  }),
  meta = record({ Name = text, Version = text, Description = text, Author = text, URL = text, License = text }),
}

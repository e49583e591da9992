-- The Lua environment that OpenSpace gives scripts: no files or modules, and no globals but those that a main chunk
-- declares.

local sandbox = {}

function sandbox.new(openspace)
  local env = { openspace = openspace }
  for _, name in ipairs({
    "assert", "coroutine", "error", "getmetatable", "ipairs", "math", "next", "pairs", "pcall", "print", "rawget",
    "select", "setmetatable", "string", "table", "tonumber", "tostring", "type", "utf8",
  }) do
    env[name] = _G[name]
  end
  local declared = {}
  function env.is_declared(name)
    return declared[name]
  end
  return setmetatable(env, {
    __newindex = function(t, name, value)
      if not declared[name] and debug.getinfo(2, "S").what ~= "main" then
        error("assignment to the undeclared global '" .. name .. "'", 2)
      end
      declared[name] = true
      rawset(t, name, value)
    end,
    __index = function(_, name)
      if not declared[name] then
        error("the global '" .. name .. "' is not declared", 2)
      end
    end,
  })
end

function sandbox.run(env, source, name)
  return assert(load(source, "@" .. name, "t", env))()
end

-- A table whose missing members are errors, where OpenSpace would fail on calling nil.
function sandbox.closed(name, members)
  return setmetatable(members, {
    __index = function(_, key)
      error(("%s.%s is not a function that the stand-in knows"):format(name, key), 2)
    end,
  })
end

return sandbox

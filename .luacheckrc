std = "lua54"
max_line_length = 130
include_files = { "lua/**" }

files["lua/bundle/*.asset"] = {
  globals = { "asset", "Moonsite" },
  read_globals = { "openspace", "is_declared" },
}
files["lua/bundle/rover.lua"] = {
  globals = { "translation", "rotation" },
  read_globals = { "DEPARTURES", "PATH" },
}

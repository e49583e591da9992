#include "moonsite/openspace/standin/lua_state.h"

#include <filesystem>
#include <lua.hpp>

#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"

namespace moonsite {
namespace {

void push(lua_State* lua, const Json& value) {
    lua_checkstack(lua, 4);
    if (value.is_structured()) {
        lua_newtable(lua);
        lua_Integer index = 0;
        for (const auto& item : value.items()) {
            push(lua, item.value());
            value.is_array() ? lua_rawseti(lua, -2, ++index) : lua_setfield(lua, -2, item.key().c_str());
        }
    } else if (value.is_string()) {
        const auto& text = value.get_ref<const std::string&>();
        lua_pushlstring(lua, text.data(), text.size());
    } else if (value.is_number()) {
        lua_pushnumber(lua, value.get<double>());
    } else if (value.is_boolean()) {
        lua_pushboolean(lua, value.get<bool>() ? 1 : 0);
    } else {
        lua_pushnil(lua);
    }
}

/// Of the value on top of the stack. A table with string keys is an object, and any other a list.
Json top_value(lua_State* lua, int depth = 0) {
    const int type = lua_type(lua, -1);
    if (type == LUA_TBOOLEAN) return lua_toboolean(lua, -1) != 0;
    if (type == LUA_TNUMBER) return lua_tonumber(lua, -1);
    if (type == LUA_TSTRING) return std::string(lua_tostring(lua, -1), lua_rawlen(lua, -1));
    if (type != LUA_TTABLE || depth > 32) return {};
    lua_checkstack(lua, 4);
    Json object;
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) object[lua_tostring(lua, -2)] = top_value(lua, depth + 1);
    }
    Json list = Json::array();
    for (lua_Integer i = 1; i <= static_cast<lua_Integer>(lua_rawlen(lua, -1)); ++i) {
        lua_rawgeti(lua, -1, i);
        list.push_back(top_value(lua, depth + 1));
        lua_pop(lua, 1);
    }
    return object.is_null() ? list : object;
}

int call_host(lua_State* lua) {
    const auto& function =
        *static_cast<LuaState::HostFunctions::mapped_type*>(lua_touserdata(lua, lua_upvalueindex(1)));
    try {
        lua_settop(lua, 1);
        push(lua, function(top_value(lua)));
        return 1;
    } catch (const std::exception& error) {
        lua_pushstring(lua, error.what());
    }
    return lua_error(lua);  // jumps, so only once the C++ objects above are gone
}

void require_success(lua_State* lua, int status) {
    if (status == LUA_OK) return;
    const char* message = lua_tostring(lua, -1);
    throw InputError("OpenSpace would not run the assets: {}",
                     message != nullptr ? message : "an error without a message");
}

}  // namespace

LuaState::LuaState(HostFunctions host)
    : host_(std::make_unique<HostFunctions>(std::move(host))), state_(luaL_newstate(), lua_close) {
    lua_State* lua = state_.get();
    luaL_openlibs(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_newtable(lua);
    for (auto& [name, function] : *host_) {
        lua_pushlightuserdata(lua, &function);
        lua_pushcclosure(lua, call_host, 1);
        lua_setfield(lua, -2, name.c_str());
    }
    lua_setfield(lua, -2, "host");

    lua_getfield(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    for (const Resource& file : resources()) {
        if (!file.path.starts_with("lua/standin/")) continue;
        const std::string name = std::filesystem::path(file.path).stem();
        require_success(
            lua, luaL_loadbuffer(lua, file.text.data(), file.text.size(), ("=stand-in " + name).c_str()));
        lua_setfield(lua, -2, name.c_str());
    }
}

Json LuaState::call(const char* module, const char* function, const Json& argument) {
    lua_State* lua = state_.get();
    lua_settop(lua, 0);
    lua_getglobal(lua, "require");
    lua_pushstring(lua, module);
    require_success(lua, lua_pcall(lua, 1, 1, 0));
    lua_getfield(lua, -1, function);
    push(lua, argument);
    require_success(lua, lua_pcall(lua, 1, 1, 0));
    return top_value(lua);
}

}  // namespace moonsite

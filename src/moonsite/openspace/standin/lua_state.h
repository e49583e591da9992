#pragma once

#include <functional>
#include <map>
#include <memory>

#include "moonsite/core/json.h"

struct lua_State;

namespace moonsite {

/// Lua 5.4 running the modules of lua/standin, with values crossing as JSON.
class LuaState {
public:
    using HostFunctions = std::map<std::string, std::function<Json(const Json&)>>;

    /// The functions become the module "host".
    explicit LuaState(HostFunctions host);

    /// `require(module)[function](argument)`. Throws InputError with Lua's message.
    Json call(const char* module, const char* function, const Json& argument = {});

private:
    std::unique_ptr<HostFunctions> host_;
    std::shared_ptr<lua_State> state_;
};

}  // namespace moonsite

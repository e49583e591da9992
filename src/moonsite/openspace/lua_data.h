#pragma once

#include "moonsite/core/json.h"

namespace moonsite {

/// A Lua expression for a value. Keys must be names; strings may hold anything, and stay strings.
std::string lua_literal(const Json& value);

}  // namespace moonsite

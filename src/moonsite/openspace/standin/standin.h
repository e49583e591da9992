// A strict stand-in for OpenSpace's scripting side. It runs the installed files, so what it shows is what was
// installed.
#pragma once

#include "moonsite/geo/time.h"
#include "moonsite/io/files.h"
#include "moonsite/openspace/encoding.h"
#include "moonsite/openspace/standin/lua_state.h"

namespace moonsite {

/// Each member throws InputError for anything that OpenSpace would refuse, log or silently ignore.
class StandIn {
public:
    /// Whether the stock Moon's tiles arrive, if a profile has its layers.
    enum class Network : std::uint8_t { online, offline };

    /// Starts a profile, and runs its opening frames.
    StandIn(const fs::path& user_dir, const std::string& profile, Network network = Network::online);

    /// Each of these then runs enough frames, taking no time, for its effects to settle.
    void trigger(const std::string& action);
    void press(const std::string& key);
    Json run(const std::string& lua);

    /// One frame that takes `seconds` of wall time.
    void frame(double seconds);

    void unload_assets();
    void reload_assets();

    EngineState state();

    /// The names of all nodes, actions and repeated scripts, the properties, and the count of screenshots.
    Json inventory();

private:
    void settle();

    LuaState lua_;
};

}  // namespace moonsite

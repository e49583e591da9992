// A strict stand-in for OpenSpace's scripting side. It runs the installed files, so what it shows is what was
// installed.
#pragma once

#include "moonsite/geo/time.h"
#include "moonsite/io/files.h"
#include "moonsite/openspace/standin/lua_state.h"

namespace moonsite {

/// Directions and axes are the camera's: x right, y up, looking along -z.
struct LightState {
    dvec3 direction;
    double intensity;
};

struct ModelState {
    std::string geometry;
    std::string vertex_shader;
    std::string fragment_shader;
    std::array<dvec3, 3> axes;
    dvec3 origin;
    double ambient;
    double diffuse;
    double specular;
    std::vector<LightState> lights;

    dmat3 to_view() const { return {axes[0], axes[1], axes[2]}; }
};

struct SceneState {
    Instant time;
    double altitude_m;  ///< Of the camera above its anchor's surface, which sets OpenSpace's view scale.
    std::vector<ModelState> models;
};

/// Each member throws InputError for anything that OpenSpace would refuse, log or silently ignore.
class StandIn {
public:
    /// Starts a profile, and runs its opening frames.
    StandIn(const fs::path& user_dir, const std::string& profile);

    /// Each of these then runs enough frames, taking no time, for its effects to settle.
    void trigger(const std::string& action);
    void press(const std::string& key);
    Json run(const std::string& lua);

    /// One frame that takes `seconds` of wall time.
    void frame(double seconds);

    void unload_assets();
    void reload_assets();

    SceneState scene();

    /// The names of all nodes, actions and repeated scripts, the properties, and the count of screenshots.
    Json inventory();

private:
    void settle();

    LuaState lua_;
};

}  // namespace moonsite

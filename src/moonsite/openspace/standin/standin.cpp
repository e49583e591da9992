#include "moonsite/openspace/standin/standin.h"

#include "moonsite/core/error.h"
#include "moonsite/geo/sky.h"
#include "moonsite/openspace/bundle.h"

namespace moonsite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LightState, direction, intensity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ModelState, geometry, vertex_shader, fragment_shader, axes, origin,
                                   ambient, diffuse, specular, opacity, lights)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EngineState, time, altitude_m, models)

namespace {

LuaState::HostFunctions host_functions() {
    const auto sky = [last = std::pair<Json, Json>()](const Json& time) mutable {
        if (time != last.first) {
            const Sky now = sky_from_centre(time);
            last = {time, {{"SUN", now.sun}, {"EARTH", now.earth}}};
        }
        return last.second;
    };
    return {{"exists", [](const Json& path) { return fs::is_regular_file(path.get<std::string>()); }},
            {"read", [](const Json& path) { return read_text(path.get<std::string>()); }},
            {"parse_utc", [](const Json& text) { return parse_utc(text.get<std::string>()); }},
            {"sky", sky}};
}

}  // namespace

StandIn::StandIn(const fs::path& user_dir, const std::string& profile, Network network)
    : lua_(host_functions()) {
    const fs::path path = user_dir / BundleNames::profile_file(profile);
    if (!fs::exists(path))
        throw InputError("there is no {}; install it with make-assets, or give its --name", path.string());
    const Json settings = Json::parse(MappedFile(path).text(), nullptr, false);
    if (!settings.is_object()) throw InputError("{} is not valid JSON", path.string());
    lua_.call("engine", "start",
              {{"profile", settings},
               {"online", network == Network::online},
               {"user_assets", fs::absolute(user_dir / "data/assets").string()}});
    settle();
}

void StandIn::trigger(const std::string& action) {
    lua_.call("engine", "trigger", action);
    settle();
}

void StandIn::press(const std::string& key) {
    lua_.call("engine", "press", key);
    settle();
}

Json StandIn::run(const std::string& lua) {
    Json result = lua_.call("engine", "run", lua);
    settle();
    return result;
}

void StandIn::frame(double seconds) {
    lua_.call("engine", "frame", seconds);
}

void StandIn::settle() {
    for (int i = 0; i < 3; ++i) frame(0);
}

void StandIn::unload_assets() {
    lua_.call("engine", "deinitialize");
    settle();
}

void StandIn::reload_assets() {
    lua_.call("engine", "initialize");
}

EngineState StandIn::state() {
    return lua_.call("engine", "snapshot").get<EngineState>();
}

Json StandIn::inventory() {
    return lua_.call("engine", "inventory");
}

}  // namespace moonsite

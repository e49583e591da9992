#include "moonsite/openspace/profile.h"

#include <fmt/format.h>

#include "moonsite/core/json.h"

namespace moonsite {
namespace {

/// It has no `delta_times`, which would take the digit keys.
Json base_profile(const BundleNames& names, const Tour& tour, std::string_view asset) {
    const View& first = tour.views.front();
    const auto xyz = [](const dvec3& v) { return Json{{"x", v.x}, {"y", v.y}, {"z", v.z}}; };
    return {{"version", {{"major", 1}, {"minor", 4}}},
            {"meta", {{"name", "Moonsite: " + names.name}, {"license", "MIT"}}},
            {"assets",
             {"base_blank", "scene/solarsystem/planets/earth/moon/moon",
              fmt::format("${{USER_ASSETS}}/moonsite/{}/{}", names.name, asset)}},
            {"time", {{"type", "absolute"}, {"value", format_utc(first.moment.time)}, {"is_paused", true}}},
            {"camera",
             {{"type", "setNavigationState"},
              {"anchor", fmt::format("Moonsite_{}_Rover", names.name)},
              {"frame", ""},
              {"position", xyz(first.position)},
              {"up", xyz(first.up)},
              {"pitch", first.pitch}}}};
}

std::string control(const BundleNames& names, std::string_view call) {
    return fmt::format("Moonsite[\"{}\"].{}", names.name, call);
}

}  // namespace

std::string tour_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "site");
    profile["assets"].push_back("scene/solarsystem/sun/glare");
    for (const View& view : tour.views)
        profile["keybindings"].push_back({{"key", view.key}, {"action", names.action_prefix() + view.id}});
    profile["keybindings"].push_back({{"key", "Shift+0"}, {"action", names.action_prefix() + "keys"}});
    profile["additional_scripts"] =
        Json::array({control(names, "add_dashboard()"), control(names, "show(1)")});
    return profile.dump(2) + "\n";
}

std::string self_test_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "self_test");
    profile["additional_scripts"] = Json::array({control(names, "start_self_test()")});
    return profile.dump(2) + "\n";
}

}  // namespace moonsite

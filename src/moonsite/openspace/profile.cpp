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
              {"anchor", fmt::format("Moonsite_{}_Focus", names.name)},
              {"frame", ""},
              {"position", xyz(first.pose.offset)},
              {"up", xyz({0, 0, 1})}}}};
}

std::string control(const BundleNames& names, std::string_view call) {
    return fmt::format("Moonsite[\"{}\"].{}", names.name, call);
}

void bind_views(Json& profile, const BundleNames& names, const Tour& tour) {
    for (const View& view : tour.views) {
        if (!view.key.empty())
            profile["keybindings"].push_back(
                {{"key", view.key}, {"action", names.action_prefix() + view.id}});
    }
}

}  // namespace

std::string show_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "show");
    profile["assets"].push_back("scene/solarsystem/planets/earth/layers/colorlayers/blue_marble");
    bind_views(profile, names, tour);
    profile["additional_scripts"] = Json::array({control(names, "show(1, true)")});
    return profile.dump(2) + "\n";
}

std::string tour_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "site");
    profile["assets"].push_back("scene/solarsystem/sun/glare");
    bind_views(profile, names, tour);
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

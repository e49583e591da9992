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
              {"anchor", names.node("Focus")},
              {"frame", ""},
              {"position", xyz(first.pose.offset)},
              {"up", xyz({0, 0, 1})}}}};
}

void bind_key(Json& profile, const BundleNames& names, std::string_view key, const std::string& action) {
    profile["keybindings"].push_back({{"key", key}, {"action", names.action_prefix() + action}});
}

}  // namespace

std::string show_profile(const BundleNames& names, const Tour& tour, std::span<const FlightConfig> flights) {
    Json profile = base_profile(names, tour, "show");
    // The built-in flights take 1 to 3, and the first ten of the user's take Shift.
    constexpr std::size_t built_in = 3;
    for (std::size_t i = 0; i < std::min(flights.size(), built_in + 10); ++i) {
        bind_key(profile, names,
                 i < built_in ? std::to_string(i + 1) : fmt::format("Shift+{}", (i - built_in + 1) % 10),
                 "fly_" + flights[i].name);
    }
    for (const auto& [key, action] : {std::pair{"4", "T01"},
                                      {"5", "T10"},
                                      {"6", "T11"},
                                      {"7", "T17"},
                                      {"8", "T02"},
                                      {"9", "T12"},
                                      {"0", "stop"},
                                      {"D", "drive"},
                                      {"L", "lamp"},
                                      {"S", "stars"},
                                      {"M", "stock_moon"},
                                      {"EQUAL", "brighter"},
                                      {"MINUS", "darker"}})
        bind_key(profile, names, key, action);
    for (const View& view : tour.views) {
        if (view.key.starts_with("Ctrl+")) bind_key(profile, names, view.key, view.id);
    }
    profile["additional_scripts"] =
        Json::array({names.control(fmt::format("cue(\"{}\")", flights.front().name))});
    return profile.dump(2) + "\n";
}

std::string tour_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "site");
    profile["assets"].push_back("scene/solarsystem/sun/glare");
    for (const View& view : tour.views) {
        if (!view.key.empty()) bind_key(profile, names, view.key, view.id);
    }
    bind_key(profile, names, "Shift+0", "keys");
    profile["additional_scripts"] = Json::array(
        {names.control("diagnose()"), names.control("add_dashboard()"), names.control("show(1)")});
    return profile.dump(2) + "\n";
}

std::string self_test_profile(const BundleNames& names, const Tour& tour) {
    Json profile = base_profile(names, tour, "self_test");
    profile["additional_scripts"] = Json::array({names.control("start_self_test()")});
    return profile.dump(2) + "\n";
}

}  // namespace moonsite

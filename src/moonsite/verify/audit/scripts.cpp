#include "moonsite/verify/audit/scripts.h"

#include "moonsite/core/error.h"
#include "moonsite/openspace/standin/standin.h"
#include "moonsite/scene/views.h"
#include "moonsite/verify/report/measure.h"

namespace moonsite {
namespace {

constexpr const char* basis = "installed Lua";

using Measurements = std::vector<Measurement>;

Measurement none(std::string what, int count) {
    return {std::move(what), basis, static_cast<double>(count), 0, 0, 0};
}

Measurements lights_in_each_view(const Site& site, const Tour& tour, StandIn openspace,
                                 const BundleNames& names) {
    WorstError bodies;
    WorstError distance;
    WorstError lamp;
    const auto measure_lights = [&] {
        const Scene scene = decode(openspace.state());
        const Scene wanted = scene_at(site.frame(), site.config().light, scene.time, scene.camera);
        bodies.add(degrees(angle_between(scene.sun.direction, wanted.sun.direction)));
        bodies.add(degrees(angle_between(scene.earth.direction, wanted.earth.direction)));
        distance.add(scene.sun.distance_m / wanted.sun.distance_m - 1);
        for (const Lamp& lit : scene.lamps) {
            lamp.add(angle_between(lit.axis, scene.camera.axes[2]));
            const dvec3 offset = lit.position - scene.camera.eye;
            if (site.config().light.lamp_offset_m > 0) lamp.add(angle_between(offset, -scene.camera.axes[1]));
        }
    };
    const std::string dashboard = "Dashboard.Moonsite_" + names.name + "_Site_Text.Text";
    int wrong_views = 0;
    for (const View& view : tour.views) {
        view.key.empty() ? openspace.trigger(names.action_prefix() + view.id) : openspace.press(view.key);
        measure_lights();
        const bool named = openspace.inventory()["properties"].value(dashboard, "").starts_with(view.id);
        wrong_views += named && openspace.state().time == view.moment.time ? 0 : 1;
    }
    openspace.trigger(names.action_prefix() + "T01");
    openspace.run("openspace.time.setDeltaTime(3600)");
    openspace.frame(50);
    openspace.frame(0);
    measure_lights();
    return {bodies.up_to(0.001, "degrees off in the Sun and Earth", basis),
            distance.up_to(2e-5, "relative error in the Sun's distance", basis),
            lamp.up_to(1e-5, "radians off in the lamp's axes", basis),
            none("views with the wrong time or caption", wrong_views)};
}

Measurement self_test(const Tour& tour, StandIn openspace) {
    std::size_t taken = 0;
    std::size_t timely = 0;
    bool quit = false;
    for (std::size_t frame = 0; frame < 10 * tour.views.size() && !quit; ++frame) {
        openspace.frame(1);
        const Json state = openspace.inventory();
        quit = state.at("shut_down");
        if (state.at("screenshots") > taken && taken < tour.views.size())
            timely += openspace.state().time == tour.views[taken].moment.time ? 1 : 0;
        taken = state.at("screenshots");
    }
    const auto wrong = static_cast<int>(std::max(taken, tour.views.size()) - timely);
    return none("steps of the self-test that went wrong", wrong + (quit ? 0 : 1));
}

Measurements loading_and_unloading(const Tour& tour, const fs::path& user_dir, const BundleNames& names) {
    constexpr const char* stock_moon = "Scene.Moon.Renderable.Fade";
    constexpr const char* least_distance =
        "NavigationHandler.OrbitalNavigator.LimitZoom.MinimumAllowedDistance";
    Measurements measurements;
    for (const std::string& profile : {names.name, names.show_profile()}) {
        StandIn openspace(user_dir, profile);
        Json loaded = openspace.inventory();
        if (profile == names.name) {
            for (const std::string action : loaded["actions"]) openspace.trigger(action);
        }
        openspace.unload_assets();
        Json unloaded = openspace.inventory();
        openspace.reload_assets();
        const auto is_ours = [](const Json& node) { return node.get<std::string>().starts_with("Moonsite"); };
        const std::array sound{loaded["properties"][stock_moon] == (profile == names.name ? 0 : 1),
                               std::none_of(unloaded["nodes"].begin(), unloaded["nodes"].end(), is_ours),
                               unloaded["actions"].empty(),
                               unloaded["scripts"].empty(),
                               unloaded["properties"][stock_moon] == 1,
                               unloaded["properties"][least_distance] == 10,
                               openspace.inventory()["nodes"] == loaded["nodes"]};
        measurements.push_back(none("things left wrong by the profile " + profile,
                                    static_cast<int>(std::ranges::count(sound, false))));
    }
    measurements.push_back(self_test(tour, StandIn(user_dir, names.self_test_profile())));
    return measurements;
}

dvec2 along_waypoints(const std::vector<dvec2>& waypoints, double distance_m) {
    for (std::size_t i = 1; i < waypoints.size(); ++i) {
        const double leg_m = glm::distance(waypoints[i - 1], waypoints[i]);
        if (distance_m < leg_m) return glm::mix(waypoints[i - 1], waypoints[i], distance_m / leg_m);
        distance_m -= leg_m;
    }
    return waypoints.back();
}

Measurements driving(const Site& site, const RoverPath& path, StandIn openspace) {
    const RoverConfig& rover = site.config().rover;
    const Atlas atlas = site.atlas();
    WorstError place;
    WorstError height;
    double elapsed_s = view_delay_s;
    for (const double seconds : {0, 30}) {
        openspace.frame(seconds);
        elapsed_s += seconds;
        const dvec3 eye = decode(openspace.state()).camera.eye;
        const RoverStop stop = rover_at(path, elapsed_s);
        const dvec3 mast = rover.eye_height_m * attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg)[2];
        const dvec3 foot = site.frame().map_and_height(eye - mast);
        place.add(
            glm::distance(dvec2(foot), along_waypoints(rover.waypoints_m, rover.speed_m_per_s * elapsed_s)));

        constexpr int samples = 231;
        const dvec3 chassis = bearing(stop.heading_deg, 0) * rover.chassis_m;
        double ground = 0;
        for (int i = 0; i < samples; ++i)
            ground += atlas.height_m(foot + chassis * ((i + 0.5) / samples - 0.5)).value_or(1e9) / samples;
        height.add(foot.z - ground);
    }
    return {place.up_to(0.01, "metres off its place, before and after 30 s", basis),
            height.up_to(0.01, "metres off its eye height", basis)};
}

Check attempted(std::string id, std::string title, const std::function<Measurements()>& measure) {
    Check check{std::move(id), std::move(title)};
    try {
        check.measurements = measure();
    } catch (const InputError& error) {
        check.measurements = {none(error.what(), 1)};
    }
    return check;
}

}  // namespace

std::vector<Check> check_scripts(const Site& site, const fs::path& user_dir, const BundleNames& names) {
    const RoverPath path = read_rover_csv(site.file("rover_path.csv"));
    const Tour tour = plan_tour(site, path);
    return {attempted("A17", "Each key gives its view and true lights",
                      [&] { return lights_in_each_view(site, tour, StandIn(user_dir, names.name), names); }),
            attempted("A18", "Profiles load, run and unload",
                      [&] { return loading_and_unloading(tour, user_dir, names); }),
            attempted("C10", "The rover's speed and eye height",
                      [&] { return driving(site, path, StandIn(user_dir, names.name)); })};
}

}  // namespace moonsite

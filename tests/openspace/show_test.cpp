// The show, through the stand-in: exposure, the hand-over from the stock Moon, glides and flights.
#include "moonsite/openspace/install.h"
#include "moonsite/scene/flights.h"
#include "moonsite/site/course.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

constexpr const char* own_flights =
    "flights=[{name: Hop, lamp: true, exposure: 0.3, waypoints: ["
    "{position_m: [-300, 0], height_m: 0.6, time: noon, look_at_m: [0, 0]},"
    "{seconds: 4, position_m: [300, 0]},"
    "{seconds: 2, height_m: 50, facing: earth, hours: 5}]}]";

/// One small site, installed once.
struct Show {
    Scratch scratch;
    Site site{make_site(small_site({"finest_texel_m=0.25", "preset=highland", own_flights,
                                    "views=[{exposure: 0.25}, {time: evening}]"}),
                        scratch / "site")};
    Atlas atlas = site.atlas();
    Tour tour = plan_tour(site, read_rover_csv(site.file("rover_path.csv")));
    std::vector<FlightConfig> flights = flights_of(site, tour);
    std::vector<KeptEdit> kept = install(make_bundle(site, BundleNames("demo"), false), scratch / "user");

    StandIn start(const std::string& profile, StandIn::Network network = StandIn::Network::online) const {
        return {scratch / "user", profile, network};
    }

    Flight flight(const std::string& name) const {
        return fly(flight_named(flights, name), site, atlas, tour);
    }

    double clearance_m(const dvec3& eye) const {
        const dvec3 place = site.frame().map_and_height(eye);
        return place.z - atlas.height_m(place).value_or(0);
    }
};

const Show& show() {
    static const Show shared;
    return shared;
}

double stops_between(double gain, double other) {
    return std::abs(std::log2(gain / other));
}

double turn_between(const Camera& a, const Camera& b) {
    return angle_between(a.axes[2], b.axes[2]) + angle_between(a.axes[0], b.axes[0]);
}

double stock_fade(StandIn& openspace) {
    return openspace.inventory()["properties"]["Scene.Moon.Renderable.Fade"];
}

}  // namespace

TEST_CASE("A spline meets its knots, rests at its ends, and keeps its speed through the others") {
    const Spline spline({{0, {1e6, 0}, 1e6}, {10, {1e3, 0}, 1e3}, {12, {900, 400}, 900}, {20, {2, 400}, 2}});
    const auto velocity = [&](double time, double step) {
        return (spline.at(time + step) - spline.at(time)) / step;
    };
    CHECK(glm::distance(spline.at(10), dvec2(1e3, 0)) < 1e-6);
    CHECK(glm::length(velocity(0, 1e-6)) < 1);
    CHECK(glm::length(velocity(20, -1e-6)) < 1e-5);
    for (const double knot : {10, 12}) {
        CHECK(glm::length(velocity(knot, 1e-6)) > 10);
        CHECK(glm::distance(velocity(knot, 1e-6), velocity(knot, -1e-6)) < 0.01);
    }
    // Half way through its time, a steep descent is near the geometric mean of its heights.
    CHECK(std::log10(spline.at(5).x) == Approx(4.5).margin(0.5));
}

TEST_CASE("Flights are smooth, and stay clear of the ground") {
    for (const FlightConfig& config : show().flights) {
        CAPTURE(config.name);
        const std::vector<FlightPose> poses = show().flight(config.name).poses;
        double least_share = 1;
        double sharpest = 0;
        double fastest_turn = 0;
        for (std::size_t i = 1; i + 1 < poses.size(); ++i) {
            const auto eye = [&](int step) { return poses[i + step].camera.eye; };
            least_share = std::min(least_share, show().clearance_m(eye(0)) / poses[i].height_m);
            sharpest = std::max(sharpest, glm::length(eye(-1) + eye(1) - 2.0 * eye(0)) / poses[i].height_m);
            fastest_turn =
                std::max(fastest_turn, angle_between(poses[i].camera.axes[2], poses[i + 1].camera.axes[2]));
        }
        CHECK(least_share > 0.49);
        if (config.name == "Hop") continue;
        CHECK(sharpest < 2e-3);
        CHECK(degrees(fastest_turn) * Flight::poses_per_second < 30);
    }

    // The hop's straight line runs through the ground, so it was the lift that kept it clear.
    const std::vector<FlightPose> hop = show().flight("hop").poses;
    const auto ground = [&](double x_m) { return show().atlas.height_m({x_m, 0}).value_or(0); };
    double deepest_m = 0;
    for (int x = -300; x <= 300; ++x)
        deepest_m = std::max(deepest_m, ground(x) - std::lerp(ground(-300), ground(300), (x + 300) / 600.0));
    CHECK(deepest_m > 1);
    const dvec3 origin = show().site.frame().cartesian({0, 0}, ground(0));
    CHECK(angle_between(hop[30].camera.axes[2], origin - hop[30].camera.eye) < 0.01);
    CHECK(angle_between(hop.back().camera.axes[2],
                        sky_from_site(show().site.frame(), hop.back().time).earth) < 0.1);
    CHECK(hop.back().time == Approx(show().tour.times.noon.time + 5 * 3600).margin(1).epsilon(0));
}

TEST_CASE("The built-in flights join up, and the Sun sets in the last") {
    const auto end_of = [&](const char* name) { return show().flight(name).poses.back(); };
    const auto start_of = [&](const char* name) { return show().flight(name).poses.front(); };
    for (const auto& [first, second] : {std::pair{"descent", "look_round"}, {"look_round", "sunset"}}) {
        CHECK(glm::distance(end_of(first).camera.eye, start_of(second).camera.eye) < 0.05);
        CHECK(turn_between(end_of(first).camera, start_of(second).camera) < 0.005);
    }
    const auto clearance_deg = [&](const FlightPose& pose) {
        return show().site.manifest().skyline.clearance_deg(
            sky_from_site(show().site.frame(), pose.time).sun);
    };
    CHECK(clearance_deg(start_of("sunset")) > 2);
    CHECK(clearance_deg(end_of("sunset")) < -sun_radius_deg);
}

TEST_CASE("A flight's low stretches get the finest level") {
    CHECK(show().atlas.levels.front().contains({250, 0}));
    CHECK(!show().atlas.levels.front().contains({0, 250}));
    const Config config = load_config(small_site({"finest_texel_m=0.25", "levels.places_m=[[0, 250]]"}));
    CHECK(plan_layout(config, viewpoints_of(config)).levels.front().contains({0, 250}));
}

TEST_CASE("A flight that cannot be flown is refused, with the cause") {
    const auto [waypoint, cause] = GENERATE(table<std::string, std::string>({
        {"{height_m: 0}", "flight a, waypoint 2: height_m must be from 0.5"},
        {"{seconds: 0}", "seconds must be from 0.1"},
        {"{time: teatime}", "flight a, waypoint 2"},
        {"{place: Tycho}", "the limit is 500 km"},
        {"{position_m: [5000, 0]}", "beyond the levels' reach"},
        {"{look_at_m: [0, 0], facing: sun}", "not both"},
        {"{seconds: 3000}, {seconds: 3000}", "the limit is an hour"},
    }));
    const std::string setting = "flights=[{name: a, waypoints: [{}, " + waypoint + "]}]";
    const std::string message = refusal([&] { viewpoints_of(load_config(small_site({setting}))); });
    CAPTURE(message);
    CHECK(mentions(message, cause));
}

TEST_CASE("A recording shows the poses, times and exposures of its flight") {
    const auto [key, name] = GENERATE(table<std::string, std::string>({{"3", "sunset"}, {"Shift+1", "hop"}}));
    const Flight flight = show().flight(name);
    StandIn openspace = show().start("demo_show");
    openspace.run("Moonsite.demo.toggle_glides()");
    openspace.press(key);
    for (std::size_t i = 0; i < flight.poses.size(); i += Flight::poses_per_second * 2) {
        openspace.run("");
        const Scene seen = decode(openspace.state());
        const Scene planned = flight_scene(flight, flight.poses[i], show().site, show().tour);
        CAPTURE(name, i);
        CHECK(glm::distance(seen.camera.eye, planned.camera.eye) < 1e-3);
        CHECK(turn_between(seen.camera, planned.camera) < 1e-5);
        CHECK(std::abs(seen.time - planned.time) < 0.01);
        CHECK(stops_between(seen.gain, planned.gain) < 1e-3);
        CHECK(seen.lamps.size() == planned.lamps.size());
        openspace.frame(2);
    }
}

TEST_CASE("Each view is where and as bright as it was planned, and the full Moon faces the Earth") {
    StandIn openspace = show().start("demo");
    for (const View& view : show().tour.views) {
        openspace.trigger("moonsite.demo." + view.id);
        const Scene seen = decode(openspace.state());
        CAPTURE(view.id);
        CHECK(glm::distance(seen.camera.eye, view.camera.eye) < (view.pose.from_orbit ? 2 : 1e-3));
        CHECK(turn_between(seen.camera, view.camera) < 1e-4);
        CHECK(stops_between(seen.gain, view.lighting.gain()) < 1e-3);
    }
    CHECK(degrees(angle_between(show().tour.named("T12").pose.offset, {1, 0, 0})) < 11);
}

TEST_CASE("Exposure follows the light smoothly, unless the user has given one") {
    StandIn openspace = show().start("demo");
    const auto gain_after = [&](double hours) {
        openspace.run(fmt::format("Moonsite.demo.skip_hours({})", hours));
        return decode(openspace.state()).gain;
    };
    openspace.trigger("moonsite.demo.T21");
    const double evening = gain_after(0);
    double gain = gain_after(22);  // the Sun is then about to set
    for (int step = 0; step < 100; ++step) {
        const double before = std::exchange(gain, gain_after(0.1));
        CHECK(stops_between(before, gain) < 1);
    }
    CHECK(gain > 100 * evening);

    openspace.trigger("moonsite.demo.brighter");
    CHECK(gain_after(0) == Approx(2 * gain));
    openspace.run(
        "openspace.setPropertyValueSingle('Scene.Moonsite_demo_Site.Renderable.AmbientIntensity', 0.5)");
    CHECK(gain_after(200) == Approx(1000));
    openspace.trigger("moonsite.demo.T20");
    CHECK(gain_after(200) == Approx(gain_of(0.25)));
}

TEST_CASE("The stock Moon hands over to ours without a jump, and offline is never shown") {
    StandIn offline = show().start("demo_show", StandIn::Network::offline);
    CHECK(stock_fade(offline) < 1e-3);
    CHECK(offline.state().models.at(0).opacity == 1);

    StandIn openspace = show().start("demo_show");
    CHECK(stock_fade(openspace) == 1);
    CHECK(openspace.state().models.at(0).opacity == 0);
    openspace.press("1");
    EngineState before = openspace.state();
    for (int step = 0; step < 4 * 30; ++step) {
        openspace.frame(0.25);
        const EngineState now = openspace.state();
        const double ours = now.models.at(0).opacity;
        CAPTURE(step);
        CHECK(std::max(ours, stock_fade(openspace)) == 1);
        CHECK(ours - before.models.at(0).opacity == Approx(0.06).margin(0.06));
        if (ours > 0) CHECK(stops_between(decode(now).gain, decode(before).gain) < 0.25);
        before = now;
    }
    CHECK(stock_fade(openspace) == 0);
    CHECK(before.models.at(0).lights.back().intensity == 0);  // so depths are true

    // A diagnostic view has our globe, and the full Moon has OpenSpace's.
    for (const auto& [view, fade] : {std::pair{"T13", 0}, {"T12", 1}}) {
        openspace.trigger(fmt::format("moonsite.demo.{}", view));
        openspace.frame(60);
        openspace.run("");
        CHECK(stock_fade(openspace) == fade);
    }
}

TEST_CASE("An action glides to its view, above the ground") {
    StandIn openspace = show().start("demo_show");
    for (const char* id : {"T01", "T18", "T12"}) {
        openspace.trigger(fmt::format("moonsite.demo.{}", id));
        const View& view = show().tour.named(id);
        Scene before = decode(openspace.state());
        CHECK(turn_between(before.camera, view.camera) > 0.1);
        for (int step = 0; step < 150 && std::abs(before.time - view.moment.time) > 1; ++step) {
            openspace.frame(0.1);
            const Scene now = decode(openspace.state());
            const double height_m =
                glm::length(now.camera.eye) < 1e3 ? show().clearance_m(now.camera.eye) : 1e9;
            CAPTURE(id, step);
            CHECK(height_m > 0.5);
            CHECK(turn_between(now.camera, before.camera) < 0.4);
            before = now;
        }
        CHECK(turn_between(before.camera, view.camera) < 1e-3);
    }
}

}  // namespace moonsite::testing

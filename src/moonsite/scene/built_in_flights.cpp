// One afternoon in three flights. They keep over the rover's path, whose levels serve them too.
#include "moonsite/core/text.h"
#include "moonsite/scene/flights.h"
#include "moonsite/site/course.h"

namespace moonsite {
namespace {

/// Where and how the descent ends.
struct Landing {
    dvec2 position;
    double eye_height_m;
    double azimuth_deg;
    double elevation_deg;

    WaypointConfig waypoint(double seconds, double turn_deg = 0) const {
        return {.seconds = seconds,
                .position_m = {position},
                .height_m = {eye_height_m},
                .azimuth_deg = {azimuth_deg + turn_deg},
                .elevation_deg = {elevation_deg},
                .time = "evening"};
    }
};

/// With the Sun over one shoulder, which lights the ground and still shows its shadows, on the more open
/// side.
Landing landing_of(const Site& site, const Tour& tour) {
    const Skyline& skyline = site.manifest().skyline;
    const double down_sun_deg = azimuth_deg(-sky_from_site(site.frame(), tour.times.evening.time).sun);
    const auto rise_deg = [&](double turn_deg) {
        return -skyline.clearance_deg(bearing(down_sun_deg + turn_deg, 0));
    };
    const double turn_deg = rise_deg(55) < rise_deg(-55) ? 55 : -55;
    return {site.frame().map_and_height(tour.named("T11").camera.eye), site.config().rover.eye_height_m,
            down_sun_deg + turn_deg, rise_deg(turn_deg) - 10};
}

/// The shadows lengthen on the way, from a nearly full Moon to the evening.
FlightConfig descent(const Landing& landing, double reach_m) {
    struct Gate {
        double seconds;
        double height_m;
        double behind_m;
        double elevation_deg;
        double hours;
    };
    FlightConfig flight{.name = "descent", .title = "Descent from orbit"};
    for (const Gate& gate :
         {Gate{0, 2800e3, 0, -90, -72}, Gate{12, 300e3, 60e3, -80, -54}, Gate{12, 25e3, 20e3, -52, -24},
          Gate{10, 1500, 1500, -40, -6}, Gate{10, 80, 80, -30, -1}}) {
        const dvec2 behind = bearing(landing.azimuth_deg + 180, 0) * std::min(gate.behind_m, reach_m / 2);
        flight.waypoints.push_back({.seconds = gate.seconds,
                                    .position_m = {landing.position + behind},
                                    .height_m = {landing.eye_height_m + gate.height_m},
                                    .azimuth_deg = {landing.azimuth_deg},
                                    .elevation_deg = {gate.elevation_deg},
                                    .time = "evening",
                                    .hours = gate.hours});
    }
    flight.waypoints.push_back(landing.waypoint(14));
    return flight;
}

FlightConfig look_round(const Landing& landing, const Skyline& skyline) {
    FlightConfig flight{.name = "look_round", .title = "A look round"};
    for (int quarter = 0; quarter <= 4; ++quarter) {
        WaypointConfig& waypoint = flight.waypoints.emplace_back(landing.waypoint(10, 90 * quarter));
        waypoint.elevation_deg = {-skyline.clearance_deg(bearing(waypoint.azimuth_deg[0], 10))};
    }
    return flight;
}

/// It turns to where the Sun will set, and waits.
FlightConfig sunset(const Landing& landing, const Site& site, const Tour& tour) {
    const dvec3 sun = sky_from_site(site.frame(), tour.sunset).sun;
    const double hours_left = (tour.sunset - tour.times.evening.time) / 3600;
    return {.name = "sunset",
            .title = "Sunset",
            .waypoints = {landing.waypoint(0),
                          {.seconds = 12,
                           .azimuth_deg = {azimuth_deg(sun) + 12},
                           .elevation_deg = {elevation_deg(sun) - 6},
                           .time = "sunset",
                           .hours = -std::min(hours_left, 12.0)},
                          {.seconds = 26, .time = "sunset", .hours = 1.5}}};
}

}  // namespace

std::vector<FlightConfig> flights_of(const Site& site, const Tour& tour) {
    const Landing landing = landing_of(site, tour);
    std::vector<FlightConfig> flights{descent(landing, level_reach_m(site.config())),
                                      look_round(landing, site.manifest().skyline),
                                      sunset(landing, site, tour)};
    for (const FlightConfig& own : site.config().flights) {
        const auto same = std::ranges::find(flights, lower_case(own.name), &FlightConfig::name);
        (same == flights.end() ? flights.emplace_back() : *same) = own;
    }
    return flights;
}

}  // namespace moonsite

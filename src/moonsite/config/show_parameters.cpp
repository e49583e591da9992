#include "moonsite/config/parameters.h"

namespace moonsite {

std::vector<Parameter> show_parameters(Config& config) {
    using enum Source;
    auto& show = config.show;
    // clang-format off
    return {
        {"show.tone", choice(show.tone, {"srgb", "openspace"}), "srgb", assumed,
         "The site's tone curve in OpenSpace: sRGB with a shoulder for highlights, or OpenSpace's own."},
        {"show.views", choice(show.views, {"fitted", "reference"}), "fitted", assumed,
         "`fitted` views are aimed to suit the ground, and their exposure follows the light. `reference` ones are fixed."},
        {"show.stock_moon_brightness", number(show.stock_moon_brightness, 0.1, 10), "1", assumed,
         "Raise it if the picture dims as OpenSpace's Moon hands over to the site, and lower it if it brightens."},
    };
    // clang-format on
}

std::vector<Parameter> parameters(ViewConfig& view) {
    using enum Source;
    // clang-format off
    return {
        {"title", &view.title, "Untitled", assumed, "On the dashboard and the action."},
        {"time", &view.time, "morning", assumed, "`morning`, `noon`, `evening`, `night`, or a UTC time."},
        {"azimuth_deg", number(view.azimuth_deg, -360, 360), "270", assumed, "Where the rover looks, clockwise from north."},
        {"elevation_deg", number(view.elevation_deg, -85, 85), "0", assumed, "Above level."},
        {"exposure", NumbersField{&view.exposure, 1}, "[]", assumed,
         "From -1 to 2, for a gain of 10^(6 exposure): 0.1 suits the day, 0.5 the lamp and 0.72 earthshine. "
         "By default it follows the light; in `reference` views it is 0.1."},
        {"mode", number(view.mode, 0, 10), "10", assumed, "What is shown; 10 is the full physics."},
        {"lamp", &view.lamp, "false", assumed, "Whether the lamp is on."},
    };
    // clang-format on
}

std::vector<Parameter> parameters(FlightConfig& flight) {
    using enum Source;
    // clang-format off
    return {
        {"name", &flight.name, "''", assumed, "For `--flight`, the action and the recording: letters, digits and `_`."},
        {"title", &flight.title, "''", assumed, "On the action; by default the name."},
        {"waypoints", records(flight.waypoints), "[]", assumed, "Two or more maps of the waypoint settings."},
        {"exposure", NumbersField{&flight.exposure, 1}, "[]", assumed, "As a view's. By default it follows the light."},
        {"lamp", &flight.lamp, "false", assumed, "Whether the lamp is on."},
    };
    // clang-format on
}

std::vector<Parameter> parameters(WaypointConfig& waypoint) {
    using enum Source;
    // clang-format off
    return {
        {"seconds", number(waypoint.seconds, 0, 3600), "10", assumed,
         "Since the waypoint before. What a waypoint leaves out is as it was there."},
        {"position_m", &waypoint.position_m, "[]", assumed, "`[east, north]`; at first `[0, 0]`."},
        {"place", &waypoint.place, "''", assumed, "In place of that: a name or `LAT,LON`, as for `--site`."},
        {"height_m", NumbersField{&waypoint.height_m, 1}, "[]", assumed,
         "Above the ground, from 0.5 m to 100,000 km; at first the rover's eye height."},
        {"facing", choice(waypoint.facing, {"as_before", "north", "sun", "earth"}), "as_before", assumed,
         "Turns the camera that way, and the azimuth is then measured from there; at first `north`."},
        {"azimuth_deg", NumbersField{&waypoint.azimuth_deg, 1}, "[]", assumed, "Clockwise. The camera turns the shorter way."},
        {"elevation_deg", NumbersField{&waypoint.elevation_deg, 1}, "[]", assumed,
         "Above level, from -90 to 90. Without it, `facing` the Sun or Earth looks straight at it."},
        {"look_at_m", &waypoint.look_at_m, "[]", assumed, "In place of those three: an `[east, north]` point of the ground."},
        {"time", &waypoint.time, "''", assumed, "`morning` (at first), `noon`, `evening`, `sunset`, `night`, or a UTC time."},
        {"hours", number(waypoint.hours, -9000, 9000), "0", assumed, "Added to that time, or to the time of the waypoint before."},
    };
    // clang-format on
}

}  // namespace moonsite

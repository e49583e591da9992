#include "moonsite/site/rover.h"

#include "moonsite/core/error.h"
#include "moonsite/geo/frame.h"
#include "moonsite/io/table.h"

namespace moonsite {
namespace {

/// The mean height of the ground along a line, and the angle of its best-fitting slope.
std::pair<double, double> ground_along(const Atlas& atlas, dvec2 centre, dvec2 span) {
    constexpr int samples = 47;
    const double middle = atlas.height_m(centre).value_or(0);
    double mean = 0;
    double moment = 0;
    for (int i = 0; i < samples; ++i) {
        const double along = (i + 0.5) / samples - 0.5;
        const double height = atlas.height_m(centre + span * along).value_or(middle);
        mean += height / samples;
        moment += 12 * along * height / samples;
    }
    return {mean, degrees(std::atan(moment / glm::length(span)))};
}

}  // namespace

RoverPath drive(const RoverConfig& rover, const Atlas& atlas) {
    constexpr double west_deg = 270;
    RoverPath path{{0, {rover.waypoints_m[0], 0}, west_deg}};
    for (const dvec2 to : rover.waypoints_m) {
        const RoverStop from = path.back();
        const dvec2 leg = to - dvec2(from.position);
        const int stops = ceil_int(glm::length(leg) / 0.25 - 0.01);
        for (int stop = 1; stop <= stops; ++stop) {
            const dvec3 step(leg * (static_cast<double>(stop) / stops), 0);
            path.push_back({from.time_s + glm::length(step) / rover.speed_m_per_s, from.position + step,
                            azimuth_deg(step)});
        }
    }

    // It points from its back wheels to its front, which rounds the corners. Headings run on past 360 and
    // never jump.
    const RoverPath line = path;
    const double half_s = rover.chassis_m / 2 / rover.speed_m_per_s;
    double heading = west_deg;
    for (RoverStop& stop : path) {
        const dvec3 chord =
            rover_at(line, stop.time_s + half_s).position - rover_at(line, stop.time_s - half_s).position;
        if (glm::length(chord) > 1e-3) heading += std::remainder(azimuth_deg(chord) - heading, 360);
        const auto [height, pitch] =
            ground_along(atlas, stop.position, bearing(heading, 0) * rover.chassis_m);
        const double roll =
            ground_along(atlas, stop.position, bearing(heading - 90, 0) * rover.chassis_m).second;
        stop = {stop.time_s,
                {dvec2(stop.position), height},
                heading,
                rover.tilts ? pitch : 0,
                rover.tilts ? roll : 0};
    }
    return path;
}

RoverStop rover_at(const RoverPath& path, double time_s) {
    const auto after = std::ranges::upper_bound(path, time_s, {}, &RoverStop::time_s);
    if (after == path.begin()) return path.front();
    if (after == path.end()) return path.back();
    const RoverStop& a = *(after - 1);
    const RoverStop& b = *after;
    const double f = (time_s - a.time_s) / (b.time_s - a.time_s);
    return {time_s, glm::mix(a.position, b.position, f), std::lerp(a.heading_deg, b.heading_deg, f),
            std::lerp(a.pitch_deg, b.pitch_deg, f), std::lerp(a.roll_deg, b.roll_deg, f)};
}

std::string rover_csv(const RoverPath& path) {
    std::string text = "time_s,x_m,y_m,z_m,heading_deg,pitch_deg,roll_deg\n";
    for (const auto& [time, p, heading, pitch, roll] : path) {
        text += fmt::format("{:.5f},{:.5f},{:.5f},{:.5f},{:.4f},{:.4f},{:.4f}\n", time, p.x, p.y, p.z,
                            heading, pitch, roll);
    }
    return text;
}

RoverPath read_rover_csv(const fs::path& path) {
    RoverPath stops;
    for (const TableRow& row :
         read_table_rows(path, {"time_s", "x_m", "y_m", "z_m", "heading_deg", "pitch_deg", "roll_deg"})) {
        const auto value = [&](const char* column) { return row.number(column, -1e7, 1e7); };
        stops.push_back({value("time_s"),
                         {value("x_m"), value("y_m"), value("z_m")},
                         value("heading_deg"),
                         value("pitch_deg"),
                         value("roll_deg")});
    }
    return stops;
}

}  // namespace moonsite

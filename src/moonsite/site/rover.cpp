#include "moonsite/site/rover.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/frame.h"

namespace moonsite {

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
    if (path.size() > 1) path[0].heading_deg = path[1].heading_deg;

    constexpr int samples = 47;
    for (RoverStop& stop : path) {
        const dvec2 chassis = dvec2(bearing(stop.heading_deg, 0)) * rover.chassis_m;
        const double centre = atlas.height_m(stop.position).value_or(0);
        for (int i = 0; i < samples; ++i) {
            stop.position.z += atlas.height_m(dvec2(stop.position) + chassis * ((i + 0.5) / samples - 0.5))
                                   .value_or(centre) /
                               samples;
        }
    }
    return path;
}

RoverStop rover_at(const RoverPath& path, double time_s) {
    const auto after = std::ranges::upper_bound(path, time_s, {}, &RoverStop::time_s);
    if (after == path.begin()) return path.front();
    if (after == path.end()) return path.back();
    const RoverStop& before = *(after - 1);
    return {time_s,
            glm::mix(before.position, after->position,
                     (time_s - before.time_s) / (after->time_s - before.time_s)),
            after->heading_deg};
}

std::string rover_csv(const RoverPath& path) {
    std::string text = "time_s,x_m,y_m,z_m,heading_deg\n";
    for (const auto& [time, p, heading] : path)
        text += fmt::format("{:.5f},{:.5f},{:.5f},{:.5f},{:.4f}\n", time, p.x, p.y, p.z, heading);
    return text;
}

RoverPath read_rover_csv(const fs::path& path) {
    const MappedFile file(path);
    const std::vector<std::string_view> lines = split(trimmed(file.text()), '\n');
    RoverPath stops;
    for (std::size_t line = 1; line < lines.size(); ++line) {
        const std::vector<double> v =
            parse_numbers(lines[line], 5, fmt::format("{}:{}", path.string(), line + 1));
        stops.push_back({v[0], {v[1], v[2], v[3]}, v[4]});
    }
    if (stops.empty()) throw InputError("{} has no rows", path.string());
    return stops;
}

}  // namespace moonsite

#include "moonsite/scene/sky_table.h"

#include <fmt/format.h>

#include "moonsite/core/json.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

Json body_json(const dvec3& body) {
    return {{"azimuth_deg", azimuth_deg(body)},
            {"elevation_deg", elevation_deg(body)},
            {"distance_km", glm::length(body) / 1000}};
}

std::string sky_json(const SkyTable& table) {
    const SkyRow& row = table.rows.front();
    Json json{{"sun", body_json(row.sky.sun)},
              {"earth", body_json(row.sky.earth)},
              {"horizon", name_of(horizon_of(table.ground))},
              {"measured_ground", zones_json(table.ground)}};
    json["sun"]["uneclipsed"] = row.sun_past_earth;
    return json.dump() + "\n";
}

std::string sky_csv(const SkyTable& table) {
    std::string text =
        "utc,sun_azimuth_deg,sun_elevation_deg,sun_visible,earth_azimuth_deg,earth_elevation_deg,earth_"
        "visible";
    // On a real site, each row says how far its skyline can be trusted.
    std::string caveat;
    if (table.has_dems) {
        const MeasuredZone last = table.ground.zones.empty() ? MeasuredZone{} : table.ground.zones.back();
        text += ",horizon,measured_to_m,measured_resolution_m";
        caveat = fmt::format(",{},{},{}", name_of(horizon_of(table.ground)), last.to_m, last.resolution_m);
    }
    text += "\n";
    const auto columns = [](const dvec3& body, double visible) {
        return fmt::format("{:.4f},{:.4f},{:.4f}", azimuth_deg(body), elevation_deg(body), visible);
    };
    for (const SkyRow& row : table.rows) {
        text += fmt::format("{},{},{}{}\n", format_utc(row.time), columns(row.sky.sun, row.sun_visible),
                            columns(row.sky.earth, row.earth_visible), caveat);
    }
    return text;
}

}  // namespace

SkyRow sky_row(const SiteFrame& frame, const LightConfig& light, const Skyline& skyline, Instant time) {
    const auto above_skyline = [&](const dvec3& body, double radius_m) {
        return disk_above(radians(skyline.clearance_deg(body)) * glm::length(body) / radius_m);
    };
    const Sky sky = sky_from_site(frame, time);
    const double past_earth = light.eclipses ? uneclipsed(sky) : 1;
    return {time, sky, past_earth,
            past_earth * above_skyline(sky.sun, radians(sun_radius_deg) * astronomical_unit_m),
            above_skyline(sky.earth, earth_radius_m)};
}

SkyTable sky_table(const Site& site, std::string_view when) {
    std::vector<Instant> times = parse_time_range(when);
    SkyTable table{!times.empty(), {}, !site.config().dems.empty(), measured_ground(site.dems())};
    if (times.empty()) times = {parse_utc(when)};

    const SiteFrame frame = site.frame();
    for (const Instant time : times)
        table.rows.push_back(sky_row(frame, site.config().light, site.manifest().skyline, time));
    return table;
}

std::string describe(const SkyTable& table) {
    return table.is_range ? sky_csv(table) : sky_json(table);
}

}  // namespace moonsite

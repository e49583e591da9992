#include "moonsite/scene/sky_table.h"

#include <fmt/format.h>

#include "moonsite/core/json.h"
#include "moonsite/geo/sky.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

Json described(const dvec3& body) {
    return {{"azimuth_deg", azimuth_deg(body)},
            {"elevation_deg", elevation_deg(body)},
            {"distance_km", glm::length(body) / 1000}};
}

std::string table(const Site& site, const std::vector<Instant>& times) {
    const SiteFrame frame = site.frame();
    const auto columns = [&](const dvec3& body, double radius_m) {
        const double clearance = radians(site.manifest().skyline.clearance_deg(body));
        return fmt::format("{:.4f},{:.4f},{:.4f}", azimuth_deg(body), elevation_deg(body),
                           disk_above(clearance * glm::length(body) / radius_m));
    };
    std::string text =
        "utc,sun_azimuth_deg,sun_elevation_deg,sun_visible,earth_azimuth_deg,earth_elevation_deg,earth_"
        "visible\n";
    for (const Instant time : times) {
        const Sky sky = sky_from_site(frame, time);
        text += fmt::format("{},{},{}\n", format_utc(time),
                            columns(sky.sun, radians(sun_radius_deg) * astronomical_unit_m),
                            columns(sky.earth, earth_radius_m));
    }
    return text;
}

}  // namespace

std::string sky_report(const Site& site, std::string_view when) {
    if (const std::vector<Instant> times = parse_time_range(when); !times.empty()) return table(site, times);
    const Sky sky = sky_from_site(site.frame(), parse_utc(when));
    return Json{{"sun", described(sky.sun)}, {"earth", described(sky.earth)}}.dump() + "\n";
}

}  // namespace moonsite

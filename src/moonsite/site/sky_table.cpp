#include "moonsite/site/sky_table.h"

#include <regex>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/sky.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

Json described(const dvec3& body) {
    return {{"azimuth_deg", azimuth_deg(body)},
            {"elevation_deg", elevation_deg(body)},
            {"distance_km", glm::length(body) / 1000}};
}

double parse_step_s(const std::string& text) {
    const std::map<std::string, double> units{
        {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", seconds_per_day}};
    const std::size_t letters = std::min(text.find_first_not_of("0123456789. "), text.size());
    const auto unit = units.find(lower_case(text.substr(letters)));
    const double count = parse_number(text.substr(0, letters)).value_or(0);
    if (unit == units.end() || count * unit->second < 1)
        throw InputError("'{}' is not a step of a second or more, such as 30m, 6h or 1d", text);
    return count * unit->second;
}

std::string table(const Site& site, Instant start, Instant end, double step_s) {
    constexpr double max_rows = 1e6;
    const double steps = (end - start) / step_s;
    if (steps < 0 || steps > max_rows)
        throw InputError("--sky START/END/STEP needs END after START, and at most a million rows");
    const SiteFrame frame = site.frame();
    const auto columns = [&](const dvec3& body, double radius_m) {
        const double clearance = radians(site.manifest().skyline.clearance_deg(body));
        return fmt::format("{:.4f},{:.4f},{:.4f}", azimuth_deg(body), elevation_deg(body),
                           disk_above(clearance * glm::length(body) / radius_m));
    };
    std::string text =
        "utc,sun_azimuth_deg,sun_elevation_deg,sun_visible,earth_azimuth_deg,earth_elevation_deg,earth_"
        "visible\n";
    for (int row = 0; row <= floor_int(steps + 1e-6); ++row) {
        const Sky sky = sky_from_site(frame, start + row * step_s);
        text += fmt::format("{},{},{}\n", format_utc(start + row * step_s),
                            columns(sky.sun, radians(sun_radius_deg) * astronomical_unit_m),
                            columns(sky.earth, earth_radius_m));
    }
    return text;
}

}  // namespace

std::string sky_report(const Site& site, std::string_view when) {
    // A date may itself hold slashes, so a range is told by its second year.
    const std::string text(when.substr(0, 200));
    std::smatch range;
    if (std::regex_match(text, range, std::regex(R"((\d{4}.+?) */ *(\d{4}.+) */ *([^/]+))"))) {
        return table(site, parse_utc(range.str(1)), parse_utc(range.str(2)), parse_step_s(range.str(3)));
    }
    const Sky sky = sky_from_site(site.frame(), parse_utc(when));
    return Json{{"sun", described(sky.sun)}, {"earth", described(sky.earth)}}.dump() + "\n";
}

}  // namespace moonsite

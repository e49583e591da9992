#include "moonsite/terrain/features/own_features.h"

#include "moonsite/core/error.h"
#include "moonsite/geo/frame.h"
#include "moonsite/io/table.h"
#include "moonsite/terrain/craters/crater_profile.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/features/population.h"

namespace moonsite {
namespace {

std::vector<TableRow> rows_of(const fs::path& file, std::vector<std::string> columns) {
    if (file.empty()) return {};
    columns.insert(columns.begin(), {"diameter_m", "x_m", "y_m", "latitude_deg", "longitude_deg"});
    return read_table_rows(file, columns);
}

bool has(const TableRow& row, const std::string& column) {
    return !row.text(column).empty();
}

dvec2 position_of(const TableRow& row, const Config& config) {
    const auto in_metres = [&] {
        return dvec2(row.number("x_m", -max_reach_m, max_reach_m),
                     row.number("y_m", -max_reach_m, max_reach_m));
    };
    if (!has(row, "latitude_deg") && !has(row, "longitude_deg")) return in_metres();

    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
    const dvec3 direction =
        direction_of({row.number("latitude_deg", -90, 90), row.number("longitude_deg", -180, 360)});
    const double apart_m = moon_radius_m * angle_between(direction, frame.axes()[2]);
    if (apart_m > max_reach_m) {
        throw InputError("{}: that place is {:.0f} km from the site, and the limit is {:.0f} km", row.place(),
                         apart_m / 1000, max_reach_m / 1000);
    }
    const dvec2 position = frame.map_position(direction);
    if (!has(row, "x_m") && !has(row, "y_m")) return position;
    if (glm::distance(position, in_metres()) > 1) {
        throw InputError(
            "{}: x_m and y_m are {:.1f} m from that latitude and longitude; keep one pair of columns",
            row.place(), glm::distance(position, in_metres()));
    }
    return in_metres();
}

}  // namespace

std::vector<Crater> read_own_craters(const Config& config) {
    const std::vector<TableRow> rows =
        rows_of(config.features.craters, {"depth_m", "fresh_depth_m", "wear", "age_myr"});
    if (rows.empty()) return {};
    const std::array profiles{CraterProfiles(config.craters), CraterProfiles(config.craters, true)};
    std::vector<Crater> craters;
    craters.reserve(rows.size());
    for (const TableRow& row : rows) {
        const double d = row.number("diameter_m", 0.02, 1e5);
        const double wear_per_myr = diffusivity(config.craters, d) / (d * d);
        constexpr double most_wear = 0.1;
        // One with no age is sharp, as drawn, but has stood long enough to gather smaller craters.
        double age_myr = has(row, "age_myr") ? row.number("age_myr", 0, 4600) : 0.005 / wear_per_myr;
        double wear = has(row, "age_myr") ? std::min(age_myr * wear_per_myr, most_wear) : 0;
        if (has(row, "wear")) {
            wear = row.number("wear", 0, most_wear);
            age_myr = wear / wear_per_myr;
        }
        wear = std::max(wear, CraterProfiles::least_wear);

        double depth_m = has(row, "fresh_depth_m") ? row.number("fresh_depth_m", 0, d / 2)
                                                   : fresh_depth_m(config.craters, d, 0.5);
        if (has(row, "depth_m"))
            depth_m =
                row.number("depth_m", 0, d / 2) / profiles[d >= least_complex_m ? 1 : 0].worn(wear).depth();
        craters.push_back({id_prefix(false, own_group) + craters.size() + 1, position_of(row, config), d,
                           depth_m, wear, std::min(age_myr, 4600.0),
                           has(row, "wear") || has(row, "age_myr")});
    }
    return craters;
}

std::vector<Rock> read_own_rocks(const Config& config) {
    const std::vector<TableRow> rows = rows_of(config.features.rocks, {"height_m"});
    std::vector<Rock> rocks;
    rocks.reserve(rows.size());
    for (const TableRow& row : rows) {
        const double d = row.number("diameter_m", 0.01, 100);
        rocks.push_back(
            {id_prefix(true, own_group) + rocks.size() + 1, position_of(row, config), d,
             has(row, "height_m") ? row.number("height_m", 0.001, 2 * d) : config.rocks.height_ratio * d});
    }
    return rocks;
}

}  // namespace moonsite

#include "moonsite/config/validate.h"

#include "moonsite/config/address.h"
#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

void require_ordered(std::string_view section, std::string_view name, double least, double most) {
    if (least > most)
        throw InputError("{0}.min_{1} ({2}) is above {0}.max_{1} ({3})", section, name, least, most);
}

dvec2 half_size(const RectangleConfig& level) {
    return dvec2(level.columns, level.rows) * level.texel_m / 2.0;
}

void validate_rectangles(const Config& config) {
    const auto& levels = config.levels.rectangles;
    if (levels.empty()) return;
    if (config.rover.path == PathChoice::safe_lane)
        throw InputError("rover.path: auto needs levels that follow the path, and levels.rectangles do not");
    for (std::size_t i = 0; i < levels.size(); ++i) {
        if (levels[i].columns % 64 != 0 || levels[i].rows % 64 != 0) {
            throw InputError("levels.rectangles: the sides of level {} must be multiples of 64", i + 1);
        }
        if (i + 1 == levels.size()) break;
        const RectangleConfig& next = levels[i + 1];
        const dvec2 room = half_size(next) - half_size(levels[i]);
        if (next.texel_m < 2 * levels[i].texel_m ||
            std::min(room.x, room.y) < next.blend_m + 2 * next.texel_m) {
            throw InputError(
                "levels.rectangles: level {} must be at least twice as fine as the next, and lie inside its "
                "blend",
                i + 1);
        }
        if (levels[i].blend_m < 2 * next.texel_m || levels[i].blend_m > 64 * levels[i].texel_m) {
            throw InputError(
                "levels.rectangles: blend_m of level {} must be from two texels of the next to 64 of its own",
                i + 1);
        }
    }
    const dvec2 outer = half_size(levels.back()) - levels.back().texel_m;
    if (std::max(outer.x, outer.y) > 300e3)
        throw InputError("levels.rectangles: the last level reaches beyond 300 km");
    for (const dvec2 point : config.rover.waypoints_m) {
        if (std::abs(point.x) > outer.x || std::abs(point.y) > outer.y) {
            throw InputError("rover.waypoints_m: [{}, {}] lies outside levels.rectangles", point.x, point.y);
        }
    }
}

void validate_auto(const std::vector<DemConfig>& rasters, bool takes_detail) {
    if (std::ranges::count_if(rasters, is_auto, &DemConfig::file) > 1)
        throw InputError("give auto only once");
    for (DemConfig raster : rasters) {
        if (takes_detail) raster.detail_below_m.reset();
        if (is_auto(raster.file) && !dem_options_text(raster).empty())
            throw InputError("auto knows how to read its files; leave out{}",
                             dem_options_text(raster).substr(1));
    }
}

void require_within(const std::string& what, const std::vector<double>& values, double low, double high) {
    for (const double value : values) {
        const bool is_within = value >= low && value <= high;  // not if NaN
        if (!is_within) throw InputError("{} must be from {} to {}, not {}", what, low, high, value);
    }
}

void validate_waypoint(const WaypointConfig& waypoint, const std::string& where) {
    if (waypoint.position_m.size() > 1 || waypoint.look_at_m.size() > 1)
        throw InputError("{}: position_m and look_at_m must each be one point", where);
    if (!waypoint.position_m.empty() && !waypoint.place.empty())
        throw InputError("{}: give position_m or place, not both", where);
    const bool has_angles = waypoint.facing != Facing::as_before || !waypoint.azimuth_deg.empty() ||
                            !waypoint.elevation_deg.empty();
    if (has_angles && !waypoint.look_at_m.empty())
        throw InputError("{}: give look_at_m, or facing, azimuth_deg and elevation_deg, not both", where);
    for (const dvec2 point : waypoint.look_at_m)
        require_within(where + ": look_at_m", {point.x, point.y}, -max_reach_m, max_reach_m);
    require_within(where + ": height_m", waypoint.height_m, 0.5, 1e8);
    require_within(where + ": azimuth_deg", waypoint.azimuth_deg, -360, 360);
    require_within(where + ": elevation_deg", waypoint.elevation_deg, -90, 90);
}

void validate_flights(const std::vector<FlightConfig>& flights) {
    std::set<std::string> names;
    for (const FlightConfig& flight : flights) {
        const auto allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
        if (flight.name.empty() || flight.name.size() > 64 || !std::ranges::all_of(flight.name, allowed)) {
            throw InputError("flights: each needs a name of up to 64 letters, digits and _, not '{}'",
                             flight.name);
        }
        if (!names.insert(lower_case(flight.name)).second)
            throw InputError("flights: two are named {}", flight.name);
        if (flight.waypoints.size() < 2)
            throw InputError("flight {} needs at least two waypoints", flight.name);
        require_within("flight " + flight.name + ": exposure", flight.exposure, -1, 2);
        double seconds = 0;
        for (std::size_t i = 0; i < flight.waypoints.size(); ++i) {
            const std::string where = fmt::format("flight {}, waypoint {}", flight.name, i + 1);
            validate_waypoint(flight.waypoints[i], where);
            if (i == 0) continue;
            require_within(where + ": seconds", {flight.waypoints[i].seconds}, 0.1, 3600);
            seconds += flight.waypoints[i].seconds;
        }
        if (seconds > 3600)
            throw InputError("flight {} lasts {:.0f} s; the limit is an hour", flight.name, seconds);
    }
}

}  // namespace

void validate(const Config& config) {
    if (config.finest_texel_m != std::ldexp(1.0, std::ilogb(config.finest_texel_m))) {
        throw InputError("finest_texel_m must be a power of two, such as {}, not {}",
                         std::ldexp(1.0, std::ilogb(config.finest_texel_m)), config.finest_texel_m);
    }
    require_ordered("craters", "diameter_m", config.craters.min_diameter_m, config.craters.max_diameter_m);
    require_ordered("craters", "depth_ratio", config.craters.min_depth_ratio, config.craters.max_depth_ratio);
    require_ordered("rocks", "diameter_m", config.rocks.min_diameter_m, config.rocks.max_diameter_m);
    validate_rectangles(config);
    validate_flights(config.flights);
    for (const ViewConfig& view : config.views) require_within("views: exposure", view.exposure, -1, 2);
    if (!config.levels.places_m.empty() && !config.levels.rectangles.empty())
        throw InputError("levels.places_m needs levels that follow the path, and levels.rectangles do not");
    for (const dvec2 point : config.levels.places_m)
        require_within("levels.places_m", {point.x, point.y}, -config.levels.reach_m, config.levels.reach_m);
    validate_auto(config.dems, true);
    validate_auto(config.albedo.mosaics, false);
    if (!config.download_mirror.empty() && !is_url(config.download_mirror))
        throw InputError("download_mirror must begin with http:// or https://, not '{}'",
                         config.download_mirror);

    double length = 0;
    const auto& points = config.rover.waypoints_m;
    if (points.empty()) throw InputError("rover.waypoints_m needs at least one point");
    if (config.site.dem_position.size() > 1) throw InputError("site.dem_position must be one point");
    if (config.dems.empty() && (!config.site.dem_position.empty() || !config.rover.dem_waypoints.empty()))
        throw InputError("site.dem_position and rover.dem_waypoints need a DEM; give it with --dem");
    for (const dvec2 point : points) {
        if (glm::length(point) > 10e3)
            throw InputError("rover.waypoints_m: [{}, {}] is over the limit of 10 km from the site", point.x,
                             point.y);
    }
    for (std::size_t i = 1; i < points.size(); ++i) length += glm::distance(points[i - 1], points[i]);
    if (length > 20e3)
        throw InputError("rover.waypoints_m: the path is {:.0f} m long; the limit is 20 km", length);
}

}  // namespace moonsite

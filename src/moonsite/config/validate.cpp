#include "moonsite/config/validate.h"

#include "moonsite/config/address.h"
#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"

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

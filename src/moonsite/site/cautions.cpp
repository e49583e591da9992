#include "moonsite/site/cautions.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// The DEM with the smallest pixel that has data at a point.
const StoredDem* finest_dem_at(const Terrain& terrain, dvec2 point) {
    const StoredDem* finest = nullptr;
    for (const StoredDem& dem : terrain.dems()) {
        if (dem.touches(point, 0) && (finest == nullptr || dem.facts().pixel_m < finest->facts().pixel_m))
            finest = &dem;
    }
    return finest;
}

std::optional<std::string> path_off_the_dem(const Terrain& terrain) {
    if (terrain.dems().empty()) return std::nullopt;
    const StoredDem* at_site = finest_dem_at(terrain, {0, 0});
    const std::vector<dvec2>& path = terrain.config().rover.waypoints_m;
    const auto is_off = [&](dvec2 point) {
        const StoredDem* dem = finest_dem_at(terrain, point);
        // A neighbouring tile has much the same pixel.
        return dem == nullptr ||
               (at_site != nullptr && dem->facts().pixel_m > 1.5 * at_site->facts().pixel_m);
    };
    const auto first = std::ranges::find_if(path, is_off);
    if (first == path.end()) return std::nullopt;
    return fmt::format("{} of {} waypoints outside {}, first [{}, {}]; the ground there is {}",
                       std::ranges::count_if(path, is_off), path.size(),
                       at_site != nullptr ? at_site->facts().name : "every DEM", first->x, first->y,
                       finest_dem_at(terrain, *first) == nullptr ? "statistical" : "a coarser DEM's");
}

/// Of the plane that best fits the ground in a circle.
double tilt_deg(const Terrain& terrain, dvec2 centre, double radius_m) {
    constexpr int texels = 8;
    const Grid grid{radius_m / texels};
    const ivec2 middle(glm::floor(centre / grid.texel_m));
    const Window window{middle.x - texels, middle.y - texels, 2 * texels + 1, 2 * texels + 1};
    const Raster<double> ground = terrain.sample(grid, window, {.ground = true}).ground;
    dvec2 moment(0);
    double spread = 0;
    for_each_texel(window, [&](int x, int y) {
        const dvec2 offset(x - middle.x, y - middle.y);
        if (glm::length(offset) > texels) return;
        moment += offset * ground.at(x, y);
        spread += square(offset.x);
    });
    return degrees(std::atan(glm::length(moment) / spread / grid.texel_m));
}

double distance_to_path_m(const std::vector<dvec2>& path, dvec2 point) {
    double least_m = glm::distance(path[0], point);
    for (std::size_t i = 1; i < path.size(); ++i) {
        const dvec2 leg = path[i] - path[i - 1];
        if (leg == dvec2(0)) continue;
        const double along = std::clamp(glm::dot(point - path[i - 1], leg) / glm::dot(leg, leg), 0.0, 1.0);
        least_m = std::min(least_m, glm::distance(path[i - 1] + along * leg, point));
    }
    return least_m;
}

}  // namespace

std::vector<std::string> cautions(const Terrain& terrain, std::span<const PropSummary> props) {
    const Config& config = terrain.config();
    std::vector<std::string> sentences;
    if (const std::optional<std::string> sentence = path_off_the_dem(terrain)) sentences.push_back(*sentence);

    constexpr double gentle_deg = 5;
    for (const dvec2 pad : config.features.pads_m) {
        const double tilt = tilt_deg(terrain, pad, config.features.pad_radius_m);
        if (tilt > gentle_deg) {
            sentences.push_back(fmt::format(
                "the pad at [{}, {}] tilts {:.0f} degrees; it is cleared, not levelled", pad.x, pad.y, tilt));
        }
    }
    for (const PropSummary& prop : props) {
        const double apart_m = distance_to_path_m(config.rover.waypoints_m, prop.position_m);
        if (apart_m < std::max(prop.size_m.x, prop.size_m.y) / 2) {
            sentences.push_back(fmt::format("the rover's path runs through '{}', {} from its middle",
                                            prop.name, format_length(apart_m)));
        }
    }
    return sentences;
}

}  // namespace moonsite

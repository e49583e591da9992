#include "moonsite/site/cautions.h"

namespace moonsite {
namespace {

double pad_tilt_deg(const Terrain& terrain, dvec2 centre, double radius_m) {
    // On a lattice that is symmetric about the centre, the least-squares gradient separates by axis.
    constexpr int texels = 16;
    const double texel_m = std::max(radius_m, 0.5) / texels;
    const dvec2 first = glm::floor(centre / texel_m);
    const Grid grid{texel_m, centre / texel_m - first};
    const Window window = Window{round_int(first.x), round_int(first.y), 0, 0}.grown(texels);
    const Raster<double> ground = terrain.sample(grid, window, {.ground = true}).ground;
    dvec2 moments(0);
    dvec2 spreads(0);
    for_each_texel(window, [&](int x, int y) {
        const dvec2 offset = grid.centre(x, y) - centre;
        if (glm::length(offset) > texels * texel_m) return;
        moments += offset * ground.at(x, y);
        spreads += offset * offset;
    });
    return degrees(std::atan(glm::length(moments / spreads)));
}

std::optional<dvec2> first_contact(const Terrain& terrain, const RoverPath& path, const Prop& prop) {
    const Box box = box_round(prop.model);
    const dmat3 to_prop = glm::transpose(prop.stance.rotation());
    for (const RoverStop& stop : path) {
        const dvec2 inside =
            to_prop * (terrain.frame().cartesian(stop.position, stop.position.z) - prop.stance.origin);
        const double apart_m = glm::distance(inside, glm::clamp(inside, dvec2(box.min), dvec2(box.max)));
        if (apart_m <= terrain.config().rover.chassis_m / 2) return dvec2(stop.position);
    }
    return std::nullopt;
}

std::optional<PathOffDem> path_off_dem(const Terrain& terrain, const RoverPath& path) {
    // Neighbouring tiles of one product serve as well as the one under the site.
    const std::vector<StoredDem>& dems = terrain.dems();
    if (dems.empty()) return std::nullopt;
    const auto home =
        std::find_if(dems.rbegin(), dems.rend(), [](const StoredDem& dem) { return dem.touches({0, 0}, 0); });
    const DemFacts& facts = (home == dems.rend() ? dems.back() : *home).facts();
    const auto is_off = [&](dvec2 point) {
        return std::ranges::none_of(dems, [&](const StoredDem& dem) {
            return dem.facts().pixel_m < 2 * facts.pixel_m && dem.touches(point, 0);
        });
    };

    PathOffDem off{facts.name, 0, {}};
    for (std::size_t i = 1; i < path.size(); ++i) {
        if (is_off(path[i].position))
            off.length_m += glm::distance(dvec2(path[i].position), dvec2(path[i - 1].position));
    }
    const std::vector<dvec2>& waypoints = terrain.config().rover.waypoints_m;
    for (std::size_t i = 0; i < waypoints.size(); ++i) {
        if (is_off(waypoints[i])) off.waypoints.push_back(i);
    }
    return off.length_m > 0 || !off.waypoints.empty() ? std::optional(off) : std::nullopt;
}

}  // namespace

Cautions find_cautions(const Terrain& terrain, const RoverPath& path, std::span<const Prop> props) {
    Cautions cautions{{}, {}, path_off_dem(terrain, path)};
    const FeatureConfig& features = terrain.config().features;
    for (const dvec2 pad : features.pads_m)
        cautions.pads.push_back({pad, pad_tilt_deg(terrain, pad, features.pad_radius_m)});
    for (std::size_t i = 0; i < props.size(); ++i) {
        if (const auto position = first_contact(terrain, path, props[i]))
            cautions.collisions.push_back({i, *position});
        constexpr double steepest_deg = 12;
        const Stance& stance = props[i].stance;
        const dvec3 up = stance.origin + dvec3(0, 0, moon_radius_m);
        if (const double angle_deg = degrees(angle_between(stance.axes[2], up)); angle_deg > steepest_deg)
            cautions.leans.push_back({i, angle_deg});
    }
    return cautions;
}

}  // namespace moonsite

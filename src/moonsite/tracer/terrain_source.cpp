#include <tbb/task_arena.h>

#include <mutex>

#include "moonsite/core/parallel.h"
#include "moonsite/gpu/globe_map.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/levels/roughness.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/tracer/ground_source.h"

namespace moonsite {
namespace {

/// A millimetre: the finest lattice whose indices fit an int at the edge of the map.
constexpr int finest_traced_octave = -10;

/// Where the globe does not run through the site, it gives way to the terrain this near.
constexpr double plain_m = 400e3;

dvec2 furthest_corner(const Bounds& area) {
    return glm::max(glm::abs(area.min), glm::abs(area.max));
}

/// The whole Moon on the site's map, made when a tile first reaches it.
class DistantMoon {
public:
    explicit DistantMoon(const Terrain& terrain)
        : terrain_(&terrain),
          lattice_(globe_lattice(terrain.config().globe)),
          runs_far_(terrain.geography().is_mapped() &&
                    std::ranges::none_of(terrain.dems(), &StoredDem::is_global) &&
                    std::ranges::none_of(terrain.mosaics(), &StoredDem::is_global)) {}

    /// From 0 to 1. The terrain runs on past the map's edge, and then fades into the globe. It runs further
    /// if it has the globe's features, unless they come from a DEM, of which the site stores no more.
    double share(dvec2 map) const {
        constexpr double far_fade_m = 300e3;
        if (runs_far_) return smooth_step(1 + (glm::length(map) - Geography::reach_m) / far_fade_m);
        constexpr double overrun_m = 60e3;
        constexpr double fade_m = 130e3;
        return smooth_step((glm::length(glm::max(glm::abs(map) - max_reach_m, 0.0)) - overrun_m) / fade_m);
    }

    double height_m(dvec2 map) { return lattice_.at(maps().heights_m, index(map)); }
    double albedo(dvec2 map) { return lattice_.at(maps().albedo, index(map)); }
    double albedo_under(const dvec3& up) {
        return lattice_.at(maps().albedo, lattice_.index(terrain_->frame().axes() * up));
    }

private:
    /// The map shows one hemisphere, so positions beyond it take the limb's values.
    dvec2 index(dvec2 map) const {
        const double outside = glm::length(map) / (0.99999 * moon_radius_m);
        return lattice_.index(terrain_->frame().direction(map / std::max(outside, 1.0)));
    }

    const GlobeFeatures& maps() {
        // While it waits for its own parallel work, this thread must not take a task that would wait for it.
        std::call_once(made_, [&] {
            tbb::this_task_arena::isolate([&] { maps_ = whole_moon(*terrain_, lattice_, plain_m); });
        });
        return maps_;
    }

    const Terrain* terrain_;
    Graticule lattice_;
    bool runs_far_;
    std::once_flag made_;
    GlobeFeatures maps_;
};

Sample heights_of(const Terrain& terrain, DistantMoon& moon, const Grid& grid, const Window& texels) {
    const Bounds area = grid.bounds(texels);
    const dvec2 nearest = glm::clamp(dvec2(0), area.min, area.max);
    Sample sample;
    if (moon.share(nearest) < 1) {
        const bool solid = terrain.rocks().are_solid();
        sample = terrain.sample(grid, texels,
                                {.ground = true, .rock_height = !solid, .solids = solid, .enlarge = true});
    } else {
        sample.ground = {texels, 0};
    }
    if (moon.share(furthest_corner(area)) == 0) return sample;
    sample.solids.clear();
    for_each_texel(texels, [&](int x, int y) {
        const dvec2 map = grid.centre(x, y);
        const double share = moon.share(map);
        sample.ground.at(x, y) = std::lerp(sample.ground.at(x, y), moon.height_m(map), share);
        if (!sample.rock_height.empty()) sample.rock_height.at(x, y) *= static_cast<float>(1 - share);
    });
    return sample;
}

Raster<float> albedo_of(const Terrain& terrain, DistantMoon& moon, double texel_m, const Window& texels) {
    const Grid grid = albedo_grid(texel_m);
    const Window cells = texels.coarsened(albedo_spacing);
    const Window window{cells.x, cells.y, cells.width + 1, cells.height + 1};
    Raster<float> albedo = terrain.sample(grid, window, {.soil_albedo = true}).soil_albedo;
    const dvec2 furthest = furthest_corner(grid.bounds(window));
    const bool has_markings = terrain.geography().is_mapped();
    if (has_markings ? moon.share(furthest) == 0 : glm::length(furthest) <= plain_m) return albedo;
    for_each_texel(window, [&](int x, int y) {
        const dvec2 map = grid.centre(x, y);
        const double share = has_markings
                                 ? moon.share(map)
                                 : smooth_step((glm::length(map) - plain_m) / (max_reach_m - plain_m));
        albedo.at(x, y) = static_cast<float>(std::lerp(double{albedo.at(x, y)}, moon.albedo(map), share));
    });
    return albedo;
}

/// Each level's added slopes are measured once, at the site.
std::vector<double> roughness_of(const Terrain& terrain, std::span<const Lattice> levels) {
    const LightConfig& light = terrain.config().light;
    const double theta_bar_deg = hapke_set(light.hapke_set).theta_bar_deg;
    std::vector<double> variances(levels.size(), 0);
    constexpr Window texels{-24, -24, 48, 48};
    constexpr double level_from_m = 1000;  // Coarser levels add slopes too gentle to count.
    parallel_for(light.resolved_roughness ? levels.size() - 1 : 0, [&](std::size_t i) {
        if (levels[i].texel_m > level_from_m) return;
        const auto field = [&](const Grid& grid) {
            const auto heights = std::make_shared<Sample>(
                terrain.sample(grid, texels.grown(3), {.ground = true, .grain = false, .enlarge = true}));
            return [=](dvec2 map) -> std::optional<GroundPoint> {
                return GroundPoint{
                    bilinear(grid.index(map), [&](int x, int y) { return heights->ground.at(x, y); }),
                    grid.texel_m};
            };
        };
        variances[i] = added_slope_variance(levels[i].grid(), texels, field(levels[i].grid()),
                                            field(levels[i + 1].grid()));
    });
    return unresolved_roughness(variances, theta_bar_deg);
}

/// The most that any rock stands up, over its width.
double tallest_rock_ratio(const Terrain& terrain) {
    const RockConfig& law = terrain.config().rocks;
    constexpr double most_for_own = 2;
    return terrain.config().features.rocks.empty() ? law.height_ratio * (1 + law.height_scatter)
                                                   : most_for_own;
}

}  // namespace

GroundSource terrain_source(const Terrain& terrain) {
    std::vector<Lattice> levels;
    for (int octave = finest_traced_octave; octave <= top_dem_octave; ++octave)
        levels.push_back({std::ldexp(1.0, octave)});
    const auto moon = std::make_shared<DistantMoon>(terrain);
    // A lattice lacks the rocks under `least_texels`, and may miss the tops of those a texel wider.
    const double rock_texels = (Rocks::least_texels + 1) * tallest_rock_ratio(terrain);
    return {.frame = terrain.frame(),
            .levels = levels,
            .detail = Detail::blended,
            .heights =
                [&terrain, moon, levels](int level, const Window& texels) {
                    return heights_of(terrain, *moon, levels[level].grid(), texels);
                },
            .albedo =
                [&terrain, moon, levels](int level, const Window& texels) {
                    return albedo_of(terrain, *moon, levels[level].texel_m, texels);
                },
            .unseen_rocks_m = [rock_texels, offset_m = terrain.config().rocks.height_offset_m](
                                  double texel_m) { return rock_texels * texel_m + offset_m; },
            .roughness = roughness_of(terrain, levels),
            .distant_albedo = [moon](const dvec3& up) { return moon->albedo_under(glm::normalize(up)); }};
}

}  // namespace moonsite

#include "moonsite/levels/albedo_map.h"
#include "moonsite/levels/roughness.h"
#include "moonsite/levels/solids.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/tracer/ground_source.h"

namespace moonsite {
namespace {

/// Where the level ends within the window, the next one stands in, or at the last level's edge the edge
/// itself.
std::optional<Sample> atlas_heights(const Terrain& terrain, const Atlas& atlas, std::size_t index,
                                    const Window& texels) {
    const double origin_m = terrain.frame().origin_height_m();
    const bool has_solids = terrain.rocks().are_solid();
    const Level& level = atlas.levels[index];
    const ivec2 middle(texels.x + texels.width / 2, texels.y + texels.height / 2);
    if (!level.has_texel(middle.x, middle.y)) return std::nullopt;
    Sample sample;
    sample.ground = Raster<double>(texels);
    sample.rock_height = {texels, 0};
    if (has_solids) {
        sample.solids = terrain.sample(level.grid(), texels, {.solids = true, .grain = false}).solids;
        std::erase_if(sample.solids,
                      [&](const SolidRock& solid) { return !shows_solid(atlas.levels, index, solid); });
    }
    for_each_texel(texels, [&](int x, int y) {
        double height_m = 0;
        if (level.has_texel(x, y)) {
            height_m = atlas.height_m(level, x, y);
            // The atlas only flags rocks that are height fields, whose height is in the ground's.
            if (!has_solids && atlas.is_rock(level, x, y))
                sample.rock_height.at(x, y) = std::numeric_limits<float>::min();
        } else if (index + 1 < atlas.levels.size()) {
            height_m = atlas.height_m(atlas.levels[index + 1], level.grid().centre(x, y)).value_or(0);
        } else {
            const Window& all = level.texels;
            height_m = atlas.height_m(level, std::clamp(x, all.x, all.x_end() - 1),
                                      std::clamp(y, all.y, all.y_end() - 1));
        }
        sample.ground.at(x, y) = origin_m + height_m;
    });
    return sample;
}

}  // namespace

GroundSource atlas_source(const Terrain& terrain, const Atlas& atlas) {
    std::vector<Lattice> levels;
    levels.reserve(atlas.levels.size());
    for (const Level& level : atlas.levels)
        levels.push_back({level.texel_m, {level.texels.x, level.texels.y}, level.bounds()});
    const LightConfig& light = terrain.config().light;
    const double theta_bar_deg = hapke_set(light.hapke_set).theta_bar_deg;
    return {
        .frame = terrain.frame(),
        .levels = levels,
        .detail = Detail::stepped,
        .heights = [&](int level,
                       const Window& texels) { return atlas_heights(terrain, atlas, level, texels); },
        .albedo = [&](int level,
                      const Window& texels) { return level_albedo(terrain, atlas.levels, level, texels); },
        .unseen_rocks_m = [](double) { return HUGE_VAL; },  // so that no ray relies on a coarser level
        .roughness = light.resolved_roughness ? unresolved_roughness(atlas, theta_bar_deg)
                                              : std::vector(levels.size(), std::tan(radians(theta_bar_deg)))};
}

}  // namespace moonsite

#include "moonsite/levels/solids.h"

#include "moonsite/levels/pyramid.h"
#include "moonsite/terrain/rocks/rocks.h"

namespace moonsite {

bool shows_solid(std::span<const Level> levels, std::size_t index, const SolidRock& solid) {
    const auto resolves = [&](const Level& level) {
        return solid.rock.diameter_m >= Rocks::least_texels * level.texel_m;
    };
    const Level& level = levels[index];
    if (index + 1 < levels.size() && resolves(levels[index + 1])) return true;
    return resolves(level) && level.has_all(level.grid().covering(solid.area().grown(level.blend_m / 2)));
}

std::vector<SolidOverLeaf> solids_over_leaves(const Atlas& atlas, std::span<const SolidRock> solids,
                                              double origin_m) {
    constexpr int leaves_across = TilePyramid::first_across;
    constexpr double penumbra_diameters = 0.1;
    std::vector<SolidOverLeaf> all;
    for (std::size_t index = 0; index < atlas.levels.size(); ++index) {
        const Level& level = atlas.levels[index];
        // Cells start at texel centres.
        const Grid leaves{level.texel_m * TilePyramid::first_size,
                          (dvec2(level.texels.x, level.texels.y) + 0.5) / double{TilePyramid::first_size}};
        const Window range{0, 0, level.tile_range().width * leaves_across,
                           level.tile_range().height * leaves_across};
        for (std::size_t number = 0; number < solids.size(); ++number) {
            const SolidRock& solid = solids[number];
            const double margin_m = penumbra_diameters * solid.rock.diameter_m;
            const Window beneath = leaves.covering(solid.area().grown(margin_m)).clipped(range);
            if (beneath.empty() || !shows_solid(atlas.levels, index, solid)) continue;
            const int top = ceil_int((solid.bounds.max.z + margin_m - origin_m) / level.step_m());
            for_each_texel(beneath, [&](int x, int y) {
                const Tile& tile = level.tile(x / leaves_across, y / leaves_across);
                if (!tile.present()) return;
                all.push_back({atlas.slot_number(tile), y % leaves_across * leaves_across + x % leaves_across,
                               static_cast<int>(number), top});
            });
        }
    }
    std::ranges::sort(all);
    return all;
}

}  // namespace moonsite

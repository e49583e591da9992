#include "moonsite/levels/level.h"

#include "moonsite/core/raster.h"

namespace moonsite {

bool Level::has_all(const Window& window) const {
    bool all = true;
    const Window local{window.x - texels.x, window.y - texels.y, window.width, window.height};
    for_each_texel(local.coarsened(tile_side), [&](int i, int j) { all = all && has_tile(i, j); });
    return all;
}

Edge::Edge(const Level& level, ivec2 texel) : texel_m_(level.texel_m), blend_m_(level.blend_m) {
    const ivec2 tile = level.tile_of(texel.x, texel.y);
    for_each_texel({tile.x - 1, tile.y - 1, 3, 3}, [&](int i, int j) {
        const Window texels = level.tile_texels(i, j);
        if (!level.has_tile(i, j)) missing_.at(count_++) = dvec2(texels.x, texels.y) + (tile_side - 1) / 2.0;
    });
}

}  // namespace moonsite

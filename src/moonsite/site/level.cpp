#include "moonsite/site/level.h"

#include <limits>

#include "moonsite/core/raster.h"

namespace moonsite {

bool Level::has_all(const Window& window) const {
    bool all = true;
    const Window local{window.x - texels.x, window.y - texels.y, window.width, window.height};
    for_each_texel(local.coarsened(tile_side), [&](int i, int j) { all = all && has_tile(i, j); });
    return all;
}

double Level::to_edge_m(int x, int y) const {
    const ivec2 home = tile_of(x, y);
    const Window own = tile_texels(home.x, home.y);
    const auto gap = [](int side, int offset) {
        if (side == 0) return 0.0;
        return side < 0 ? offset + 0.5 : tile_side - offset - 0.5;
    };
    double nearest = std::numeric_limits<double>::infinity();
    for_each_texel({-1, -1, 3, 3}, [&](int i, int j) {
        if (!has_tile(home.x + i, home.y + j))
            nearest = std::min(nearest, square(gap(i, x - own.x)) + square(gap(j, y - own.y)));
    });
    return std::sqrt(nearest) * texel_m;
}

double Level::weight(int x, int y, double next_texel_m) const {
    return smooth_step((to_edge_m(x, y) - next_texel_m) / (blend_m - next_texel_m));
}

}  // namespace moonsite

#include "moonsite/levels/atlas.h"

namespace moonsite {
namespace {

std::pair<const Tile*, const std::uint8_t*> locate(const Atlas& atlas, const Level& level, int x, int y) {
    const ivec2 local(x - level.texels.x, y - level.texels.y);
    const Tile& tile = level.tile(local.x / tile_side, local.y / tile_side);
    return {&tile, atlas.tile_row(tile, local.y % tile_side) + std::ptrdiff_t{3} * (local.x % tile_side)};
}

}  // namespace

int Atlas::steps(const Level& level, int x, int y) const {
    const auto [tile, pixel] = locate(*this, level, x, y);
    return tile->steps(code(pixel));
}

Raster<double> Atlas::heights_m(const Level& level, const Window& window) const {
    Raster<double> heights(window);
    const double step_m = level.step_m();
    for (int y = window.y; y < window.y_end(); ++y) {
        for (int x = window.x; x < window.x_end();) {
            auto [tile, pixel] = locate(*this, level, x, y);
            const int end = std::min(x + tile_side - (x - level.texels.x) % tile_side, window.x_end());
            for (; x < end; ++x, pixel += 3) heights.at(x, y) = tile->steps(code(pixel)) * step_m;
        }
    }
    return heights;
}

bool Atlas::is_rock(const Level& level, int x, int y) const {
    return locate(*this, level, x, y).second[2] != 0;
}

std::optional<double> Atlas::height_m(const Level& level, dvec2 position) const {
    const dvec2 index = level.grid().index(position);
    const int x = floor_int(index.x);
    const int y = floor_int(index.y);
    if (!level.texels.contains(x, y) || !level.has_all({x, y, 2, 2})) return std::nullopt;
    return bilinear(index, [&](int i, int j) { return steps(level, i, j); }) * level.step_m();
}

std::optional<double> Atlas::height_m(dvec2 position) const {
    const std::optional<GroundPoint> point = ground_at(position);
    return point ? std::optional(point->height_m) : std::nullopt;
}

std::optional<GroundPoint> Atlas::ground_at(dvec2 position) const {
    // Levels nest, so those that surround a position are the last ones.
    auto level =
        std::ranges::partition_point(levels, [&](const Level& l) { return !l.bounds().contains(position); });
    for (; level != levels.end(); ++level) {
        if (const auto height = height_m(*level, position)) return GroundPoint{*height, level->texel_m};
    }
    return std::nullopt;
}

}  // namespace moonsite

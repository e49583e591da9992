#include "moonsite/site/atlas.h"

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
    // Levels nest, so those that surround a position are the last ones.
    auto level =
        std::ranges::partition_point(levels, [&](const Level& l) { return !l.bounds().contains(position); });
    for (; level != levels.end(); ++level) {
        if (const auto height = height_m(*level, position)) return height;
    }
    return std::nullopt;
}

}  // namespace moonsite

#include "moonsite/levels/pyramid.h"

#include <limits>

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

constexpr int node_side = TilePyramid::first_size;
constexpr int across = TilePyramid::first_across;
constexpr int nothing = std::numeric_limits<int>::min();

/// The smallest nodes of one tile. Its last cells end on the first texels of its neighbours.
void bound_own_surface(const Atlas& atlas, const Level& level, int i, int j, TilePyramid& pyramid) {
    const auto row_maxima = [&](int y) {
        std::array<int, across> maxima{};
        const int tile_row = j + y / tile_side;
        if (!level.has_tile(i, tile_row)) {
            maxima.fill(nothing);
            return maxima;
        }
        const Tile& tile = level.tile(i, tile_row);
        const std::uint8_t* pixels = atlas.tile_row(tile, y % tile_side);
        for (int n = 0; n < across; ++n, pixels += std::ptrdiff_t{3} * node_side) {
            const int next = n + 1 < across ? Atlas::code(pixels + 12) : 0;
            maxima[n] = tile.steps(std::max({Atlas::code(pixels), Atlas::code(pixels + 3),
                                             Atlas::code(pixels + 6), Atlas::code(pixels + 9), next}));
        }
        if (level.has_tile(i + 1, tile_row)) {
            const Tile& east = level.tile(i + 1, tile_row);
            maxima.back() =
                std::max(maxima.back(), east.steps(Atlas::code(atlas.tile_row(east, y % tile_side))));
        }
        return maxima;
    };

    auto shared_row = row_maxima(0);
    for (int row = 0; row < across; ++row) {
        auto tops = shared_row;
        for (int y = 1; y <= node_side; ++y) {
            shared_row = row_maxima(row * node_side + y);
            for (int n = 0; n < across; ++n) tops[n] = std::max(tops[n], shared_row[n]);
        }
        for (int n = 0; n < across; ++n) pyramid.nodes[row * across + n] = {tops[n], 0};
    }
}

/// The texels of `fine` whose centres surround a window of the cells of `coarse`, with a little to spare.
Window texels_round(const Level& fine, const Level& coarse, const Window& cells) {
    const dvec2 low = fine.grid().index(coarse.grid().centre(cells.x, cells.y)) - 0.125;
    const dvec2 high = fine.grid().index(coarse.grid().centre(cells.x_end(), cells.y_end())) + 0.125;
    return Window::between(floor_int(low.x), floor_int(low.y), ceil_int(high.x) + 1, ceil_int(high.y) + 1);
}

void include_finer(const Pyramid& pyramid, const Level& fine, const Level& coarse, const Window& cells,
                   Node& node) {
    const Window round = texels_round(fine, coarse, cells);
    const Window part = round.clipped(fine.texels);
    if (part.empty()) return;
    if (fine.has_all(round)) {
        node.finer = TilePyramid::all_finer;
    } else {
        for_each_texel({0, 0, node_side, node_side}, [&](int x, int y) {
            if (fine.has_all(texels_round(fine, coarse, {cells.x + x, cells.y + y, 1, 1})))
                node.finer |= 1U << (y * node_side + x);
        });
    }
    int top = nothing;
    const Window fine_cells{part.x - fine.texels.x, part.y - fine.texels.y, part.width - 1, part.height - 1};
    for_each_texel(fine_cells.coarsened(node_side), [&](int x, int y) {
        const Tile& tile = fine.tile(x / across, y / across);
        if (tile.present()) top = std::max(top, pyramid.of(tile).nodes[y % across * across + x % across].top);
    });
    if (top != nothing) node.top = std::max(node.top, ceil_int(top * fine.texel_m / coarse.texel_m));
}

void merge_upward(TilePyramid& pyramid) {
    Node* below = pyramid.nodes.data();
    for (int n = across; n > 1; n /= 2) {
        Node* above = below + std::ptrdiff_t{n} * n;
        for_each_texel({0, 0, n / 2, n / 2}, [&](int x, int y) {
            Node merged{nothing, TilePyramid::all_finer};
            for (const int corner : {0, 1, n, n + 1}) {
                const Node& child = below[2 * (y * n + x) + corner];
                merged.top = std::max(merged.top, child.top);
                if (child.finer != TilePyramid::all_finer) merged.finer = 0;
            }
            above[y * n / 2 + x] = merged;
        });
        below = above;
    }
}

}  // namespace

Pyramid build_pyramid(const Atlas& atlas, std::span<const SolidOverLeaf> solids) {
    Pyramid pyramid{atlas.slots_across(), Buffer<TilePyramid>(atlas.slot_count())};
    const Level* finer = nullptr;
    for (const Level& level : atlas.levels) {
        parallel_for(level.tile_range().height, [&](std::size_t row) {
            for_each_texel({0, static_cast<int>(row), level.tile_range().width, 1}, [&](int i, int j) {
                if (!level.has_tile(i, j)) return;
                TilePyramid& tile = pyramid.of(level.tile(i, j));
                bound_own_surface(atlas, level, i, j, tile);
                for (const SolidOverLeaf& solid : in_slot(solids, atlas.slot_number(level.tile(i, j))))
                    tile.nodes[solid.leaf].top = std::max(tile.nodes[solid.leaf].top, solid.top);
                const Window cells = level.tile_texels(i, j);
                if (finer && !texels_round(*finer, level, cells).clipped(finer->texels).empty()) {
                    for_each_texel({0, 0, across, across}, [&](int x, int y) {
                        const Window square{cells.x + x * node_side, cells.y + y * node_side, node_side,
                                            node_side};
                        include_finer(pyramid, *finer, level, square, tile.nodes[y * across + x]);
                    });
                }
                merge_upward(tile);
            });
        });
        finer = &level;
    }
    return pyramid;
}

}  // namespace moonsite

#include "moonsite/levels/layout.h"

#include <span>

#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/raster.h"

namespace moonsite {
namespace {

constexpr int max_slots_across = max_image_side / tile_side;

Level empty_level(double texel_m, const Window& texels, double blend_m) {
    return {
        texel_m, texels, blend_m,
        std::vector<Tile>(static_cast<std::size_t>(texels.width / tile_side) * (texels.height / tile_side))};
}

/// Each keeps its shape, on shelves as wide as the widest.
Layout rectangles(std::span<const RectangleConfig> shapes) {
    Layout layout{.levels = {},
                  .atlas_size = {std::ranges::max(shapes, {}, &RectangleConfig::columns).columns, 0}};
    ivec2 corner(0);
    for (const RectangleConfig& shape : shapes) {
        if (corner.x + shape.columns > layout.atlas_size.x) corner = {0, layout.atlas_size.y};
        Level level = empty_level(
            shape.texel_m, {-shape.columns / 2, -shape.rows / 2, shape.columns, shape.rows}, shape.blend_m);
        for_each_texel(level.tile_range(),
                       [&](int i, int j) { level.tile(i, j).slot = corner / tile_side + ivec2(i, j); });
        layout.levels.push_back(std::move(level));
        layout.atlas_size.y = std::max(layout.atlas_size.y, corner.y + shape.rows);
        corner.x += shape.columns;
    }
    if (layout.atlas_size.y > max_image_side) {
        throw InputError("levels.rectangles need an atlas {} texels high; the limit is {}",
                         layout.atlas_size.y, max_image_side);
    }
    return layout;
}

/// The tiles within `margin` texels of the path or of a spot, along either axis, in slots that are yet to be
/// numbered.
Level along_path(std::span<const dvec2> path, std::span<const dvec2> spots, double texel_m, double margin) {
    const Grid tiles{texel_m * tile_side};
    const double margin_m = margin * texel_m;
    Bounds box{path[0], path[0]};
    for (const dvec2 point : spots) box = {glm::min(box.min, point), glm::max(box.max, point)};
    for (const dvec2 point : path) box = {glm::min(box.min, point), glm::max(box.max, point)};
    const Window range = tiles.covering(box.grown(margin_m));
    constexpr int blend_texels = 32;
    Level level = empty_level(
        texel_m,
        {range.x * tile_side, range.y * tile_side, range.width * tile_side, range.height * tile_side},
        blend_texels * texel_m);
    const auto cover = [&](dvec2 point) {
        for_each_texel(tiles.covering(Bounds::around(point, margin_m)).clipped(range),
                       [&](int i, int j) { level.tile(i - range.x, j - range.y).slot = ivec2(0); });
    };
    std::ranges::for_each(spots, cover);
    for (std::size_t leg = 0; leg < path.size(); ++leg) {
        const dvec2 from = path[leg];
        const dvec2 to = path[std::min(leg + 1, path.size() - 1)];
        const int stops = ceil_int(glm::distance(from, to) / tiles.texel_m) + 1;
        for (int stop = 0; stop <= stops; ++stop)
            cover(from + (to - from) * (static_cast<double>(stop) / stops));
    }
    return level;
}

Layout nested(const Config& config) {
    const double margin = 512 * config.levels.quality;
    const double reach_m = config.levels.reach_m;
    // The last level stretches a little, rather than have another after it.
    const int finest = std::ilogb(config.finest_texel_m);
    const int coarsest = std::max(ceil_int(std::log2(reach_m / (1.25 * margin))), finest);

    // Ground is as fine round a prop as along the path, unless it is so far off that the levels' indices
    // would swell.
    std::vector<dvec2> spots;
    for (const PropConfig& prop : config.props) {
        const auto is_near = [&](dvec2 waypoint) {
            return glm::distance(waypoint, prop.position_m.at(0)) < 500;
        };
        if (std::ranges::any_of(config.rover.waypoints_m, is_near)) spots.push_back(prop.position_m[0]);
    }

    Layout layout;
    int slots = 0;
    for (int octave = coarsest; octave >= finest; --octave) {
        const double texel_m = std::ldexp(1.0, octave);
        Level level = along_path(config.rover.waypoints_m, spots, texel_m,
                                 octave == coarsest ? std::max(margin, reach_m / texel_m) : margin);
        if (octave == coarsest) {
            level.blend_m = 0;
            for (Tile& tile : level.tiles) tile.slot = ivec2(0);
        }
        const auto count = static_cast<int>(std::ranges::count_if(level.tiles, &Tile::present));
        constexpr std::size_t max_index_entries = 1 << 22;
        if (slots + count > square(max_slots_across) || level.tiles.size() > max_index_entries) {
            layout.dropped_levels = octave - finest + 1;
            break;
        }
        slots += count;
        layout.levels.insert(layout.levels.begin(), std::move(level));
    }

    const int across = ceil_int(std::sqrt(slots));
    layout.atlas_size = ivec2(across, ceil_div(slots, across)) * tile_side;
    int slot = 0;
    for (Level& level : layout.levels) {
        for (Tile& tile : level.tiles) {
            if (!tile.present()) continue;
            tile.slot = {slot % across, slot / across};
            ++slot;
        }
    }
    return layout;
}

}  // namespace

Layout plan_layout(const Config& config) {
    return config.levels.rectangles.empty() ? nested(config) : rectangles(config.levels.rectangles);
}

}  // namespace moonsite

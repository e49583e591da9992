#include "moonsite/levels/layout.h"

#include <utility>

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

/// What the nested levels follow.
struct Route {
    std::span<const dvec2> path;
    std::vector<Viewpoint> viewpoints;
};

Route route_of(const Config& config, std::span<const Viewpoint> viewpoints) {
    Route route{config.rover.waypoints_m, {}};
    // Ground is as fine round a prop as along the path, if the rover comes near enough to see it.
    for (const PropConfig& prop : config.props) {
        const auto is_near = [&](dvec2 waypoint) {
            return glm::distance(waypoint, prop.position_m.at(0)) < 500;
        };
        if (std::ranges::any_of(route.path, is_near)) route.viewpoints.push_back({prop.position_m[0], 0});
    }
    route.viewpoints.insert(route.viewpoints.end(), viewpoints.begin(), viewpoints.end());
    // The nearer have the first claim on a level's index.
    std::ranges::stable_sort(route.viewpoints, {}, [&](const Viewpoint& viewpoint) {
        return glm::distance(viewpoint.position, route.path[0]);
    });
    return route;
}

/// A level's index has an entry for every tile of the rectangle round it, present or not.
bool is_indexable(const Window& tiles) {
    constexpr double max_index_entries = 1 << 23;
    return 1.0 * tiles.width * tiles.height <= max_index_entries;
}

/// The tiles within a margin of a point, along either axis.
struct Reach {
    double texel_m;
    double margin_m;

    double tile_m() const { return texel_m * tile_side; }
    Window round(dvec2 point) const { return Grid{tile_m()}.covering(Bounds::around(point, margin_m)); }
};

/// The tiles of `range` that the route reaches, in slots that are yet to be numbered.
Level along(const Route& route, const Reach& reach, const Window& range) {
    constexpr int blend_texels = 32;
    Level level = empty_level(
        reach.texel_m,
        {range.x * tile_side, range.y * tile_side, range.width * tile_side, range.height * tile_side},
        blend_texels * reach.texel_m);
    Window last;
    const auto cover = [&](dvec2 point) {
        const Window tiles = reach.round(point).clipped(range);
        if (std::exchange(last, tiles) == tiles) return;
        for_each_texel(tiles, [&](int i, int j) { level.tile(i - range.x, j - range.y).slot = ivec2(0); });
    };
    for (const Viewpoint& viewpoint : route.viewpoints) cover(viewpoint.position);
    for (std::size_t leg = 0; leg < route.path.size(); ++leg) {
        const dvec2 from = route.path[leg];
        const dvec2 to = route.path[std::min(leg + 1, route.path.size() - 1)];
        const int stops = ceil_int(glm::distance(from, to) / reach.tile_m()) + 1;
        for (int stop = 0; stop <= stops; ++stop)
            cover(from + (to - from) * (static_cast<double>(stop) / stops));
    }
    return level;
}

/// From the coarsest level down, as many as fit at this quality. Their slots are yet to be numbered.
Layout nested(const Config& config, Route route, double quality) {
    const double margin = margin_texels * quality;
    const double reach_m = config.levels.reach_m;
    // The last level stretches a little, rather than have another after it.
    const int finest = std::ilogb(config.finest_texel_m);
    const int coarsest = std::max(ceil_int(std::log2(reach_m / (1.25 * margin))), finest);

    Layout layout{.levels = {}, .quality = quality};
    std::ptrdiff_t slots = 0;
    for (int octave = coarsest; octave >= finest; --octave) {
        const double texel_m = std::ldexp(1.0, octave);
        const Reach reach{texel_m, std::max(margin * texel_m, octave == coarsest ? reach_m : 0)};
        Window range = reach.round(route.path[0]);
        for (const dvec2 point : route.path) range = range.joined(reach.round(point));
        layout.dropped_levels = octave - finest + 1;
        if (!is_indexable(range)) break;

        // A viewpoint that one level leaves out is in no finer one, so the levels nest.
        std::erase_if(route.viewpoints, [&](const Viewpoint& viewpoint) {
            if (viewpoint.height_m >= margin * texel_m) return true;
            const Window wider = range.joined(reach.round(viewpoint.position));
            if (is_indexable(wider)) range = wider;
            layout.far_viewpoints += range == wider ? 0 : 1;
            return range != wider;
        });

        Level level = along(route, reach, range);
        if (octave == coarsest) {
            level.blend_m = 0;
            for (Tile& tile : level.tiles) tile.slot = ivec2(0);
        }
        slots += std::ranges::count_if(level.tiles, &Tile::present);
        if (slots > max_atlas_slots) break;
        layout.levels.insert(layout.levels.begin(), std::move(level));
        layout.dropped_levels = 0;
    }
    return layout;
}

/// Narrow levels cost less of the picture than a missing one, so width is given up first.
Layout widest_that_fits(const Config& config, const Route& route) {
    constexpr double least_quality = 0.25;
    Layout asked = nested(config, route, config.levels.quality);
    if (asked.dropped_levels == 0) return asked;
    Layout best = nested(config, route, least_quality);
    if (best.dropped_levels == asked.dropped_levels) return asked;
    constexpr double precision = 1.0 / 16;
    for (double too_high = asked.quality; too_high - best.quality > precision;) {
        Layout between = nested(config, route, (best.quality + too_high) / 2);
        if (between.dropped_levels > best.dropped_levels) {
            too_high = between.quality;
        } else {
            best = std::move(between);
        }
    }
    best.is_narrowed = true;
    return best;
}

/// In the order of the levels' indices, in an atlas that is square until it is as wide as an image can be.
void number_slots(Layout& layout) {
    int slots = 0;
    for (const Level& level : layout.levels)
        slots += static_cast<int>(std::ranges::count_if(level.tiles, &Tile::present));
    const int across = std::min(ceil_int(std::sqrt(slots)), max_slots_across);
    layout.atlas_size = ivec2(across, ceil_div(slots, across)) * tile_side;
    int slot = 0;
    for (Level& level : layout.levels) {
        for (Tile& tile : level.tiles) {
            if (!tile.present()) continue;
            tile.slot = {slot % across, slot / across};
            ++slot;
        }
    }
}

}  // namespace

Layout plan_layout(const Config& config, std::span<const Viewpoint> viewpoints) {
    if (!config.levels.rectangles.empty()) {
        Layout layout = rectangles(config.levels.rectangles);
        layout.quality = config.levels.quality;
        return layout;
    }
    Layout layout = widest_that_fits(config, route_of(config, viewpoints));
    if (layout.levels.empty())
        throw InputError("the rover's path and the places to visit are too far apart for one site");
    number_slots(layout);
    return layout;
}

}  // namespace moonsite

// The delivered surface: every level's tiles in one RGB image. R and G are the high and low byte of a height
// code, and B is 255 on a rock. The heights leave out solid rocks and the soil's grain. Within a tile, the
// file's rows run from south to north.
#pragma once

#include <optional>

#include "moonsite/core/image.h"
#include "moonsite/core/raster.h"
#include "moonsite/geo/ray_cast.h"
#include "moonsite/levels/level.h"
#include "moonsite/terrain/rocks/solid.h"

namespace moonsite {

struct Atlas {
    std::vector<Level> levels;
    Image image;

    /// The solid rocks of all the levels, each once, if the atlas is fresh from the terrain. See `solids_of`.
    std::optional<std::vector<SolidRock>> solids{};

    int slots_across() const { return image.width / tile_side; }
    int slot_count() const { return slots_across() * (image.height / tile_side); }
    int slot_number(const Tile& tile) const { return tile.slot.y * slots_across() + tile.slot.x; }

    static int code(const std::uint8_t* pixel) { return pixel[0] * 256 + pixel[1]; }

    /// The south-west pixel of row `y` of a tile.
    const std::uint8_t* tile_row(const Tile& tile, int y) const {
        return image.pixel(tile.slot.x * tile_side, tile.slot.y * tile_side + y);
    }

    /// Of a texel that the level has. Heights are above the site's origin.
    int steps(const Level& level, int x, int y) const;
    double height_m(const Level& level, int x, int y) const { return steps(level, x, y) * level.step_m(); }
    bool is_rock(const Level& level, int x, int y) const;

    /// Of a window that the level has all of.
    Raster<double> heights_m(const Level& level, const Window& window) const;

    /// Bilinear between texel centres, or nothing if the level lacks one of the four.
    std::optional<double> height_m(const Level& level, dvec2 position) const;

    /// From the finest level that has the position.
    std::optional<GroundPoint> ground_at(dvec2 position) const;
    std::optional<double> height_m(dvec2 position) const;
    HeightField height_field() const {
        return [this](dvec2 position) { return ground_at(position); };
    }
};

}  // namespace moonsite

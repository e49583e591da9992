// The soil's albedo in each level: bilinear between samples at every fourth texel.
#pragma once

#include <array>

#include "moonsite/levels/atlas.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

inline constexpr int albedo_spacing = 4;
inline constexpr int albedo_cells = tile_side / albedo_spacing;

/// A code of `albedo_code_of_one` is an albedo of 1.
inline constexpr int albedo_code_of_one = 100;

/// Sample (i, j) lies on the centre of texel (4 i, 4 j).
inline Grid albedo_grid(double texel_m) {
    return {albedo_spacing * texel_m, dvec2(0.5 / albedo_spacing - 0.5)};
}

/// The samples round a window of a level's tiles. Like its heights, they fade into the next level's at its
/// edge.
Raster<float> level_albedo(const Terrain& terrain, std::span<const Level> levels, std::size_t index,
                           const Window& texels);

}  // namespace moonsite

// How the ground looks from orbit, as numbers that a photograph has too.
#pragma once

#include <array>

#include "moonsite/terrain/terrain.h"

namespace moonsite {

inline constexpr int texture_bands = 4;

/// Of ground shaded from above under a 35 degree Sun at 0.5 m a pixel, in differences of Gaussian blurs from
/// 1 to 16 pixels.
struct Texture {
    std::array<double, texture_bands> relative_rms;  ///< To that of the second band.
    std::array<double, texture_bands> tail;  ///< The 99th percentile over the median: 3.9 for a Gaussian.
};

/// Of several windows near the site.
std::vector<Texture> measure_texture(const Terrain& terrain);

}  // namespace moonsite

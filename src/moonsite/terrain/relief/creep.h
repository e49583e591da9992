// Soil creeping down a slope wrinkles along the contours: the "elephant hide" of orbital photographs.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// The two octaves whose bands hold waves of 2 to 12 m.
inline bool creeps(const ReliefConfig& law, int octave) {
    return law.creep > 0 && (octave == -1 || octave == 0);
}

/// Adds `band`, which has a margin of one texel, and where `parent` is steep its derivative down the slope.
void add_crept_band(const ReliefConfig& law, int octave, const Raster<float>& band,
                    const Raster<float>& parent, Raster<float>& heights);

}  // namespace moonsite

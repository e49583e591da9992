// How rough a DEM is, and how much relief continues it.
#pragma once

#include "moonsite/terrain/relief/relief.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// A mare's median bend is about this, from metres to hundreds of metres.
inline constexpr double mare_bend = 0.03;

/// The median change of slope from one lag to the next; 0 if too little of the raster can tell. It needs no
/// whole rectangle, and ignores the spikes of laser shots.
double median_bend(const Raster<float>& heights, int lag, double texel_m);

/// What multiplies each band of relief on a DEM, so that the spectrum runs straight from the DEM's roughness,
/// at the scale that it resolves, to the law's at the scale of the soil.
class ReliefGain {
public:
    /// Measures the DEM where it is nearest the site.
    ReliefGain(const StoredDem& dem, const Relief& relief, const CraterConfig& craters);

    float in_octave(int octave) const;

private:
    int resolved_octave_;
    double at_resolution_ = 1;
};

}  // namespace moonsite

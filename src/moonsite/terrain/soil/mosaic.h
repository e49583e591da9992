// A real picture of the ground's brightness.
#pragma once

#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// A mosaic's units are unknown, so its brightness is taken relative to the ground round the site, which has
/// the albedo of the Hapke set.
class AlbedoMosaic {
public:
    /// `stored` must outlive this.
    explicit AlbedoMosaic(const StoredDem& stored);

    /// It shows the haloes and walls of craters from this size up, so no others are added.
    double narrowest_seen_m() const { return stored_->facts().pixel_m; }
    bool shows(dvec2 centre, double diameter_m) const {
        return diameter_m >= narrowest_seen_m() && stored_->touches(centre, diameter_m / 2);
    }

    /// Replaces `albedo` by `gain` times its own where it has data, fading in from its edge. Where the site
    /// does not store an octave, the next coarser one serves.
    void lay_over(const Grid& grid, double gain, Raster<float>& albedo) const;

    /// NaN unless it is global and has data there.
    double on_globe(Place place) const;

private:
    struct Reading {
        double brightness;
        double coverage;  ///< From 0 to 1.
    };

    Reading read(int octave, dvec2 position) const;

    const StoredDem* stored_;
    double at_site_ = 1;
};

}  // namespace moonsite

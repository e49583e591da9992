// The globe on the site's map. Near the site the ground follows the site's laws alone. Further out it takes
// the globe's large craters and its markings, and is higher and rougher in the highlands than on the maria.
#pragma once

#include "moonsite/core/raster.h"
#include "moonsite/terrain/globe/impacts.h"

namespace moonsite {

class Geography {
public:
    /// It is known this far from the site.
    static constexpr double reach_m = 1200e3;

    /// Changes nothing unless the globe is mapped and runs through the site.
    explicit Geography(const Config& config);

    bool is_mapped() const { return !markings_.empty(); }

    /// The globe's, but for those that would reach the site or that the site's own law supplies.
    const std::vector<Crater>& craters() const { return craters_; }

    /// Whether one of the site's random craters gives way: to the globe's of its size, or to the lava.
    bool displaces(const Crater& crater) const {
        return (crater.age_myr > lava_age_myr || crater.diameter_m >= least_impact_m) && is_mapped() &&
               displaces_old_or_large(crater);
    }

    /// What multiplies each texel of an octave's band of relief; empty if that is 1 throughout.
    Raster<float> relief_gains(int octave, const Window& window) const;

    /// In the one octave that holds it, adds the height of the highlands over the maria.
    void add_levels(int octave, Raster<float>& heights) const;

    /// Relative to the soil at the site.
    Raster<float> albedo(const Grid& grid, const Window& window) const;

private:
    void map_craters(const Face& face, const Config& config);
    bool displaces_old_or_large(const Crater& crater) const;
    Marking marking(dvec2 position) const;

    /// From 0 to 1: how far the ground at a texel is of the other kind than the site's. A coarse octave is
    /// upsampled over a wide area, so it keeps further from the site.
    double otherness(int octave, int x, int y) const;

    bool on_mare_;
    double step_m_ = 0;  ///< From the site's kind of ground up to the other.
    Raster<Marking> markings_;
    std::vector<Crater> craters_;
};

}  // namespace moonsite

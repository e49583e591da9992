// Blocks that young craters threw out. One dense scatter covers the plane, and a block exists where the
// craters near it call for that density; so blocks keep their ids, and overlapping blankets share none.
#pragma once

#include "moonsite/terrain/craters/craters.h"

namespace moonsite {

class Ejecta {
public:
    static constexpr double reach_radii = 3.5;

    /// `craters` must outlive this.
    Ejecta(const Config& config, const Craters& craters);

    /// From 0 to 1: the blocks left on a crater's rim, against those of a large new one.
    double blockiness(const Crater& crater) const;

    /// Metres. Blocks thin out over the octave below this.
    static double largest_block_m(const Crater& crater);

    /// Visits at least the blocks within `reach` of their own radii of `area`.
    void for_each_near(const Bounds& area, double reach, double min_diameter_m,
                       const std::function<void(const Disc&)>& visit) const;

private:
    const Craters* craters_;
    double from_m_;
    std::vector<SizeClass> classes_;
};

}  // namespace moonsite

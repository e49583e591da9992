#pragma once

#include "moonsite/site/layout.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

struct FeatureCounts {
    std::size_t craters = 0;
    std::size_t rocks = 0;
};

/// A few lines on what a site holds, and on what was understood of each DEM.
std::string site_summary(const Terrain& terrain, const Layout& layout, const FeatureCounts& counts);

}  // namespace moonsite

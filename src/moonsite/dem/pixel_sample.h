// What a raster's values say of themselves where its tags are silent.
#pragma once

#include "moonsite/dem/tiles.h"

namespace moonsite {

/// Rows spread over the whole raster. The last is always among them, since its absence shows a file cut
/// short.
struct PixelSample {
    explicit PixelSample(const Tiles& tiles);

    std::vector<std::vector<double>> rows;  ///< NaN where there is no data.
    double spacing_m;                       ///< Along a row.

    /// Those that are not NaN, row by row.
    std::vector<double> values() const;

    /// The size of each difference between values `lag` apart along a row.
    std::vector<double> differences(std::size_t lag) const;
};

/// The values that fill holes and borders though no tag says so: the customary ones where they lie far from
/// the data, and those or a corner's where they meet the data in a cliff.
std::vector<double> untagged_no_data(const PixelSample& sample);

/// The step to which heights were rounded, or 0. `scale` is metres per stored unit.
double rounding_step_m(std::span<const double> stored, double scale);

/// The value that `fraction` of them are below. There must be some.
double quantile(std::vector<double> values, double fraction);

}  // namespace moonsite

// A14b and A14c: slopes over a baseline. A slope is along one axis.
#pragma once

#include "moonsite/verify/report/check.h"
#include "moonsite/verify/report/plot.h"
#include "moonsite/verify/statistics/cores.h"

namespace moonsite {

/// A site is too small to pin down its mean slope, which its longest waves set. So the kernels' slope is held
/// to the law within `tolerance`, and the atlas is held to the kernels by how much its slope changes from one
/// baseline to the next.
Check check_slope(const std::string& id, double lag_m, double tolerance, const Terrain& terrain,
                  std::span<const Core> cores);

/// The median slope of the whole delivered surface against baseline.
Plot slope_plot(const Terrain& terrain, std::span<const Core> cores);

}  // namespace moonsite

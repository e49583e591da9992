// L02 for a site that asked for a slope. The fit that met the request sampled the craters and took the relief
// from its law; this shares neither its code nor its places, and measures the finished ground.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// The median slope along one axis of the ground that `fitted` gives, against what `nominal` asked for.
Measurement measure_median_slope(const Config& nominal, const Config& fitted);

}  // namespace moonsite

// Statistics of relief and craters together, over the whole landscape and not one place in it.
#pragma once

#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// Squares of `side` texels, scattered up to `reach_m` from the site.
std::vector<Window> survey_windows(const Grid& grid, int side, int count, double reach_m);

/// Height differences over one baseline, along both axes. The craters' are sampled. The relief's are Gaussian
/// with a known variance, which takes out most of the scatter between one place and another.
class SlopeSurvey {
public:
    static constexpr int fitting_windows = 256;

    SlopeSurvey(const Config& config, double baseline_m, int windows);

    /// With the craters' depths and the relief multiplied by these.
    double median_deg(double crater_gain = 1, double relief_gain = 1) const;

private:
    double baseline_m_;
    double relief_rms_m_;
    std::vector<double> crater_quantiles_m_;
};

/// If `slope.median_deg` asks for a slope, sets the relief's height and the craters' depth to give it. The
/// result does not depend on what those two were.
void fit_slope(Config& config);

}  // namespace moonsite

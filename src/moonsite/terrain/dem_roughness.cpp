#include "moonsite/terrain/dem_roughness.h"

#include "moonsite/terrain/features/laws.h"

namespace moonsite {
namespace {

/// Its band holds waves of about 1.5 m. From here down, all ground is soil and equally rough.
constexpr int soil_octave = -2;

// A DEM that was smoothed flat still has ground on it, and a noisy one is not as rough as it seems.
constexpr double least_gain = 0.1;
constexpr double most_gain = 2;

/// The median bend of the statistical ground, relief and craters together.
double statistical_bend(const Relief& relief, const CraterConfig& craters, double lag_m, int finest_octave) {
    constexpr double median_over_rms = 0.6745;  // of a Gaussian's magnitude
    const double second_difference_m2 = 4 * square(relief.rms_difference_m(lag_m, finest_octave)) -
                                        square(relief.rms_difference_m(2 * lag_m, finest_octave));
    const double of_relief = median_over_rms * std::sqrt(std::max(second_difference_m2, 0.0)) / lag_m;

    // Craters at equilibrium, N D^2 = 0.1, make up what a mare's relief leaves of its bend.
    constexpr double equilibrium = 0.1;
    constexpr double bend_at_equilibrium = 0.026;
    const double density = craters_wider_than(craters, 2 * lag_m) * square(2 * lag_m) / equilibrium;
    return std::hypot(of_relief, bend_at_equilibrium * craters.depth_scale * std::sqrt(density));
}

}  // namespace

double median_bend(const Raster<float>& heights, int lag, double texel_m) {
    constexpr double enough_points = 200 * 200;
    constexpr std::size_t fewest_bends = 100;
    const Window inner = heights.window().grown(-lag);
    if (inner.empty()) return 0;
    const int stride = std::max(round_int(std::sqrt(inner.width / enough_points * inner.height)), 1);
    std::vector<float> bends;
    for (int y = inner.y; y < inner.y_end(); y += stride) {
        for (int x = inner.x; x < inner.x_end(); x += stride) {
            for (const ivec2 step : {ivec2(lag, 0), ivec2(0, lag)}) {
                const float ends = heights.at(x - step.x, y - step.y) + heights.at(x + step.x, y + step.y);
                if (const float bend = std::abs(ends - 2 * heights.at(x, y)); !std::isnan(bend))
                    bends.push_back(bend);
            }
        }
    }
    if (bends.size() < fewest_bends) return 0;
    const auto middle = bends.begin() + std::ssize(bends) / 2;
    std::ranges::nth_element(bends, middle);
    return *middle / (lag * texel_m);
}

ReliefGain::ReliefGain(const StoredDem& dem, const Relief& relief, const CraterConfig& craters)
    : resolved_octave_(dem.resolved_octave()) {
    if (relief.law().on_dems == ReliefOnDems::whole || resolved_octave_ <= soil_octave) return;
    constexpr int lag = 2;  // texels, which is about the resolution
    constexpr int reach = 48;
    const Grid grid = Grid::of_octave(resolved_octave_);
    const Window near = grid.covering(Bounds::around(dem.nearest_to_site(), reach * grid.texel_m));
    const Raster<float> heights =
        dem.heights(resolved_octave_, near.clipped(dem.stored_window(resolved_octave_)));
    const double measured = median_bend(heights, lag, grid.texel_m);
    const double expected = statistical_bend(relief, craters, lag * grid.texel_m,
                                             std::max(resolved_octave_, relief.finest_octave()));
    if (measured > 0 && expected > 0) at_resolution_ = std::clamp(measured / expected, least_gain, most_gain);
}

float ReliefGain::in_octave(int octave) const {
    assert(octave < resolved_octave_);
    if (octave <= soil_octave) return 1;
    const double from_soil = static_cast<double>(octave - soil_octave) / (resolved_octave_ - 1 - soil_octave);
    return static_cast<float>(std::pow(at_resolution_, from_soil));
}

}  // namespace moonsite

#include "moonsite/terrain/survey.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

/// Where an increasing function crosses 0.
template <class Function>
double root(double low, double high, Function f) {
    for (int step = 0; step < 36; ++step) (f((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
    return (low + high) / 2;
}

}  // namespace

std::vector<Window> survey_windows(const Grid& grid, int side, int count, double reach_m) {
    Random random(Key(0, Layer::survey));
    std::vector<Window> windows(count);
    for (Window& window : windows) {
        const dvec2 centre{random.uniform(-reach_m, reach_m), random.uniform(-reach_m, reach_m)};
        const ivec2 corner = ivec2(centre / grid.texel_m) - side / 2;
        window = {corner.x, corner.y, side, side};
    }
    return windows;
}

SlopeSurvey::SlopeSurvey(const Config& config, double baseline_m, int windows) : baseline_m_(baseline_m) {
    Config cratered = config;
    cratered.relief.rms_at_1m_m = 0;
    cratered.relief.creep = 0;
    cratered.dems.clear();
    cratered.albedo.mosaics.clear();
    cratered.features = {};
    cratered.globe.through_site = false;
    const Terrain craters(cratered);
    constexpr int lag = 4;
    const Grid grid{baseline_m / lag};
    const Relief relief(config);
    relief_rms_m_ = relief.rms_difference_m(baseline_m, relief.finest_octave());

    constexpr int side = 96;
    constexpr int stride = 3;
    constexpr std::size_t per_window = 2 * square(side / stride);
    const std::vector<Window> places = survey_windows(
        grid, side, windows, std::min(10 * config.craters.max_diameter_m + 1e3 * baseline_m, 400e3));
    std::vector<double> rises(places.size() * per_window);
    parallel_for(places.size(), [&](std::size_t i) {
        const Window& w = places[i];
        const Raster<double> h = craters.sample(grid, w.grown(lag), {.ground = true}).ground;
        double* rise = &rises[i * per_window];
        for_each_texel({0, 0, side / stride, side / stride}, [&](int u, int v) {
            const int x = w.x + stride * u;
            const int y = w.y + stride * v;
            *rise++ = std::abs(h.at(x + lag, y) - h.at(x, y));
            *rise++ = std::abs(h.at(x, y + lag) - h.at(x, y));
        });
    });
    std::ranges::sort(rises);
    constexpr std::size_t quantiles = 256;
    for (std::size_t i = 0; i < quantiles; ++i)
        crater_quantiles_m_.push_back(rises[(2 * i + 1) * rises.size() / (2 * quantiles)]);
}

double SlopeSurvey::median_deg(double crater_gain, double relief_gain) const {
    const double spread_m = std::numbers::sqrt2 * relief_gain * relief_rms_m_ + 1e-12;
    const double median_m = root(0, 10 * baseline_m_, [&](double limit_m) {
        double within = 0;
        for (const double rise_m : crater_quantiles_m_) {
            within += std::erf((limit_m - crater_gain * rise_m) / spread_m) +
                      std::erf((limit_m + crater_gain * rise_m) / spread_m);
        }
        return within / static_cast<double>(crater_quantiles_m_.size()) - 1;
    });
    return degrees(std::atan(median_m / baseline_m_));
}

void fit_slope(Config& config) {
    const double wanted_deg = config.slope.median_deg;
    if (wanted_deg == 0) return;
    if (config.slope.baseline_m < 4 * config.finest_texel_m)
        throw InputError("slope.baseline_m must be at least four times finest_texel_m");
    constexpr double most_rms_m = 0.5;
    config.relief.rms_at_1m_m = most_rms_m;
    config.craters.depth_scale = 1;
    const SlopeSurvey survey(config, config.slope.baseline_m, SlopeSurvey::fitting_windows);
    if (survey.median_deg() < wanted_deg) {
        throw InputError("slope.median_deg: this landscape cannot be steeper than {:.1f} degrees over {} m",
                         survey.median_deg(), config.slope.baseline_m);
    }
    // Craters grow shallower only if they alone would take most of the slope.
    const double crater_share = std::tan(radians(survey.median_deg(1, 0))) / std::tan(radians(wanted_deg));
    config.craters.depth_scale = std::clamp(0.8 / crater_share, 0.001, 1.0);
    config.relief.rms_at_1m_m *= root(
        0, 1, [&](double gain) { return survey.median_deg(config.craters.depth_scale, gain) - wanted_deg; });
}

}  // namespace moonsite

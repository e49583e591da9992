#include "moonsite/verify/statistics/median_slope.h"

#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/terrain/terrain.h"
#include "moonsite/verify/statistics/statistics.h"
#include "moonsite/verify/statistics/undisturbed.h"

namespace moonsite {
namespace {

constexpr int plots_across = 15;
constexpr int texels_per_baseline = 8;
constexpr int baselines_per_plot = 16;

/// Between neighbouring points of a lattice one baseline apart, along both axes.
std::vector<double> slopes_deg_near(const Terrain& terrain, dvec2 corner, double baseline_m) {
    const Grid grid{baseline_m / texels_per_baseline};
    constexpr int side = baselines_per_plot * texels_per_baseline + 1;
    const Window plot{floor_int(corner.x / grid.texel_m), floor_int(corner.y / grid.texel_m), side, side};
    const Raster<double> ground = terrain.sample(grid, plot, {.ground = true}).ground;
    const auto height = [&](int i, int j) {
        return ground.at(plot.x + i * texels_per_baseline, plot.y + j * texels_per_baseline);
    };
    std::vector<double> slopes;
    for_each_texel({0, 0, baselines_per_plot, baselines_per_plot}, [&](int i, int j) {
        for (const double next : {height(i + 1, j), height(i, j + 1)})
            slopes.push_back(degrees(std::atan(std::abs(next - height(i, j)) / baseline_m)));
    });
    return slopes;
}

}  // namespace

Measurement measure_median_slope(const Config& nominal, const Config& fitted) {
    // Sample plots that are too far apart to share a hillside.
    const double baseline_m = nominal.slope.baseline_m;
    const double spacing_m = std::clamp(2e3 * baseline_m, 2e3, 2 * max_reach_m / (plots_across + 1));
    const Terrain terrain(undisturbed(fitted));
    std::vector<std::vector<double>> plots(square(plots_across));
    parallel_for(plots.size(), [&](std::size_t i) {
        const dvec2 place = dvec2(i % plots_across, i / plots_across) - plots_across / 2.0;
        plots[i] = slopes_deg_near(terrain, place * spacing_m, baseline_m);
    });
    std::vector<double> all;
    for (const std::vector<double>& plot : plots) all.insert(all.end(), plot.begin(), plot.end());
    std::ranges::sort(all);
    const auto quantile = [&](double share) {
        return all.at(
            static_cast<std::size_t>(std::clamp(share, 0.0, 0.999) * static_cast<double>(all.size())));
    };
    const double median_deg = quantile(0.5);

    // Slopes in one plot are alike, so the sampling error comes from how the plots differ in their share of
    // slopes under the median.
    double variance = 0;
    for (const std::vector<double>& plot : plots) {
        const auto under = std::ranges::count_if(plot, [&](double slope) { return slope < median_deg; });
        variance += square(static_cast<double>(under) / static_cast<double>(plot.size()) - 0.5);
    }
    const auto count = static_cast<double>(plots.size());
    const double share_error = std::sqrt(variance / (count - 1) / count);
    const double error_deg = (quantile(0.5 + share_error) - quantile(0.5 - share_error)) / 2;

    constexpr double fit_error = 0.01;
    const double asked_deg = nominal.slope.median_deg;
    return Measurement::within("median degrees over " + format_length(baseline_m), "function", median_deg,
                               asked_deg, fit_error * asked_deg + alarm_sigmas * error_deg);
}

}  // namespace moonsite

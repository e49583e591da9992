#include "moonsite/verify/statistics/slopes.h"

#include "moonsite/core/text.h"
#include "moonsite/verify/statistics/spectrum.h"
#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

/// Of a Gaussian surface.
double median_slope_deg(double rms_m, double lag_m) {
    return degrees(std::atan(0.67449 * rms_m / lag_m));
}

/// The law's own: 2 (1 - J0) of each ring of its spectrum.
double law_rms_m(const Relief& relief, double lag_m) {
    constexpr int per_octave = 32;
    double variance = 0;
    for (int i = -24 * per_octave; i < (-1 - relief.finest_octave()) * per_octave; ++i) {
        const double f = std::exp2((i + 0.5) / per_octave);
        const double x = 2 * pi * f * lag_m;
        const double decorrelation = x < 0.01 ? x * x / 4 : 1 - (x < 50 ? std::cyl_bessel_j(0, x) : 0);
        variance += 2 * decorrelation * relief.power(f) * 2 * pi * f * f * std::numbers::ln2 / per_octave;
    }
    return std::sqrt(variance);
}

/// The RMS of h(-lag) - 2 h(0) + h(lag) along both axes.
double rms_bend_m(const Raster<float>& h, int lag) {
    double sum = 0;
    const Window inner = h.window().grown(-lag);
    for_each_texel(inner, [&](int x, int y) {
        sum += square(h.at(x - lag, y) - 2.0 * h.at(x, y) + h.at(x + lag, y)) +
               square(h.at(x, y - lag) - 2.0 * h.at(x, y) + h.at(x, y + lag));
    });
    return std::sqrt(sum / 2 / inner.width / inner.height);
}

}  // namespace

Check check_slope(const std::string& id, double lag_m, double tolerance, const Terrain& terrain,
                  std::span<const Core> cores) {
    Check check{id, "Slope of the relief over " + format_length(lag_m)};
    const Relief& relief = terrain.relief();
    if (terrain.config().relief.rms_at_1m_m == 0 || lag_m < 8 * terrain.config().finest_texel_m) return check;
    const double expected = median_slope_deg(law_rms_m(relief, lag_m), lag_m);
    const double drawn = median_slope_deg(relief.rms_difference_m(lag_m, relief.finest_octave()), lag_m);
    check.measurements.push_back(
        Measurement::within("median slope, degrees", "kernels", drawn, expected, tolerance * expected));

    // The widest core in which the baseline is many texels, unless a DEM sets the ground at that scale.
    const auto core =
        std::ranges::find_if(cores, [&](const Core& c) { return lag_m >= 8 * c.level->texel_m; });
    if (core == cores.end() || 16 * lag_m > longest_statistical_m(terrain)) return check;
    const int lag = round_int(lag_m / core->level->texel_m);
    const double baselines = static_cast<double>(core->window().width - 2 * lag) / lag;
    if (baselines < 6) return check;
    const double span_m = lag * core->level->texel_m;
    const auto variance = [&](double metres) {
        return square(relief.rms_difference_m(metres, terrain.octave_of(core->level->grid())));
    };
    const double bend = degrees(std::sqrt(4 * variance(span_m) - variance(2 * span_m)) / span_m);
    check.measurements.push_back(Measurement::within("RMS change of slope, degrees", "atlas",
                                                     degrees(rms_bend_m(core->relief, lag) / span_m), bend,
                                                     bend * (alarm_sigmas * 0.6 / baselines + tolerance)));
    return check;
}

Plot slope_plot(const Terrain& terrain, std::span<const Core> cores) {
    Plot plot{"Median slope along one axis",
              "baseline, m",
              "degrees",
              {{"law of the relief alone", true}, {"atlas, with craters and rocks", false}}};
    const Level* previous = nullptr;
    for (const Core& core : cores) {
        if (std::exchange(previous, core.level) == core.level) continue;
        for (int lag = 4; lag <= (cores.size() > 8 ? 4 : 64); lag *= 2) {
            std::vector<double> rises;
            const Window& w = core.window();
            for_each_texel({0, 0, (w.width - lag) / 4, w.height / 4}, [&](int i, int j) {
                rises.push_back(std::abs(core.heights.at(w.x + 4 * i + lag, w.y + 4 * j) -
                                         core.heights.at(w.x + 4 * i, w.y + 4 * j)));
            });
            const double lag_m = lag * core.level->texel_m;
            plot.series[0].points.emplace_back(lag_m,
                                               median_slope_deg(law_rms_m(terrain.relief(), lag_m), lag_m));
            plot.series[1].points.emplace_back(lag_m, degrees(std::atan(median(rises) / lag_m)));
        }
    }
    std::ranges::sort(plot.series[0].points, {}, [](dvec2 point) { return point.x; });
    return plot;
}

}  // namespace moonsite

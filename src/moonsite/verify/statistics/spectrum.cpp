#include "moonsite/verify/statistics/spectrum.h"

#include <fmt/format.h>

#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

constexpr int octaves = 4;  // of frequency, from 1/32 to 1/2 cycle a texel
constexpr double lowest = 1.0 / 32;

/// The kernels' cut and the interpolation leave up to this much error in an octave's power.
constexpr double model_error = 0.01;

struct Band {
    double ratio_sum = 0;
    double modes = 0;
    double frequency = 0;  ///< Cycles per metre, at its geometric middle.

    double ratio() const { return ratio_sum / modes; }

    /// A Hann window on each axis leaves (18/35)^2 of the modes independent.
    double sigma() const { return 35.0 / 18 / std::sqrt(modes); }
};

/// The highest frequency, in cycles a texel, at which the level holds the whole law.
double faithful_to(const Terrain& terrain, const Level& level) {
    const int octave = terrain.octave_of(level.grid());
    const double ratio = level.texel_m / std::ldexp(1.0, octave);
    if (octave > terrain.relief().finest_octave()) return 0.16 * ratio;
    return ratio == 1 ? 0.5 : 0.25 * std::min(ratio, 1.0);
}

/// The periodogram over the law, octave by octave. A Laplacian flattens the spectrum first, or the long waves
/// would leak into every bin; its gain is divided out again.
std::array<Band, octaves> periodogram(const Terrain& terrain, const Core& core, const SquareFft& fft) {
    const Window& w = core.window();
    const int n = fft.side();
    std::vector<float> hann(n);
    std::vector<double> laplacian(n);
    for (int i = 0; i < n; ++i) {
        hann[i] = static_cast<float>(square(std::sin(pi * i / n)));
        laplacian[i] = 4 * hann[i];
    }
    auto field = fft.field();
    std::ranges::fill(field.span(), 0.0F);
    const Raster<float>& h = core.relief;
    for_each_texel(w.grown(-1), [&](int x, int y) {
        const float c = h.at(x, y);
        const float curvature =
            (h.at(x - 1, y) - c) + (h.at(x + 1, y) - c) + (h.at(x, y - 1) - c) + (h.at(x, y + 1) - c);
        field[(y - w.y) * n + (x - w.x)] = curvature * hann[x - w.x] * hann[y - w.y];
    });
    auto spectrum = fft.spectrum();
    fft.forward(field, spectrum);

    const double texel = core.level->texel_m;
    constexpr int per_bin = 8;
    std::vector<double> law(per_bin * n / 2 + 1);
    for (std::size_t i = 1; i < law.size(); ++i) {
        law[i] = terrain.relief().power(static_cast<double>(i) / per_bin / n / texel) / square(texel) +
                 square(core.level->step_m()) / 12;
    }
    const double window_power = square(3.0 / 8 * n);
    std::array<Band, octaves> bands;
    for_each_texel({1, 0, fft.columns() - 1, n}, [&](int x, int y) {
        const double f = std::sqrt(square(fft.frequency(x)) + square(fft.frequency(y)));
        if (f < lowest || f >= 0.5) return;
        Band& band = bands[std::ilogb(f / lowest)];
        band.ratio_sum += std::norm(spectrum[y * fft.columns() + x]) / window_power /
                          square(laplacian[x] + laplacian[y]) / law[round_int(f * n * per_bin)];
        ++band.modes;
    });
    return bands;
}

/// A weighted line through log power over the law against log frequency tilts by -2 for each unit of error in
/// H.
void add_hurst(Check& check, const std::string& what, double nominal, const std::vector<Band>& bands) {
    if (bands.size() < 2) return;
    const auto weight = [](const Band& band) { return 1 / (square(band.sigma()) + square(model_error / 2)); };
    double total = 0;
    double centre = 0;
    for (const Band& band : bands) {
        total += weight(band);
        centre += weight(band) * std::log(band.frequency);
    }
    double spread = 0;
    double tilt = 0;
    for (const Band& band : bands) {
        const double x = std::log(band.frequency) - centre / total;
        spread += weight(band) * x * x;
        tilt += weight(band) * x * std::log(band.ratio());
    }
    check.measurements.push_back(Measurement::within(what, "atlas", nominal - tilt / spread / 2, nominal,
                                                     std::max(alarm_sigmas / std::sqrt(spread) / 2, 0.015)));
}

}  // namespace

double longest_statistical_m(const Terrain& terrain) {
    double longest_m = std::numeric_limits<double>::infinity();
    for (const StoredDem& dem : terrain.dems())
        longest_m = std::min(longest_m, std::ldexp(1 / 0.16, dem.finest_octave() - 1));
    // Down to this wavelength, matched relief continues a DEM's roughness and not the law's.
    constexpr double soil_m = 1.5;
    if (!terrain.dems().empty() && terrain.config().relief.on_dems == ReliefOnDems::matched)
        longest_m = std::min(longest_m, soil_m);
    return longest_m;
}

Spectrum check_spectrum(const Terrain& terrain, std::span<const Core> cores) {
    std::map<int, SquareFft> ffts;
    for (const Core& core : cores) ffts.try_emplace(core.window().width, core.window().width);
    std::vector<std::array<Band, octaves>> measured(cores.size());
    parallel_for(cores.size(), [&](std::size_t i) {
        measured[i] = periodogram(terrain, cores[i], ffts.at(cores[i].window().width));
    });
    std::map<const Level*, std::array<Band, octaves>> by_level;
    for (std::size_t i = 0; i < cores.size(); ++i) {
        for (int b = 0; b < octaves; ++b) {
            by_level[cores[i].level][b].ratio_sum += measured[i][b].ratio_sum;
            by_level[cores[i].level][b].modes += measured[i][b].modes;
        }
    }

    Spectrum result{{"A14", "Relief spectrum, band by band"},
                    {"A14a", "Hurst exponent"},
                    {"Spectrum of the relief",
                     "cycles per metre",
                     "power, m⁴",
                     {{"law", true},
                      {"atlas, less craters and rocks", false},
                      {"atlas, where the DEM has its say", false}}}};
    const ReliefConfig& law = terrain.config().relief;
    std::vector<Band> coarse;
    std::vector<Band> fine;
    for (auto& [level, bands] : by_level) {
        for (int b = 0; b < octaves && std::ldexp(lowest, b + 1) <= faithful_to(terrain, *level); ++b) {
            Band& band = bands[b];
            const double longest_m = level->texel_m / std::ldexp(lowest, b);
            band.frequency = std::numbers::sqrt2 / longest_m;
            if (law.rms_at_1m_m == 0 || longest_m > law.longest_wavelength_m / 4) continue;
            const bool statistical = longest_m <= longest_statistical_m(terrain);
            result.plot.series[0].points.emplace_back(band.frequency, terrain.relief().power(band.frequency));
            result.plot.series[statistical ? 1 : 2].points.emplace_back(
                band.frequency, band.ratio() * terrain.relief().power(band.frequency));
            if (!statistical) continue;
            const std::string what =
                fmt::format("power over the law, {} to {}, in the {} level", format_length(longest_m / 2),
                            format_length(longest_m), format_length(level->texel_m));
            result.bands.measurements.push_back(Measurement::within(
                what, "atlas", band.ratio(), 1, alarm_sigmas * band.sigma() + model_error));
            (band.frequency * law.fine_below_m > 1 ? fine : coarse).push_back(band);
        }
    }
    std::ranges::sort(result.plot.series[0].points, {}, [](dvec2 point) { return point.x; });
    add_hurst(result.hurst, "H", law.hurst, coarse);
    add_hurst(result.hurst, "H below " + format_length(law.fine_below_m), law.fine_hurst, fine);
    return result;
}

}  // namespace moonsite

#include "moonsite/terrain/relief/relief.h"

#include <numeric>

#include "moonsite/core/parallel.h"
#include "moonsite/terrain/relief/interpolation.h"
#include "moonsite/terrain/relief/noise.h"

namespace moonsite {
namespace {

/// Cycles per texel at which a band peaks. It spans an octave either side, so the squares of all bands sum
/// to 1.
constexpr double band_centre = 0.16;

double band_window(double frequency, bool finest) {
    if (frequency <= band_centre / 2) return 0;
    if (frequency > band_centre && finest) return 1;
    return frequency >= 2 * band_centre ? 0 : std::cos(pi / 2 * std::log2(frequency / band_centre));
}

/// 1 over the inner half of the kernel, then a squared cosine.
double taper(double radius) {
    const double outer = std::clamp(2 * radius / Relief::kernel_radius - 1, 0.0, 1.0);
    return outer < 1 ? square(std::cos(pi / 2 * outer)) : 0;
}

double power_law(const ReliefConfig& law, double frequency) {
    const double h = law.hurst;
    const double amplitude =
        square(law.rms_at_1m_m) * h * std::tgamma(1 + h) / (2 * std::pow(pi, 2 * h + 1) * std::tgamma(1 - h));
    const double fineness = std::max(frequency * law.fine_below_m, 1.0);
    const double broadness = law.broad_above_m > 0 ? std::min(frequency * law.broad_above_m, 1.0) : 1;
    return amplitude * std::pow(frequency, -2 * h - 2) * std::pow(fineness, 2 * (h - law.fine_hurst)) *
           std::pow(broadness, 2 * (h - law.broad_hurst));
}

/// Smooth, with a mean of 0 and a variance of 1, and with features about a unit wide.
double value_noise(Key key, dvec2 position) {
    constexpr double deviation = 0.743 / (2 * std::numbers::sqrt3);  // of a uniform variate, so interpolated
    const dvec2 cell = glm::floor(position);
    const dvec2 eased(smooth_step(position.x - cell.x), smooth_step(position.y - cell.y));
    const auto corner = [&](int x, int y) {
        return static_cast<double>(key.hashed_with(y, x).bits() >> 32U) * 0x1p-32;
    };
    return (bilinear(cell + eased, corner) - 0.5) / deviation;
}

}  // namespace

double Relief::power(double frequency) const {
    return power_law(law_, frequency) * square(band_window(std::ldexp(frequency, top_), true));
}

Relief::Relief(const Config& config)
    : law_(config.relief),
      key_(config.seed, Layer::relief),
      finest_(std::ilogb(config.finest_texel_m)),
      top_(std::min(round_int(std::log2(law_.longest_wavelength_m * band_centre / 1.5)), coarsest_octave)),
      gains_(top_ - finest_ + 1) {
    parallel_for(gains_.size(), [&](std::size_t i) {
        gains_[i] = convolution_.gains(kernel(finest_ + static_cast<int>(i)));
    });
}

/// The impulse response that turns white noise into the band.
Raster<float> Relief::kernel(int octave) const {
    const double texel = std::ldexp(1.0, octave);
    const int side = design_fft_.side();
    const int columns = design_fft_.columns();
    auto spectrum = design_fft_.spectrum();
    for (int y = 0; y < columns; ++y) {
        for (int x = 0; x <= y; ++x) {
            const double f = std::sqrt(x * x + y * y) / side;
            const double window = band_window(f, octave == finest_);
            const double gain =
                window > 0 ? window * std::sqrt(power_law(law_, f / texel)) / texel / square(side) : 0;
            for (const ivec2 bin : {ivec2(x, y), ivec2(y, x), ivec2(x, -y), ivec2(y, -x)}) {
                spectrum[(bin.y + side) % side * columns + bin.x] = static_cast<float>(gain);
            }
        }
    }
    auto response = design_fft_.field();
    design_fft_.inverse(spectrum, response);

    // Cut it to size, and take out its mean so that nothing leaks into the longer waves.
    const Window support = Window{0, 0, 1, 1}.grown(kernel_radius);
    const auto uncut = [&](int x, int y) { return response[(y + side) % side * side + (x + side) % side]; };
    Raster<double> weights(support);
    double sum = 0;
    double weight_sum = 0;
    for_each_texel(support, [&](int x, int y) {
        weights.at(x, y) = taper(std::sqrt(x * x + y * y));
        weight_sum += weights.at(x, y);
        sum += weights.at(x, y) * uncut(x, y);
    });
    Raster<float> cut(support);
    for_each_texel(support, [&](int x, int y) {
        cut.at(x, y) = static_cast<float>(weights.at(x, y) * (uncut(x, y) - sum / weight_sum) /
                                          std::sqrt(noise_variance));
    });
    return cut;
}

void Relief::add_band(int octave, ivec2 block, Raster<float>& heights) const {
    if (octave > top_ || law_.rms_at_1m_m == 0) return;

    // Overlap-save. A column's stream restarts with each row of blocks, so the overlap is the start of the
    // next.
    const Window window = block_window(block);
    const int first_column = window.x - kernel_radius;
    Buffer<float> field(std::size_t{fft_side} * fft_side);
    white_noise(key_.hashed_with(octave, block.y), first_column, fft_side, block_side, field.data());
    white_noise(key_.hashed_with(octave, block.y + 1), first_column, fft_side, 2 * kernel_radius,
                &field[std::size_t{block_side} * fft_side]);

    convolution_.apply(gains(octave), field.span());

    const Window& part = heights.window();
    for (int y = part.y; y < part.y_end(); ++y) {
        const float* band = &field[(y - window.y + kernel_radius) * fft_side + part.x - first_column];
        const std::span<float> row = heights.row(y);
        std::transform(row.begin(), row.end(), band, row.begin(), std::plus());
    }
}

double Relief::band_slope(int octave) const {
    const double frequency = std::ldexp(band_centre, -octave);
    const double variance = power_law(law_, frequency) * 2 * pi * square(frequency) * std::numbers::ln2;
    return 2 * pi * frequency * std::sqrt(variance / 2);
}

Raster<float> Relief::patches(int octave, const Window& window) const {
    constexpr int finest_patchy = -2;
    constexpr int coarsest_patchy = 2;
    if (law_.patchiness == 0 || octave < finest_patchy || octave > coarsest_patchy) return {};

    // Log-normal, from noise of two sizes on lattices that are turned against each other.
    constexpr Grid nodes{16};
    constexpr int stream = 100;  // no octave's
    return enlarged(nodes, Grid::of_octave(octave), window, [&](int x, int y) {
        const dvec2 p = nodes.centre(x, y);
        const double small =
            value_noise(key_.hashed_with(stream), dvec2(0.8 * p.x + 0.6 * p.y, 0.8 * p.y - 0.6 * p.x) / 55.0);
        const double large = value_noise(key_.hashed_with(stream + 1), p / 170.0 + 0.3);
        return std::exp(law_.patchiness * ((small + large) / std::numbers::sqrt2 - law_.patchiness));
    });
}

double Relief::rms_difference_m(double lag_m, int finest_octave) const {
    double variance = 0;
    for (int octave = finest_octave; octave <= top_; ++octave) {
        const double lag = std::ldexp(lag_m, -octave);
        const std::vector<float>& all = gains(octave);
        for (int column = 0; column < fft_side; ++column) {
            const auto gain = std::span(all).subspan(column * all.size() / fft_side, all.size() / fft_side);
            const double power = std::inner_product(gain.begin(), gain.end(), gain.begin(), 0.0);
            const double turns = lag * std::min(column, fft_side - column) / fft_side;
            variance += power * noise_variance / static_cast<double>(all.size()) *
                        (lag > 2 * kernel_radius ? 2 : 4 * square(std::sin(pi * turns)));
        }
    }
    return std::sqrt(variance);
}

}  // namespace moonsite

// No law of the grain has been measured. These numbers are assumed, and chosen to resemble Apollo
// photographs.
#include "moonsite/terrain/soil/swatch.h"

#include "moonsite/terrain/relief/interpolation.h"
#include "moonsite/terrain/relief/noise.h"
#include "moonsite/terrain/soil/clods.h"

namespace moonsite {
namespace {

enum class Part : std::uint8_t { patches, relief, shade, clods, dimples };

/// What each octave adds, from the coarsest. The terrain's own relief ends at the first.
struct OctaveLaw {
    float slope;  ///< Over `grain_slope_deg`.
    float shade;
};
constexpr std::array<OctaveLaw, Swatch::octave_count> octave_laws{
    {{0, 0.02F}, {0.75F, 0.03F}, {0.95F, 0.05F}, {1.2F, 0.075F}, {1.5F, 0.075F}, {1.5F, 0.075F}}};

const OctaveLaw& law_of(int octave) {
    return octave_laws.at(Swatch::coarsest_octave - octave);
}

/// Upsampling needs the margin.
Window window_of(int octave) {
    return Window{0, 0, Swatch::side(octave), Swatch::side(octave)}.grown(16);
}

/// Noise at each octave from `coarsest` down to `octave`, smoothly enlarged and added up.
/// `deviations_of(octave)` gives a function of x and y that scales each value.
template <class DeviationsOf>
Raster<float> fractal_noise(Key key, int coarsest, int octave, const DeviationsOf& deviations_of) {
    const Window window = window_of(octave);
    Raster<float> sum = octave < coarsest
                            ? upsample(fractal_noise(key, coarsest, octave + 1, deviations_of), window)
                            : Raster<float>(window, 0);
    const std::ptrdiff_t width = window.width + 16;
    Buffer<float> noise(static_cast<std::size_t>(width) * (window.height + 2));
    white_noise(key.hashed_with(octave), 0, static_cast<int>(width), window.height + 2, noise.data());

    // Weights of 1, 3, 1 each way round off the band's square edge, which would show as stripes along the
    // lattice.
    const auto per_unit = static_cast<float>(1 / (11 * std::sqrt(noise_variance)));
    const auto deviation = deviations_of(octave);
    std::vector<float> row(width);
    for (int y = window.y; y < window.y_end(); ++y) {
        const float* below = &noise[(y - window.y) * width];
        for (std::ptrdiff_t i = 0; i < width; ++i)
            row[i] = below[i] + 3 * below[i + width] + below[i + 2 * width];
        for (int i = 0; i < window.width; ++i)
            sum.at(window.x + i, y) +=
                (row[i] + 3 * row[i + 1] + row[i + 2]) * per_unit * deviation(window.x + i, y);
    }
    return sum;
}

auto evenly(float deviation) {
    return [deviation](int, int) { return deviation; };
}

/// How dense the clods are, relative to their mean, on the coarsest octave. It is log-normal, up to a limit.
Raster<float> patches_of(Key key) {
    constexpr double sigma = 1;
    constexpr int broadest = Swatch::coarsest_octave + 2;
    Raster<float> density = fractal_noise(key, broadest, Swatch::coarsest_octave, [](int octave) {
        return evenly(octave == broadest ? 0.8F : 0.42F);
    });
    for_each_texel(density.window(), [&](int x, int y) {
        density.at(x, y) =
            static_cast<float>(std::min(std::exp(sigma * (density.at(x, y) - sigma / 2)), densest_patch));
    });
    return density;
}

/// It is rougher where the clods lie thickly.
Raster<float> relief_of(double slope, Key key, const Raster<float>& patches, int octave) {
    return fractal_noise(key, Swatch::coarsest_octave, octave, [&](int k) {
        const auto height_m = static_cast<float>(std::ldexp(slope * law_of(k).slope, k));
        return [&patches, height_m, finer_by = Swatch::coarsest_octave - k](int x, int y) {
            return height_m * (0.68F + 0.32F * std::min(patches.at(x >> finer_by, y >> finer_by), 2.5F));
        };
    });
}

/// The pits of small impacts, and the soft mounds of clods that have fallen to dust.
void add_dimples(double slope, Key key, const Grid& grid, Swatch& swatch) {
    constexpr double least_m = 0.02;
    constexpr double widest_m = 0.12;
    constexpr int count = 500;
    Random random(key);
    for (int i = 0; i < count; ++i) {
        const dvec2 place{random.uniform(0, Swatch::side_m), random.uniform(0, Swatch::side_m)};
        const double radius_m = least_m / 2 / std::sqrt(random.uniform(square(least_m / widest_m), 1));
        const double height_m = slope * radius_m * random.uniform(-4.4, 3.6);
        const double shade = random.uniform(-0.06, 0.06);
        if (2 * radius_m < grid.texel_m) continue;
        const Bounds area = Bounds::around(place, std::numbers::sqrt2 * radius_m);
        for_each_texel(grid.covering(area).clipped(swatch.shade.window()), [&](int x, int y) {
            const dvec2 offset = (grid.centre(x, y) - place) / radius_m;
            const double r2 = glm::dot(offset, offset);
            const double swell = square(std::max(1 - r2 / 2, 0.0));
            // A pit has a low rim, and a mound a shallow moat.
            swatch.height_m.at(x, y) += static_cast<float>(height_m * swell * (1 - 1.2 * r2));
            swatch.shade.at(x, y) += static_cast<float>(shade * swell);
        });
    }
}

/// The mean of `value(x, y)` over some of the swatch's rows, which are enough.
template <class Value>
double mean_of(int octave, Value value) {
    const int side = Swatch::side(octave);
    const int stride = ceil_div(side, 256);
    double sum = 0;
    for (int y = 0; y < side; y += stride) {
        for (int x = 0; x < side; ++x) sum += value(x, y);
    }
    return sum * stride / square(side);
}

void remove_mean(int octave, Raster<float>& values) {
    const auto mean = static_cast<float>(mean_of(octave, [&](int x, int y) { return values.at(x, y); }));
    for_each_texel(values.window(), [&](int x, int y) { values.at(x, y) -= mean; });
}

}  // namespace

Swatch make_swatch(const ReliefConfig& law, Key key, int octave) {
    assert(octave >= Swatch::finest_octave && octave <= Swatch::coarsest_octave);
    const auto key_of = [&](Part part) { return key.hashed_with(static_cast<int>(part)); };
    const Grid grid = Grid::of_octave(octave);
    const Raster<float> patches = patches_of(key_of(Part::patches));
    const double slope = std::tan(radians(law.grain_slope_deg)) / std::numbers::sqrt2;

    Swatch swatch{relief_of(slope, key_of(Part::relief), patches, octave),
                  fractal_noise(key_of(Part::shade), Swatch::coarsest_octave, octave,
                                [&](int k) { return evenly(slope > 0 ? law_of(k).shade : 0); })};
    if (slope > 0) add_dimples(slope, key_of(Part::dimples), grid, swatch);
    add_clods(law.clods_per_m2 / 2, key_of(Part::clods), patches, grid, swatch);
    remove_mean(octave, swatch.height_m);
    remove_mean(octave, swatch.shade);

    // A wall shades no more than a steep slope does, so this takes the sine.
    swatch.slope_variance = static_cast<float>(mean_of(octave, [&](int x, int y) {
        const double rise = square((swatch.height_m.at(x + 1, y) - swatch.height_m.at(x, y)) / grid.texel_m);
        return rise / (1 + rise);
    }));
    return swatch;
}

}  // namespace moonsite

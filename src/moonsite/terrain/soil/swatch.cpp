#include "moonsite/terrain/soil/swatch.h"

#include <numeric>

#include "moonsite/terrain/relief/interpolation.h"
#include "moonsite/terrain/relief/noise.h"

namespace moonsite {
inline double T(const char* n, double d) {
    const char* v = std::getenv(n);
    return v ? std::atof(v) : d;
}
namespace {

enum class Part : std::uint8_t { patches, relief, shade, clods };

/// The sizes of clods are assumed, and chosen to resemble Apollo photographs. Counts fall as this power of
/// size.
const double clod_exponent = T("EXP", 3.1);
const double widest_clod_m = T("WIDE", 0.032);

/// The standard deviation of the logarithm of their density, from patch to patch.
const double patchiness = T("PATCH", 0.9);

/// This part of them is stone, which is brighter than soil.
const double pebble_share = T("PEB", 0.25);

/// Upsampling needs the margin.
Window window_of(int octave) {
    return Window{0, 0, Swatch::side(octave), Swatch::side(octave)}.grown(16);
}

/// White noise at each octave from `coarsest` down to `octave`, smoothly enlarged and added up.
/// `deviation(octave, x, y)` scales each value.
template <class Deviation>
Raster<float> fractal_noise(Key key, int coarsest, int octave, const Deviation& deviation) {
    const Window window = window_of(octave);
    Raster<float> sum = octave < coarsest
                            ? upsample(fractal_noise(key, coarsest, octave + 1, deviation), window)
                            : Raster<float>(window, 0);
    Buffer<float> noise(static_cast<std::size_t>(window.width) * window.height);
    white_noise(key.hashed_with(octave), 0, window.width, window.height, noise.data());
    const auto per_deviation = static_cast<float>(1 / std::sqrt(noise_variance));
    const float* next = noise.data();
    for_each_texel(window,
                   [&](int x, int y) { sum.at(x, y) += *next++ * per_deviation * deviation(octave, x, y); });
    return sum;
}

/// How dense the clods are, relative to their mean, on the coarsest octave. It is log-normal, up to a limit.
class Patches {
public:
    static constexpr float densest = 6;

    explicit Patches(Key key)
        : density_(fractal_noise(
              key, Swatch::coarsest_octave + 2, Swatch::coarsest_octave,
              [](int octave, int, int) { return octave == Swatch::coarsest_octave + 2 ? 0.8F : 0.42F; })) {
        for_each_texel(density_.window(), [&](int x, int y) {
            float& value = density_.at(x, y);
            value = std::min(static_cast<float>(std::exp(patchiness * (value - patchiness / 2))), densest);
        });
    }

    double density(dvec2 place) const {
        return bilinear(Grid::of_octave(Swatch::coarsest_octave).index(place),
                        [&](int x, int y) { return density_.at(x, y); });
    }

    /// At the texel (x, y) of an octave that is no coarser.
    float density(int octave, int x, int y) const {
        const int finer_by = Swatch::coarsest_octave - octave;
        return density_.at(x >> finer_by, y >> finer_by);
    }

private:
    Raster<float> density_;
};

/// A low dome, cut by slanting faces.
struct Clod {
    Clod(dvec2 centre, double diameter, Random random) : place(centre), diameter_m(diameter) {
        static const double lo = T("HLO", 0.2), hi = T("HHI", 0.5);
        height_m = diameter_m * random.uniform(lo, hi);
        shade = random.uniform() < pebble_share ? random.uniform(0.15, 0.6) : random.uniform(-0.1, 0.15);
        for (glm::vec2& side : sides) side = {random.uniform(-1.5, 1.5), random.uniform(-1.5, 1.5)};
        for (glm::vec2& face : faces) face = {random.uniform(-0.8, 0.8), random.uniform(-0.8, 0.8)};
    }

    dvec2 place;
    double diameter_m;
    double height_m;
    double shade;
    std::array<glm::vec2, 5> sides{};  ///< The normal of each, over its distance in radii.
    std::array<glm::vec2, 2> faces{};  ///< The gradients of its top.
};

/// `tops` are heights above the `relief`.
void draw(const Clod& clod, const Grid& grid, const Raster<float>& relief, Raster<float>& tops,
          Raster<float>& shade) {
    // One that is narrower than the lattice can show is spread out, and lowered to cast as much shadow.
    static const double least = T("LEAST", 0.9), crumble = T("CRUMBLE", 1.5);
    const double radius_m = std::max(0.65 * clod.diameter_m, least * grid.texel_m);
    const double kept = 0.65 * clod.diameter_m / radius_m;
    const auto edge = static_cast<float>(radius_m / grid.texel_m);
    const Window texels =
        grid.covering(Bounds::around(clod.place, radius_m)).clipped(tops.window().grown(-2));
    for_each_texel(texels, [&](int x, int y) {
        const glm::vec2 offset = (grid.centre(x, y) - clod.place) / radius_m;
        float outward = glm::length(offset);
        for (const glm::vec2& side : clod.sides) outward = std::max(outward, glm::dot(side, offset));
        if (outward >= 1) return;
        // The foot is eased over a texel, or the lattice would show in it.
        const float cover = std::min((1 - outward) * edge * 1.5F, 1.0F);
        const float crown = 1.1F + std::min(glm::dot(clod.faces[0], offset), glm::dot(clod.faces[1], offset));
        // Its surface is the fine part of the relief, exaggerated.
        const float crumbs =
            relief.at(x, y) -
            (relief.at(x - 2, y) + relief.at(x + 2, y) + relief.at(x, y - 2) + relief.at(x, y + 2)) / 4;
        const auto top =
            (static_cast<float>(clod.height_m * kept) * crown * std::sqrt(1 - outward * square(outward)) +
             float(crumble) * crumbs) *
            cover;
        if (top <= tops.at(x, y)) return;
        tops.at(x, y) = top;
        shade.at(x, y) += static_cast<float>(clod.shade * square(kept)) * cover;
    });
}

/// Visits, an octave of size at a time, the clods from `least_m` up.
template <class Visit>
void for_each_clod(const ReliefConfig& law, Key key, const Patches& patches, double least_m, Visit visit) {
    const auto wider_than = [&](double diameter_m) {
        return law.clods_per_m2 / 2 * square(Swatch::side_m) * std::pow(diameter_m / 0.01, -clod_exponent);
    };
    for (int size = 0; std::ldexp(widest_clod_m, -size) > least_m; ++size) {
        const double high_m = std::ldexp(widest_clod_m, -size);
        const int candidates = round_int(Patches::densest * (wider_than(high_m / 2) - wider_than(high_m)));
        Random random(key.hashed_with(size));
        for (int i = 0; i < candidates; ++i) {
            const dvec2 place{random.uniform(0, Swatch::side_m), random.uniform(0, Swatch::side_m)};
            if (random.uniform(0, Patches::densest) > patches.density(place)) continue;
            const double diameter_m =
                high_m * std::pow(random.uniform(1, std::exp2(clod_exponent)), -1 / clod_exponent);
            if (diameter_m >= least_m) visit(Clod(place, diameter_m, Random(key.hashed_with(size, i))));
        }
    }
}

void remove_mean(Raster<float>& values, const Window& window) {
    double sum = 0;
    for_each_texel(window, [&](int x, int y) { sum += values.at(x, y); });
    const auto mean = static_cast<float>(sum / window.width / window.height);
    for_each_texel(values.window(), [&](int x, int y) { values.at(x, y) -= mean; });
}

}  // namespace

Swatch make_swatch(const ReliefConfig& law, Key key, int octave) {
    assert(octave >= Swatch::finest_octave && octave <= Swatch::coarsest_octave);
    const auto key_of = [&](Part part) { return key.hashed_with(static_cast<int>(part)); };
    const Patches patches(key_of(Part::patches));
    const Grid grid = Grid::of_octave(octave);

    // The terrain's own octaves end above this one. Relief is rougher where the clods lie thickly.
    constexpr int first_relief_octave = -6;
    const auto slope = static_cast<float>(std::tan(radians(law.grain_slope_deg)) / std::sqrt(2.0));
    const float base = T("BASE", 0.5), fine = T("FINE", 3), first = T("FIRST", 1), mott = T("MOTT", 0.015);
    std::array<float, 5> gains{};
    for (int i = 0; i < 5; ++i) gains[i] = std::pow(T("RISE", 1.3), i - 2) * (i ? 1 : first);
    const auto relief = [&](int k, int x, int y) {
        const float texel_m = 1.0F / static_cast<float>(1 << -k);
        return k > first_relief_octave ? 0
                                       : gains[first_relief_octave - k] * slope * texel_m *
                                             (base + (1 - base) * std::min(patches.density(k, x, y), 2.5F));
    };
    const float mottling = law.grain_slope_deg > 0 ? mott : 0;
    Swatch swatch{fractal_noise(key_of(Part::relief), std::max(first_relief_octave, octave), octave, relief),
                  fractal_noise(key_of(Part::shade), Swatch::coarsest_octave, octave,
                                [=](int k, int, int) { return mottling * (k <= -8 ? fine : 1); })};

    Raster<float> tops(window_of(octave), 0);
    for_each_clod(law, key_of(Part::clods), patches,
                  std::max(T("MINTEX", 0.7) * grid.texel_m, T("MIND", 0.0025)),
                  [&](const Clod& clod) { draw(clod, grid, swatch.height_m, tops, swatch.shade); });
    for_each_texel(tops.window(), [&](int x, int y) { swatch.height_m.at(x, y) += tops.at(x, y); });
    const Window inside{0, 0, Swatch::side(octave), Swatch::side(octave)};
    remove_mean(swatch.height_m, inside);
    remove_mean(swatch.shade, inside);
    return swatch;
}

}  // namespace moonsite

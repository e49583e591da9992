#include "moonsite/terrain/globe/globe.h"

#include <array>
#include <glm/vec4.hpp>

#include "moonsite/core/parallel.h"
#include "moonsite/core/random.h"
#include "moonsite/core/raster.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/globe/globe.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Each wave is its wave vector and phase, in turns.
void sum_waves(std::span<const glm::vec4> waves, std::span<const float> amplitudes,
               std::span<const dvec3> directions, float* heights) {
    const hn::CappedTag<float, max_lanes> d;
    for (std::size_t first = 0; first < directions.size(); first += hn::Lanes(d)) {
        const std::size_t count = std::min(hn::Lanes(d), directions.size() - first);
        std::array<std::array<float, max_lanes>, 3> lanes{};
        for (std::size_t i = 0; i < count; ++i) {
            for (int axis = 0; axis < 3; ++axis)
                lanes[axis][i] = static_cast<float>(directions[first + i][axis]);
        }
        const auto x = hn::LoadU(d, lanes[0].data());
        const auto y = hn::LoadU(d, lanes[1].data());
        const auto z = hn::LoadU(d, lanes[2].data());
        auto sum = hn::Zero(d);
        for (std::size_t i = 0; i < waves.size(); ++i) {
            const glm::vec4& wave = waves[i];
            const auto turns = hn::MulAdd(
                x, hn::Set(d, wave.x),
                hn::MulAdd(y, hn::Set(d, wave.y), hn::MulAdd(z, hn::Set(d, wave.z), hn::Set(d, wave.w))));
            // A cosine to 1 %, level at half a turn so that it joins smoothly, as a cubic in the squared
            // fraction.
            const auto fraction = hn::Sub(turns, hn::Round(turns));
            const auto s = hn::Mul(fraction, fraction);
            const auto cosine = hn::MulAdd(
                hn::MulAdd(hn::MulAdd(hn::Set(d, -56.0F), s, hn::Set(d, 60.0F)), s, hn::Set(d, -19.5F)), s,
                hn::Set(d, 1));
            sum = hn::MulAdd(cosine, hn::Set(d, amplitudes[i]), sum);
        }
        hn::StoreU(sum, d, lanes[0].data());
        std::copy_n(lanes[0].begin(), count, heights + first);
    }
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(sum_waves);

std::vector<float> globe_heights(const Config& config, std::span<const dvec3> directions) {
    // Equally many waves in each octave, so amplitudes that fall as the wavenumber to the -H give a Hurst
    // exponent H.
    constexpr int count = 600;
    Random random(Key(config.seed, Layer::globe));
    std::vector<glm::vec4> waves;
    std::vector<float> amplitudes;
    double variance = 0;
    for (int i = 0; i < count; ++i) {
        const double wavenumber = 2 * std::pow(150.0, i / (count - 1.0));
        const double z = random.uniform(-1, 1);
        const double azimuth = random.uniform(0, 2 * pi);
        const dvec3 axis(std::sqrt(1 - z * z) * dvec2(std::cos(azimuth), std::sin(azimuth)), z);
        waves.emplace_back(axis * wavenumber / (2 * pi), random.uniform());
        amplitudes.push_back(static_cast<float>(std::pow(wavenumber, -0.76)));
        variance += square(amplitudes.back()) / 2;
    }
    for (float& amplitude : amplitudes)
        amplitude *= static_cast<float>(config.globe.rms_relief_m / std::sqrt(variance));

    constexpr std::size_t batch = 4096;
    std::vector<float> heights(directions.size());
    parallel_for((directions.size() + batch - 1) / batch, [&](std::size_t i) {
        const auto part = directions.subspan(i * batch, std::min(batch, directions.size() - i * batch));
        HWY_DYNAMIC_DISPATCH(sum_waves)(waves, amplitudes, part, &heights[i * batch]);
    });
    return heights;
}

}  // namespace moonsite
#endif

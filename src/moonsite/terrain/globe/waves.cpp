#include "moonsite/terrain/globe/waves.h"

#include <array>

#include "moonsite/core/raster.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/globe/waves.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "moonsite/terrain/relief/cosine-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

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
            sum = hn::MulAdd(cosine_of_turns(d, turns), hn::Set(d, amplitudes[i]), sum);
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

Waves::Waves(Key key, const Spectrum& spectrum) {
    // Equally many waves in each octave, so amplitudes that fall as the wavenumber to the -H give a Hurst
    // exponent H.
    Random random(key);
    double variance = 0;
    for (int i = 0; i < spectrum.count; ++i) {
        const double wavenumber =
            spectrum.least_wavenumber *
            std::pow(spectrum.most_wavenumber / spectrum.least_wavenumber, i / (spectrum.count - 1.0));
        const double z = random.uniform(-1, 1);
        const double azimuth = random.uniform(0, 2 * pi);
        const dvec3 axis(std::sqrt(1 - z * z) * dvec2(std::cos(azimuth), std::sin(azimuth)), z);
        waves_.emplace_back(axis * wavenumber / (2 * pi), random.uniform());
        amplitudes_.push_back(static_cast<float>(std::pow(wavenumber, -spectrum.hurst)));
        variance += square(amplitudes_.back()) / 2;
    }
    for (float& amplitude : amplitudes_) amplitude *= static_cast<float>(spectrum.rms / std::sqrt(variance));
}

std::vector<float> Waves::at(std::span<const dvec3> directions) const {
    std::vector<float> sums(directions.size());
    HWY_DYNAMIC_DISPATCH(sum_waves)(waves_, amplitudes_, directions, sums.data());
    return sums;
}

}  // namespace moonsite
#endif

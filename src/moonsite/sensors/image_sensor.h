// From radiance to digital numbers, by the linear camera of EMVA 1288: photons become electrons with shot
// noise, dark noise is added, and a gain K takes the sum to whole numbers.
#pragma once

#include "moonsite/core/image.h"
#include "moonsite/core/raster.h"
#include "moonsite/scene/rig.h"

namespace moonsite {

/// What tells one frame's noise from another's. A camera's fixed pattern does not depend on `frame`.
struct NoiseSeed {
    std::uint64_t site;
    std::size_t camera;
    std::size_t frame;
};

class ImageSensor {
public:
    explicit ImageSensor(const SensorConfig& config) : config_(config) {}

    const SensorConfig& config() const { return config_; }
    int channels() const { return config_.colour ? 3 : 1; }
    int value_bytes() const { return config_.bits > 8 ? 2 : 1; }

    /// Exposure as a gain, which takes radiance to parts of saturation; and back.
    double gain_of(double exposure_s) const { return exposure_s * electrons_per_s() / saturation_e(); }
    double exposure_s(double gain) const { return gain / gain_of(1); }

    /// The picture of a whole frame's radiance, averaged over the exposure. `value_bytes` of the image's
    /// channels make one value.
    Image expose(Raster<glm::vec3> radiance, const Lens& lens, double gain, const NoiseSeed& seed) const;

private:
    /// In one channel, for a radiance of 1.
    double electrons_per_s() const;

    /// The full well, or less if the top value comes first.
    double saturation_e() const;

    double top_dn() const { return std::exp2(config_.bits) - 1; }

    SensorConfig config_;
};

}  // namespace moonsite

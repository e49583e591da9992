// Noise on the sphere, as a sum of random plane waves that cross it.
#pragma once

#include <glm/vec4.hpp>
#include <span>
#include <vector>

#include "moonsite/core/math.h"
#include "moonsite/core/random.h"

namespace moonsite {

class Waves {
public:
    struct Spectrum {
        int count;
        double least_wavenumber;  ///< Waves round the Moon.
        double most_wavenumber;
        double hurst;
        double rms;
    };

    Waves(Key key, const Spectrum& spectrum);

    /// In each Moon-fixed unit direction.
    std::vector<float> at(std::span<const dvec3> directions) const;

private:
    std::vector<glm::vec4> waves_;  ///< Each is a wave vector and a phase, in turns.
    std::vector<float> amplitudes_;
};

}  // namespace moonsite

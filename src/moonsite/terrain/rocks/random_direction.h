#pragma once

#include "moonsite/core/math.h"
#include "moonsite/core/random.h"

namespace moonsite {

/// Even over the circle or the sphere. It is found by rejection, since the last bit of a sine differs between
/// machines.
template <int dimensions>
glm::vec<dimensions, double> random_direction(Random& random) {
    while (true) {
        glm::vec<dimensions, double> point(0);
        for (int axis = 0; axis < dimensions; ++axis) point[axis] = random.uniform(-1, 1);
        if (glm::length(point) < 1 && glm::length(point) > 0.1) return glm::normalize(point);
    }
}

}  // namespace moonsite

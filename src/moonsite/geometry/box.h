#pragma once

#include <limits>

#include "moonsite/core/math.h"

namespace moonsite {

/// Axis-aligned. It starts empty.
struct Box {
    dvec3 min{std::numeric_limits<double>::infinity()};
    dvec3 max{-std::numeric_limits<double>::infinity()};

    dvec3 size() const { return max - min; }
    void add(const dvec3& point) { *this = {glm::min(min, point), glm::max(max, point)}; }
};

}  // namespace moonsite

#pragma once

#include <limits>

#include "moonsite/core/math.h"

namespace moonsite {

/// Axis-aligned. It starts empty.
struct Box {
    dvec3 min{std::numeric_limits<double>::infinity()};
    dvec3 max{-std::numeric_limits<double>::infinity()};

    dvec3 size() const { return max - min; }
    dvec3 centre() const { return (min + max) / 2.0; }
    double surface_area() const {
        const dvec3 sides = size();
        return 2 * (sides.x * sides.y + sides.y * sides.z + sides.z * sides.x);
    }

    void add(const Box& other) { *this = {glm::min(min, other.min), glm::max(max, other.max)}; }
    void add(const dvec3& point) { add(Box{point, point}); }
};

}  // namespace moonsite

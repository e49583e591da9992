// Evenly spread points, which stand in for random ones. A frame holds no random number.
#pragma once

#include <glm/mat3x3.hpp>

#include "moonsite/tracer/ray.h"

namespace moonsite {

/// The nth multiple of the golden ratio, less its whole part: each falls in the widest gap left so far.
inline double golden(std::size_t n) {
    const double multiple = static_cast<double>(n) * (std::numbers::phi - 1);
    return multiple - std::floor(multiple);
}

/// One of sixteen points that cover the unit disk, in an order whose every run does too.
inline vec2 disk_point(std::size_t n) {
    constexpr std::size_t points = 16;
    constexpr std::size_t stride = 7;
    const std::size_t ring = n * stride % points;
    const double angle = 2 * pi * golden(ring);
    return std::sqrt((static_cast<double>(ring) + 0.5) / points) * dvec2(std::cos(angle), std::sin(angle));
}

/// Offsets from a pixel's centre that cover it evenly, and whose mean is the centre.
inline std::vector<vec2> pixel_samples(int count) {
    std::vector<vec2> offsets(count);
    vec2 mean(0);
    for (int i = 0; i < count; ++i) {
        offsets[i] = {(i + 0.5) / count, golden(i)};
        mean += offsets[i] / static_cast<float>(count);
    }
    for (vec2& offset : offsets) offset -= mean;
    return offsets;
}

/// Three unit axes at right angles, of which `z` is the last (Duff et al. 2017).
inline glm::mat3 axes_round(const vec3& z) {
    const float sign = std::copysign(1.0F, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    return {vec3(1 + sign * z.x * z.x * a, sign * b, -sign * z.x), vec3(b, sign + z.y * z.y * a, -z.y), z};
}

}  // namespace moonsite

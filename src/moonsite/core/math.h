#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <numbers>

namespace moonsite {

using glm::degrees;
using glm::dmat3;
using glm::dvec2;
using glm::dvec3;
using glm::ivec2;
using glm::radians;
using std::numbers::pi;

template <class T>
constexpr T square(T x) {
    return x * x;
}

/// Rises from 0 to 1 over [0, 1], level at both ends.
inline double smooth_step(double x) {
    x = std::clamp(x, 0.0, 1.0);
    return x * x * (3 - 2 * x);
}

/// Division that rounds toward minus infinity, for a positive divisor.
constexpr int floor_div(int a, int b) {
    return a / b - (a % b < 0 ? 1 : 0);
}

constexpr int ceil_div(int a, int b) {
    return -floor_div(-a, b);
}

inline int floor_int(double x) {
    const int whole = static_cast<int>(x);
    return x < whole ? whole - 1 : whole;
}

inline int ceil_int(double x) {
    return -floor_int(-x);
}

inline int round_int(double x) {
    return floor_int(x + 0.5);
}

/// Radians between two vectors of any length; exact near 0 and pi, where acos is not.
inline double angle_between(const dvec3& a, const dvec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

}  // namespace moonsite

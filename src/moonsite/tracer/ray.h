// Rays are in single precision and relative to the eye, so their rounding grows with distance as a pixel
// does.
#pragma once

#include "moonsite/geo/frame.h"

namespace moonsite {

using glm::vec2;
using glm::vec3;

inline constexpr float never = std::numeric_limits<float>::infinity();

/// A ray sees the ground at the detail of its footprint, which after t metres is the larger of `footprint_m`
/// and `spread` t. So a ray that leaves a surface with that surface's footprint starts out on the same
/// ground.
struct Ray {
    vec3 origin;     ///< From the eye, in site axes.
    vec3 direction;  ///< Of unit length.
    float start_m = 0;
    float end_m = never;
    float footprint_m = 0;
    float spread = 0;
    float lift = 0;  ///< Of a shadow ray: how much steeper than this the ray to the top of the light is.

    vec3 at(float t) const { return origin + direction * t; }
};

/// A map position and a height above the sphere, with the local vertical.
struct MapPoint {
    dvec2 map;
    double height_m;
    vec3 up;
};

/// The eye, on the Moon.
class Anchor {
public:
    Anchor(const SiteFrame& frame, const dvec3& eye)
        : eye_(eye), from_centre_(eye + dvec3(0, 0, moon_radius_m + frame.origin_height_m())) {}

    /// In Cartesian site metres.
    const dvec3& eye() const { return eye_; }
    const dvec3& from_centre() const { return from_centre_; }

    MapPoint on_map(const dvec3& from_eye) const {
        const dvec3 point = from_centre_ + from_eye;
        const double radius_m = glm::length(point);
        const dvec3 up = point * (1 / radius_m);
        return {dvec2(up) * moon_radius_m, radius_m - moon_radius_m, up};
    }

private:
    dvec3 eye_;
    dvec3 from_centre_;
};

}  // namespace moonsite

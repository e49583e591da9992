// The shaders' oracle: small steps along a ray, in double precision, with no pyramid and no cells.
#pragma once

#include <functional>
#include <optional>

#include "moonsite/geo/frame.h"

namespace moonsite {

struct GroundPoint {
    double height_m;  ///< Above the site's origin.
    double texel_m;   ///< Of the detail there.
};

/// The ground at a map position, or nothing where it ends.
using HeightField = std::function<std::optional<GroundPoint>(dvec2)>;

/// Metres along a unit direction to the first ground, in site axes. Steps shrink to a quarter of a texel near
/// it.
std::optional<double> cast_ray(const SiteFrame& frame, const HeightField& ground, const dvec3& origin,
                               const dvec3& direction);

}  // namespace moonsite

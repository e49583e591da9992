#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

/// The shaders do not trace bounced light, but estimate it from the ground's shape. This is that estimate:
/// the green radiance of a pixel's ground, for unit irradiance from a distant light. It refers to the stage.
class ShaderBounce {
public:
    explicit ShaderBounce(const Stage& stage);

    double operator()(const TracedFrame& traced, int x, int y, const dvec3& light) const;

private:
    const Stage* stage_;
    double diffuse_albedo_;
};

}  // namespace moonsite

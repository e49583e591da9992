#pragma once

#include "moonsite/scene/exposure.h"
#include "moonsite/tracer/surface.h"

namespace moonsite {

/// What the ray through a pixel's centre met.
struct PixelTruth {
    float distance_m = never;  ///< Along the ray.
    vec3 normal{0};            ///< In site axes.
    float sunlit = 0;          ///< The part of the Sun's disk that the point sees.
    std::uint16_t prop = 0;    ///< From 1 in the configuration's order.
    SurfaceClass kind = SurfaceClass::sky;
    double texel_m = 0;         ///< Of the ground's level there.
    std::uint64_t rock_id = 0;  ///< Of a solid rock. One that is a height field must be looked up.
};

/// Whole rows of a picture. Pixel (0, 0) is the top left.
struct Frame {
    Raster<vec3> radiance;  ///< The mean over each pixel.
    Raster<PixelTruth> truth;
    LightMeter meter;  ///< It has read the ground alone.
};

}  // namespace moonsite

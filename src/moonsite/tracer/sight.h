// Where the camera's rays meet the ground.
#pragma once

#include "moonsite/scene/camera.h"
#include "moonsite/tracer/world.h"

namespace moonsite {

/// The ray through a point of the image. Its footprint is about a pixel.
Ray camera_ray(const Camera& camera, Detail detail, dvec2 pixel);

/// The ray through each pixel's centre, and the metres to the ground along it, or `never`.
struct Sight {
    Ray ray;
    float ground_m;
};

/// For a block of pixels. No ground is within `clearance_m` of the eye.
Raster<Sight> look(World& world, const Camera& camera, double clearance_m, const Window& pixels);

}  // namespace moonsite

// Where the camera's rays meet the ground.
#pragma once

#include "moonsite/scene/camera.h"
#include "moonsite/tracer/world.h"

namespace moonsite {

/// The ray through a pixel's centre, whose footprint is about that pixel, and those through the rest of it.
class PixelRays {
public:
    PixelRays(const Camera& camera, Detail detail, ivec2 pixel) {
        // The shaders drop a level once the next one's texel is three quarters of a pixel.
        const double pixels_wide = detail == Detail::blended ? 1 : 0.75;
        constexpr double least_spread = 1e-6;  // Single precision resolves no finer ground.
        const dvec3 direction = camera.lens.direction(pixel);
        centre_ = {.origin = vec3(0),
                   .direction = camera.axes * direction,
                   .spread = static_cast<float>(
                       std::max(pixels_wide * camera.lens.pixel_angle(direction), least_spread))};
        across_ = camera.axes[0] * (direction.z * (1 / camera.lens.focal_px.x));
        down_ = camera.axes[1] * (direction.z * (1 / camera.lens.focal_px.y));
    }

    const Ray& centre() const { return centre_; }

    /// `offset` is in pixels from the centre.
    vec3 direction(vec2 offset) const {
        return glm::normalize(centre_.direction + across_ * offset.x + down_ * offset.y);
    }

private:
    Ray centre_;
    vec3 across_;
    vec3 down_;
};

/// The rays of a block of up to 16 x 16 pixels, and the metres to the ground along each, or `never`.
struct Sights {
    std::vector<ivec2> pixels;
    std::vector<Ray> rays;
    std::vector<float> grounds_m;
};

/// Visits each block of `pixels`, but for those that see only sky if `skip_sky`. No ground is within
/// `clearance_m` of the eye.
void look(World& world, const Camera& camera, double clearance_m, const Window& pixels, bool skip_sky,
          const std::function<void(Sights&)>& visit);

}  // namespace moonsite

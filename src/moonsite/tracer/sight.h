// Where the camera's rays meet the ground.
#pragma once

#include "moonsite/scene/camera.h"
#include "moonsite/tracer/world.h"

namespace moonsite {

/// The ray through a pixel's centre, whose footprint is about that pixel, and those through the rest of it.
class PixelRays {
public:
    /// None outside the lens's field.
    static std::optional<PixelRays> of(const Camera& camera, Detail detail, ivec2 pixel) {
        return camera.lens.is_pinhole() ? of_pinhole(camera, detail, pixel)
                                        : of_any_lens(camera, detail, pixel);
    }

    static PixelRays of_pinhole(const Camera& camera, Detail detail, ivec2 pixel) {
        const dvec3 direction = camera.lens.pinhole_direction(pixel);
        return {camera.axes * direction,
                camera.lens.pinhole_pixel_angle(direction),
                detail,
                {camera.axes[0] * (direction.z * (1 / camera.lens.focal_px.x)),
                 camera.axes[1] * (direction.z * (1 / camera.lens.focal_px.y))}};
    }

    const Ray& centre() const { return centre_; }

    /// `offset` is in pixels from the centre.
    vec3 direction(vec2 offset) const {
        return glm::normalize(centre_.direction + across_ * offset.x + down_ * offset.y);
    }

private:
    static std::optional<PixelRays> of_any_lens(const Camera& camera, Detail detail, ivec2 pixel);

    /// In site axes.
    PixelRays(const dvec3& direction, double pixel_angle, Detail detail, const PixelSides& sides)
        : across_(sides.across), down_(sides.down) {
        // The shaders drop a level once the next one's texel is three quarters of a pixel.
        const double pixels_wide = detail == Detail::blended ? 1 : 0.75;
        constexpr double least_spread = 1e-6;  // Single precision resolves no finer ground.
        centre_ = {.origin = vec3(0),
                   .direction = direction,
                   .spread = static_cast<float>(std::max(pixels_wide * pixel_angle, least_spread))};
    }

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

/// Visits each block of `pixels`, but for those that see only sky if `skip_sky`. Pixels outside the lens's
/// field are left out. No ground is within `clearance_m` of the eye.
void look(World& world, const Camera& camera, double clearance_m, const Window& pixels, bool skip_sky,
          const std::function<void(Sights&)>& visit);

}  // namespace moonsite

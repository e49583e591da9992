// What soil, rock and hardware send to the eye. Irradiance is relative to the Sun's at 1 AU, and a radiance
// of 1 is that of a white Lambert surface facing it.
#pragma once

#include "moonsite/photometry/hapke.h"
#include "moonsite/scene/scene.h"
#include "moonsite/tracer/surface.h"

namespace moonsite {

/// Light on its way to one of a list of points.
struct Arrival {
    std::size_t point;
    vec3 direction;  ///< Toward the light.
    vec3 irradiance;
};

/// For one thread.
class Materials {
public:
    /// The modes that show false colours reflect as `Mode::full` does.
    Materials(const Config& config, Mode mode);

    /// Adds what each arrival sends along its point's view to that point's radiance. Hardware is taken to be
    /// at least as rough as `least_roughness`.
    void reflect(std::span<const SurfacePoint> points, std::span<const Arrival> arrivals,
                 double least_roughness, std::span<vec3> radiances);

    /// A point's own colour and brightness: on the ground, relative to the Hapke set's.
    vec3 tint(const SurfacePoint& point) const {
        constexpr float gloss = 0.04F;  // which even black paint has
        return point.prop.number > 0
                   ? point.prop.colour + gloss
                   : colour_ * (point.soil.albedo * (1 + (rock_albedo_ - 1) * point.soil.rock));
    }

    /// The Hapke set as it is at a point.
    Hapke soil_at(const SoilPoint& soil) const;

private:
    float surge(const SoilPoint& soil) const { return 1 + (rock_surge_ - 1) * soil.rock; }

    Hapke soil_;
    Mode mode_;
    vec3 colour_;
    float rock_albedo_;
    float rock_surge_;
    float normal_albedo_;
    std::vector<Reflection> reflections_;
    std::vector<float> factors_;
};

}  // namespace moonsite

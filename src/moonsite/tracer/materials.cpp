#include "moonsite/tracer/materials.h"

#include "moonsite/photometry/opaque_surface.h"

namespace moonsite {
namespace {

/// Toward a light one sees the shaded sides of clods, and Hapke's phase function has counted those already.
/// This gives back what the drawn ones take. It is fitted, so that level soil is as bright resolved as
/// unresolved.
float without_drawn_clods(const SoilPoint& soil, float cos_phase) {
    return 1 + 0.45F * soil.grain * (1 - cos_phase) * square(1 - cos_phase);
}

}  // namespace

Materials::Materials(const Config& config, Mode mode)
    : soil_(hapke_set(config.light.hapke_set)),
      mode_(mode),
      colour_(config.light.colour ? vec3(soil_colour[0], soil_colour[1], soil_colour[2]) : vec3(1)),
      rock_albedo_(static_cast<float>(config.rocks.albedo_ratio)),
      rock_surge_(static_cast<float>(config.rocks.surge_ratio)),
      normal_albedo_(static_cast<float>(normal_albedo(soil_))) {
    if (mode == Mode::no_opposition || mode == Mode::backscatter_only) soil_.bs0 = 0;
    if (mode == Mode::no_opposition || mode == Mode::shadow_hiding_only) soil_.bc0 = 0;
}

Hapke Materials::soil_at(const SoilPoint& soil) const {
    Hapke here = soil_;
    here.theta_bar_deg = degrees(std::atan(soil.tan_theta));
    here.bs0 *= surge(soil);
    here.bc0 *= surge(soil);
    return here;
}

void Materials::reflect(std::span<const SurfacePoint> points, std::span<const Arrival> arrivals,
                        double least_roughness, std::span<vec3> radiances) {
    reflections_.resize(arrivals.size());
    factors_.resize(arrivals.size());
    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        const SurfacePoint& point = points[arrivals[i].point];
        reflections_[i] = {.normal = point.normal,
                           .light = arrivals[i].direction,
                           .view = point.view,
                           .tan_theta = mode_ == Mode::no_roughness ? 0 : point.soil.tan_theta,
                           .surge = surge(point.soil)};
    }
    radiance_factors(soil_, reflections_, factors_);

    for (std::size_t i = 0; i < arrivals.size(); ++i) {
        const auto& [index, direction, irradiance] = arrivals[i];
        const SurfacePoint& point = points[index];
        const float cosine = glm::dot(point.normal, direction);
        if (const PropPoint& prop = point.prop; prop.number > 0) {
            const OpaqueSurface surface(glm::clamp(dvec3(prop.colour), 0.0, 1.0),
                                        std::clamp<double>(prop.metallic, 0, 1),
                                        std::clamp<double>(prop.roughness, least_roughness, 1), prop.ior);
            radiances[index] +=
                irradiance * vec3(pi * cosine * surface.brdf(point.normal, point.view, direction));
        } else {
            const float hapke =
                factors_[i] * without_drawn_clods(point.soil, glm::dot(direction, point.view));
            radiances[index] +=
                irradiance * tint(point) * (mode_ == Mode::lambert ? normal_albedo_ * cosine : hapke);
        }
    }
}

}  // namespace moonsite

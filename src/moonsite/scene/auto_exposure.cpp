#include "moonsite/scene/auto_exposure.h"

#include "moonsite/photometry/hapke.h"

namespace moonsite {

AutoExposure::AutoExposure(const LightConfig& light, double eye_height_m, const SiteFrame& frame)
    : origin_radius_m(glm::length(frame.origin())),
      full_earth(earthshine(light.earth_albedo, 0, earth_mean_distance_m)) {
    const Hapke soil = hapke_set(light.hapke_set);
    for (std::size_t i = 0; i < phase_curve.size(); ++i) {
        const double half_deg = std::clamp(static_cast<double>(i) * phase_step_deg, 10.0, 150.0) / 2;
        phase_curve.at(i) =
            radiance_factor(soil, {0, 0, 1}, bearing(0, 90 - half_deg), bearing(180, 90 - half_deg));
    }
    constexpr double pool_in_eye_heights = 5;
    lamp_pool = normal_albedo(soil) * lamplight(light.lamp_intensity_cd, light.lamp_beam_deg, 0,
                                                pool_in_eye_heights * eye_height_m);
}

double AutoExposure::exposure(const Scene& scene) const {
    const dvec3 from_centre = scene.camera.eye + dvec3(0, 0, origin_radius_m);
    const dvec3 up = glm::normalize(from_centre);
    const double height_m = std::max(glm::length(from_centre) - origin_radius_m, 0.0);
    const double dip_deg = 90 * height_m / (height_m + half_dip_m);
    const dvec3 forward = scene.camera.axes[2];
    const dvec3 to_eye =
        glm::normalize(up * std::max(glm::dot(forward, up) + least_depression, 0.0) - forward);
    const double lamp = scene.lamps.empty() ? 0 : 1;

    const auto at_phase = [&](double phase_deg) {
        const int step = std::min(floor_int(phase_deg / phase_step_deg), 11);
        return std::lerp(phase_curve.at(step), phase_curve.at(step + 1), phase_deg / phase_step_deg - step);
    };
    const auto lit_by = [&](const Body& body) {
        if (body.brightness <= 0) return 0.0;
        const double elevation = 90 - degrees(angle_between(body.direction, up));
        const double in_view = elevation + dip_deg;
        const double risen =
            smooth_step((in_view + dark_deg - lamp * lamp_advance_deg) / (dark_deg - dusk_deg));
        const double phase = angle_between(body.direction, to_eye);
        const double incidence =
            std::sin(radians(std::max({elevation, in_view / 2, 0.0}))) + lean * (1 - 0.9 * phase / pi);
        const double scattered =
            at_phase(60) * std::pow(at_phase(degrees(phase)) / at_phase(60), phase_weight);
        const double albedo = std::lerp(1.0, globe_albedo, dip_deg / 90);
        // Against a low light, the eye sees mostly the shaded sides of the soil's grain.
        const double unshaded = 1 - phase / pi * lean / (incidence + lean);
        // Lommel and Seeliger's law.
        return albedo * unshaded * scattered * 2 * incidence / (incidence + glm::dot(to_eye, up)) *
               std::pow(set_light, 1 - risen);
    };
    const double earth_phase = angle_between(scene.sun.direction, -scene.earth.direction);
    const double radiance = lit_by(scene.sun) + lamp * lamp_pool + darkest_radiance +
                            lit_by(scene.earth) * earthshine(full_earth, earth_phase, earth_radius_m);
    return exposure_of(middle_grey / usual_radiance * std::pow(usual_radiance / radiance, adaptation));
}

}  // namespace moonsite

#include "moonsite/scene/scene.h"

namespace moonsite {

Scene scene_at(const SiteFrame& frame, const LightConfig& light, Instant time, const Camera& camera) {
    const Sky sky = sky_from_site(frame, time);
    const auto body = [&](const dvec3& position, double mean_distance_m) {
        return Body{glm::normalize(position), light.true_distances ? glm::length(position) : mean_distance_m};
    };
    return {.time = time,
            .camera = camera,
            .sun = body(sky.sun, astronomical_unit_m),
            .earth = body(sky.earth, earth_mean_distance_m)};
}

Lamp rover_lamp(const LightConfig& light, const Camera& camera) {
    return {.position = camera.eye - camera.axes[1] * light.lamp_offset_m,
            .axis = camera.axes[2],
            .intensity_cd = light.lamp_intensity_cd,
            .beam_deg = light.lamp_beam_deg};
}

Scene seen_from(Scene scene, const dvec3& eye, const dmat3& axes) {
    const dmat3 turn = axes * glm::transpose(scene.camera.axes);
    for (Lamp& lamp : scene.lamps) {
        lamp.position = eye + turn * (lamp.position - scene.camera.eye);
        lamp.axis = turn * lamp.axis;
    }
    scene.camera.eye = eye;
    scene.camera.axes = axes;
    return scene;
}

}  // namespace moonsite

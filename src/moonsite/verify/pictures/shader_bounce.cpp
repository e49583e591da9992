#include "moonsite/verify/pictures/shader_bounce.h"

#include "moonsite/photometry/hapke.h"

namespace moonsite {

ShaderBounce::ShaderBounce(const Stage& stage)
    : stage_(&stage), diffuse_albedo_(diffuse_albedo(hapke_set(stage.site.config().light.hapke_set))) {}

double ShaderBounce::operator()(const TracedFrame& traced, int x, int y, const dvec3& light) const {
    const Config& config = stage_->site.config();
    if (!config.light.bounce) return 0;
    const SurfacePoint point =
        stage_->tracer.ground_in(traced.scene.camera, {x, y}, traced.truth(x, y).distance_m);
    const dvec3 start = stage_->frame.map_and_height(traced.scene.camera.eye + dvec3(point.position));

    // A coarser level is the ground smoothed, so its height above the point measures the walls of a hollow.
    const Atlas& atlas = stage_->atlas;
    double wall = 0;
    for (std::size_t i = point.level / 2 * 2 + 2; i < atlas.levels.size(); i += 2) {
        const Level& coarser = atlas.levels[i];
        wall = std::max(wall, (atlas.height_m(coarser, start).value_or(-1e9) - start.z) / coarser.texel_m);
    }
    const dvec3 up = point.up;
    const double tilted = square(glm::distance(dvec3(point.normal), up)) / 4;
    const double view_factor = std::lerp(tilted, 1, square(std::sin(std::atan(wall))));
    const double albedo = point.soil.albedo * std::lerp(1.0, config.rocks.albedo_ratio, point.soil.rock);
    return albedo * square(diffuse_albedo_) * view_factor * std::max(glm::dot(light, up), 0.0);
}

}  // namespace moonsite

#include "moonsite/openspace/standin/shader_frames.h"

namespace moonsite {

ShaderFrames::ShaderFrames(const Site& site, EngineState installed)
    : frame_(site.frame()),
      atlas_(site.atlas()),
      installed_(std::move(installed)),
      renderer_({.size = {1, 1}, .view_scale = 1e4}) {}

Frame ShaderFrames::draw(const Scene& scene, bool with_sunlit) {
    const Camera& camera = scene.camera;
    const Picture picture = renderer_.draw(scene, installed_);
    std::optional<Picture> visibility;
    if (with_sunlit) {
        Scene shadows = scene;
        shadows.mode = Mode::sun_visibility;
        shadows.lamps.clear();
        visibility = renderer_.draw(shadows, installed_);
    }

    const Window pixels{0, 0, camera.size.x, camera.size.y};
    Frame frame{Raster<vec3>(pixels), Raster<PixelTruth>(pixels, {}), {}};
    const dmat3 to_site(camera.axes[0], -camera.axes[1], -camera.axes[2]);
    for_each_texel(pixels, [&](int x, int y) {
        frame.radiance.at(x, y) = picture.radiance(x, y) / scene.gain;
        if (!picture.is_ground(x, y)) return;
        PixelTruth& truth = frame.truth.at(x, y);
        truth = {.distance_m = static_cast<float>(glm::length(picture.position(x, y))),
                 .normal = to_site * picture.normal(x, y),
                 .sunlit = visibility ? static_cast<float>(sunlit_part(visibility->radiance(x, y).r)) : 0,
                 .prop = static_cast<std::uint16_t>(picture.prop(x, y)),
                 .kind = picture.prop(x, y) > 0 ? SurfaceClass::prop : SurfaceClass::soil,
                 .texel_m = atlas_.levels.back().texel_m};
        const dvec2 map = frame_.map_and_height(camera.eye + to_site * picture.position(x, y));
        const auto level =
            std::ranges::find_if(atlas_.levels, [&](const Level& l) { return l.contains(map); });
        if (truth.prop > 0 || level == atlas_.levels.end()) return;
        const ivec2 texel = glm::floor(map / level->texel_m);
        truth.texel_m = level->texel_m;
        if (atlas_.is_rock(*level, texel.x, texel.y)) truth.kind = SurfaceClass::rock;
    });
    return frame;
}

double sunlit_part(double red) {
    // This undoes `displayedAs` and `inMode` of the shaders.
    constexpr double in_shadow = 0.05;
    const double shown = std::pow((1 - std::exp2(-3.7 * red)) / 0.999, 1 / 0.95);
    return std::clamp(std::round((shown - in_shadow) / (1 - in_shadow) * 1e4) / 1e4, 0.0, 1.0);
}

}  // namespace moonsite

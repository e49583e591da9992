#include "moonsite/verify/pictures/stage.h"

namespace moonsite {
Bundle audit_bundle(const Site& site) {
    return make_bundle(site, BundleNames(default_bundle_name), true);
}

Stage::Stage(Site audited, const Bundle& bundle)
    : installed_(bundle),
      site(std::move(audited)),
      atlas(site.atlas()),
      frame(site.frame()),
      terrain(site.terrain()),
      tracer(site.config(), atlas_source(terrain, atlas), site.props()),
      tour_(plan_tour(site, read_rover_csv(site.file("rover_path.csv")))),
      models_(viewer.state("T01")) {}

DrawnFrame Stage::frame_of(const Scene& scene, Picture picture) const {
    const dmat3& axes = scene.camera.axes;
    const Sky sky = sky_from_site(frame, scene.time);
    return {scene, std::move(picture), {axes[0], -axes[1], -axes[2]}, scene.camera.eye, sky.sun, sky.earth};
}

DrawnFrame Stage::shoot(Scene scene, ivec2 size, std::optional<Lens> lens) {
    scene.grain = false;
    return shoot_as_given(std::move(scene), size, lens);
}

DrawnFrame Stage::shoot_as_given(Scene scene, ivec2 size, std::optional<Lens> lens) {
    scene.camera.size = size;
    scene.camera.lens = lens.value_or(Lens::with_field(size, 80));
    return frame_of(scene, renderer_.draw(scene, models_));
}

const DrawnFrame& Stage::view(const std::string& id) {
    if (!views_.contains(id)) {
        const EngineState state = viewer.state(id);
        Scene scene = decode(state);
        scene.camera.size = usual_size;
        scene.camera.lens = Lens::with_field(usual_size, 80);
        scene.grain = false;
        views_.emplace(id, frame_of(scene, renderer_.draw(scene, state)));
    }
    return views_.at(id);
}

Scene Stage::planned(const std::string& id) {
    const View& view = plan(id);
    Camera camera = viewer.scene(id).camera;
    camera.size = usual_size;
    camera.lens = Lens::with_field(usual_size, 80);
    return lit_as(view, site.config().light, scene_at(frame, site.config().light, view.moment.time, camera));
}

const TracedFrame& Stage::traced_view(const std::string& id) {
    if (!traced_views_.contains(id)) traced_views_.emplace(id, trace(planned(id)));
    return traced_views_.at(id);
}

void Stage::change_scale(double view_scale) {
    renderer_.change_scale(view_scale);
    views_.clear();
}

Scene in_mode(Scene scene, Mode mode) {
    scene.mode = mode;
    return scene;
}

}  // namespace moonsite

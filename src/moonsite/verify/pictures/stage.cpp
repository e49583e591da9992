#include "moonsite/verify/pictures/stage.h"

#include "moonsite/openspace/install.h"

namespace moonsite {
namespace {

fs::path installed(const Bundle& bundle, const fs::path& user_dir) {
    install(bundle, user_dir);
    return user_dir;
}

}  // namespace

Bundle audit_bundle(const Site& site) {
    return make_bundle(site, BundleNames(default_bundle_name), true);
}

Stage::Stage(Site audited, const Bundle& bundle)
    : scratch_(fs::temp_directory_path() / "audit"),
      site(std::move(audited)),
      atlas(site.atlas()),
      frame(site.frame()),
      oracle(site, atlas),
      viewer(installed(bundle, user_dir()), bundle.names),
      tour_(plan_tour(site, read_rover_csv(site.file("rover_path.csv")))),
      installed_(viewer.state("T01")) {}

DrawnFrame Stage::frame_of(const Scene& scene, Picture picture) const {
    const dmat3& axes = scene.camera.axes;
    const Sky sky = sky_from_site(frame, scene.time);
    return {scene, std::move(picture), {axes[0], -axes[1], -axes[2]}, scene.camera.eye, sky.sun, sky.earth};
}

DrawnFrame Stage::shoot(Scene scene, ivec2 size, std::optional<Lens> lens) {
    scene.camera.size = size;
    scene.camera.lens = lens.value_or(Lens::with_field(size, 80));
    return frame_of(scene, renderer_.draw(scene, installed_));
}

const DrawnFrame& Stage::view(const std::string& id) {
    if (!views_.contains(id)) {
        const EngineState state = viewer.state(id);
        Scene scene = decode(state);
        scene.camera.size = usual_size;
        scene.camera.lens = Lens::with_field(usual_size, 80);
        renderer_.change_view(scene.camera.size, scene.camera.lens);
        views_.emplace(id, frame_of(scene, renderer_.draw(state)));
    }
    return views_.at(id);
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

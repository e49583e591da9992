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
      tour_(plan_tour(site, read_rover_csv(site.file("rover_path.csv")))) {}

DrawnFrame Stage::shoot(const SceneState& scene, ivec2 size, std::optional<Lens> lens) {
    if (!lens) lens = Lens::with_field(size, 80);
    const std::array camera{dvec2(size), lens->focal_px, lens->centre_px};
    if (camera != std::exchange(camera_, camera)) renderer_.change_view(size, *lens);
    const dmat3 to_site = glm::transpose(scene.models.at(0).to_view());
    const Sky sky = sky_from_site(frame, scene.time);
    return {scene, renderer_.draw(scene), to_site, to_site * -scene.models.at(0).origin, sky.sun, sky.earth};
}

const DrawnFrame& Stage::view(const std::string& id) {
    if (!views_.contains(id)) views_.emplace(id, shoot(viewer.scene(id)));
    return views_.at(id);
}

void Stage::change_scale(double view_scale) {
    renderer_.change_scale(view_scale);
    views_.clear();
}

SceneState in_mode(SceneState scene, Mode mode) {
    for (ModelState& model : scene.models) model.specular = static_cast<int>(mode) / 10.0;
    return scene;
}

}  // namespace moonsite

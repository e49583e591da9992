// What the site's shader must do besides agreeing with the tracer in the usual views.
#include "moonsite/gpu/params_glsl.h"
#include "moonsite/gpu/site_model.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// The mean difference between neighbouring pixels, over their mean. In so small a picture, an RMS would
/// follow the few pixels that meet a rock.
double fine_contrast(const DrawnFrame& shot) {
    double differences = 0;
    double sum = 0;
    const Window pixels{0, 0, shot.picture.size.x - 1, shot.picture.size.y};
    for_each_texel(pixels, [&](int x, int y) {
        differences += std::abs(shot.green(x + 1, y) - shot.green(x, y));
        sum += shot.green(x, y);
    });
    return differences / sum;
}

/// The most that it changes from half a percent below the height at which a level is dropped to as far above.
double largest_pop(Stage& stage) {
    const Scene morning = stage.viewer.scene("T01");
    constexpr ivec2 size(192, 192);
    constexpr double focal_px = 1000;
    double largest = 0;
    for (const std::size_t index : {1, 3, 5}) {
        const auto contrast_from = [&](double part) {
            const double height_m = part * stage.atlas.levels[index].texel_m * focal_px / 0.75;
            const dvec3 eye =
                stage.frame.cartesian({0, 0}, stage.atlas.height_m({0, 0}).value_or(0) + height_m);
            return fine_contrast(
                stage.shoot_as_given(seen_from(morning, eye, camera_axes(attitude(0, -90, 0))), size,
                                     Lens{dvec2(focal_px), dvec2(size - 1) / 2.0}));
        };
        largest = std::max(largest, std::abs(contrast_from(0.995) / contrast_from(1.005) - 1));
    }
    return largest;
}

bool is_magenta(const DrawnFrame& shot) {
    return shot.picture.radiance(shot.picture.size.x / 2, shot.picture.size.y - 1) == dvec3(9, 0, 9);
}

/// The bundle with another model of its site, and that model's constants.
Bundle with_model(Bundle bundle, const Site& site, const SiteModel& model) {
    const auto stored = std::ranges::find_if(
        bundle.models, [](const auto& entry) { return entry.second.filename() == "site.glb"; });
    std::string& bytes = bundle.texts[stored->first];
    for (const ByteView chunk : model.glb()) bytes.append(chunk.begin(), chunk.end());
    bundle.models.erase(stored);
    bundle.texts.at(bundle.names.asset_folder() / "params.glsl") =
        params_glsl(site.config(), site.frame(), site.manifest().levels, model.layout());
    return bundle;
}

}  // namespace

TEST_CASE("Levels blend with distance") {
    const Scratch scratch;
    const Site site(make_site(small_site({"levels.quality=0.5"}), scratch / "site"));
    const Bundle sound = audit_bundle(site);
    {
        Stage stage(site, sound);
        CHECK(largest_pop(stage) < 0.06);
    }
    Stage stepped(site, edited(sound, "ground.glsl", "number < LAST ?", "false ?"));
    CHECK(largest_pop(stepped) > 0.06);
}

TEST_CASE("Constants and tables that do not belong together draw magenta") {
    const Scratch scratch;
    const Site site(make_site(small_site(), scratch / "site"));
    ConfigSources sources = small_site();
    sources.seed = "77";
    const Site other(make_site(sources, scratch / "other"));
    Bundle bundle = audit_bundle(site);
    bundle.texts.at(bundle.names.asset_folder() / "params.glsl") = read_text(other.file("params.glsl"));
    Stage stage(site, bundle);
    CHECK(is_magenta(stage.shoot(stage.viewer.scene("T01"), {32, 18})));
}

TEST_CASE("An atlas that spills into the tables draws the same picture") {
    const Scratch scratch;
    const Site site(make_site(small_site(), scratch / "site"));
    const auto picture_with = [&](const Bundle& bundle) {
        Stage stage(site, bundle);
        const DrawnFrame shot = stage.shoot_as_given(stage.viewer.scene("T01"), {160, 90});
        CHECK(!is_magenta(shot));
        const Image image = shot.picture.displayed();
        return Bytes(image.bytes.span().begin(), image.bytes.span().end());
    };
    const SiteModel spilt(site.terrain(), site.atlas(), {}, 2 * tile_side);
    REQUIRE(spilt.layout().sections.contains("spill"));
    const bool same =
        picture_with(with_model(audit_bundle(site), site, spilt)) == picture_with(audit_bundle(site));
    CHECK(same);
}

TEST_CASE("Shadows do not speckle far from the site's origin") {
    const Scratch scratch;
    Stage stage(
        Site(make_site(small_site({"rover.waypoints_m=[[7002,7000],[6998,7000]]"}), scratch / "site")));
    Scene scene = stage.planned("T09");
    scene.sun.direction = bearing(90, 30);
    const DrawnFrame shot = stage.shoot(scene, {320, 180});
    const TracedFrame traced = stage.trace(shot.scene);
    CHECK(share_passing(shot.picture, 1, [&](int x, int y) -> Verdict {
              return traced.sees_whole_sun(x, y) ? Verdict(shot.sees_half_sun(x, y)) : std::nullopt;
          }) > 0.998);
}

TEST_CASE("A solid rock has the tracer's outline") {
    const Scratch scratch;
    scratch.write("rocks.csv", "x_m,y_m,diameter_m\n0,1,0.2\n");
    Stage stage(Site(
        make_site(small_site({"features.rocks=" + (scratch / "rocks.csv").string()}), scratch / "site")));
    const dvec3 eye = stage.frame.cartesian({0, -0.8}, stage.atlas.height_m({0, 1}).value_or(0) + 0.9);
    Scene scene = seen_from(stage.planned("T01"), eye, camera_axes(attitude(0, -25, 0)));
    scene.sun.direction = bearing(180, 40);
    const ivec2 size(160, 160);
    const DrawnFrame shot =
        stage.shoot(in_mode(scene, Mode::rocks), size, Lens{dvec2(800), dvec2(size - 1) / 2.0});
    const TracedFrame traced = stage.trace(in_mode(shot.scene, Mode::full));
    const auto agree_on_rock = [&](int x, int y) -> Verdict {
        const bool drawn = shot.picture.radiance(x, y).r > 5 * shot.green(x, y);
        const bool is_rock = traced.truth(x, y).rock_id != 0;
        return drawn || is_rock ? Verdict(drawn == is_rock) : std::nullopt;
    };
    CHECK(share_passing(shot.picture, 1, agree_on_rock, 1000) > 0.97);
}

}  // namespace moonsite::testing

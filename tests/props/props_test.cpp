// Hardware: reading it, standing it on the ground, and drawing it.
#include <set>

#include "moonsite/geo/sky.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/props/built_in.h"
#include "moonsite/props/import.h"
#include "props/sheet.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// Whether a ray meets any triangle: each is tried, in double precision.
bool is_blocked(const Prop& prop, const dvec3& origin, const dvec3& direction) {
    const dvec3 from = (origin - prop.stance.origin) * prop.stance.rotation();
    const dvec3 along = direction * prop.stance.rotation();
    return std::ranges::any_of(prop.model.triangles, [&](const PropTriangle& triangle) {
        const auto& [a, b, c] = triangle.corners;
        const dvec3 weights = glm::inverse(dmat3(dvec3(a.position) - from, dvec3(b.position) - from,
                                                 dvec3(c.position) - from)) *
                              along;
        return weights.x >= 0 && weights.y >= 0 && weights.z >= 0;
    });
}

/// Straight at a point of a prop's face from 2 m.
DrawnFrame face_on(Stage& stage, const std::string& view, const dvec3& point, const dvec3& normal) {
    const dvec3 right = glm::normalize(glm::cross(-normal, dvec3(0, 0, 1)));
    return stage.shoot(seen_from(stage.viewer.scene(view), point + 2.0 * normal,
                                 {right, glm::cross(-normal, right), -normal}),
                       {33, 33}, Lens::with_field({33, 33}, 2));
}

}  // namespace

TEST_CASE("Props have their computed radiance and colours, and cast the CPU's shadows") {
    const Scratch models;
    write_sheet(models, painted);
    FreshStage stage(
        "mare", {"levels.quality=0.5", "light.bounce=false", "rover.waypoints_m=[[20, 0], [0, 0]]",
                 fmt::format("props=[{{position_m: [-10, 6]}}, {{model: target, position_m: [10, -15]}}, "
                             "{{model: '{}', position_m: [10, -20]}}]",
                             (models / "sheet.gltf").string())});
    const std::vector<Prop> props = stage.site.props();

    CHECK(stage.view("T20").picture.prop(440, 200) == 1);
    // From above and to the side, with the lander at one end of the picture and its shadow along it.
    const dmat3 body = attitude(0, -60, 0);
    const DrawnFrame lit = stage.shoot(seen_from(
        stage.viewer.scene("T20"), props[0].stance.origin + dvec3(-9, -9, 18), {body[0], -body[2], body[1]}));
    Scene scene = lit.scene;
    scene.mode = Mode::sun_visibility;
    const DrawnFrame visible = stage.shoot(scene);
    const dvec3 sun = glm::normalize(lit.sun);
    const Tracer bare(stage.site.config(), atlas_source(stage.terrain, stage.atlas), {});
    const TracedFrame without_props{lit.scene, bare.render(lit.scene, {.samples = 1, .bounces = 0})};
    const auto shadow_overlap = [&](bool on_prop, const dvec3& light) {
        return share_passing(
            lit.picture, 4,
            [&](int x, int y) -> std::optional<bool> {
                if (!lit.picture.is_ground(x, y) || (lit.picture.prop(x, y) > 0) != on_prop ||
                    glm::dot(lit.normal(x, y), sun) < 0.1)
                    return std::nullopt;
                const bool drawn = visible.picture.radiance(x, y).r < 0.3;
                const bool cast = is_blocked(props[0], lit.point(x, y) + 0.002 * lit.normal(x, y), light);
                if (!drawn && !cast) return std::nullopt;
                const bool ground_may_shadow = !on_prop && !without_props.sees_whole_sun(x, y);
                return ground_may_shadow ? std::nullopt : std::optional(drawn == cast);
            },
            15);
    };
    fmt::print("The lander's shadow: {:.1f} % on the ground, {:.1f} % on itself\n",
               100 * shadow_overlap(false, sun), 100 * shadow_overlap(true, sun));
    CHECK(shadow_overlap(false, sun) >= 0.95);
    CHECK(shadow_overlap(true, sun) >= 0.9);
    CHECK(shadow_overlap(false, bearing(azimuth_deg(sun) + 4, elevation_deg(sun))) < 0.9);

    // The middle of the 18 % patch, from the board's own construction.
    const dmat3 board = props[1].stance.rotation();
    const auto patch = std::ranges::find_if(props[1].model.triangles, [&](const PropTriangle& t) {
        return props[1].model.materials[t.material].surface.colour() == dvec3(0.18) &&
               t.corners[0].normal.y > 0.8;
    });
    const dvec3 normal = board * dvec3(patch->corners[0].normal);
    const dvec3 centre =
        props[1].stance.origin + board * dvec3(patch->corners[0].position + patch->corners[2].position) / 2.0;
    const OpaqueSurface grey(dvec3(0.18), 0, 1, 1);
    const DrawnFrame by_sun = face_on(stage, "T01", centre, normal);
    const double sunlit = stage.gain("T01") * square(astronomical_unit_m / glm::length(lit.sun)) * pi *
                          grey.brdf(normal, normal, sun).g * glm::dot(normal, sun);
    const DrawnFrame by_lamp = face_on(stage, "T06", centre, normal);
    const dvec3 to_lamp = 2.0 * normal + 0.1016 * by_lamp.to_site[1];
    const double lamplit = stage.gain("T06") *
                           lamplight(20000, 40, angle_between(to_lamp, normal), glm::length(to_lamp)) * pi *
                           grey.brdf(normal, normal, to_lamp).g * glm::dot(normal, glm::normalize(to_lamp));
    fmt::print("The grey patch: {:.5f} of its radiance by the Sun, {:.5f} by the lamp\n",
               by_sun.green(16, 16) / sunlit, by_lamp.green(16, 16) / lamplit);
    CHECK(by_sun.picture.prop(16, 16) == 2);
    CHECK(by_sun.green(16, 16) == Approx(sunlit).epsilon(0.01));
    CHECK(by_lamp.green(16, 16) == Approx(lamplit).epsilon(0.01));

    // Seen from its front, the sheet's left is the model's +x.
    const Stance& sheet = props[2].stance;
    const auto colour_at = [&](const dvec3& point) {
        return face_on(stage, "T06", sheet.origin + sheet.rotation() * point, sheet.axes[1])
            .picture.radiance(16, 16);
    };
    const dvec3 red = colour_at({0.25, 0, 1.5});
    const dvec3 blue = colour_at({-0.25, 0, 1.5});
    CHECK((blue.b - blue.g) / (red.r - red.g) == Approx(srgb_to_linear(188)).epsilon(0.02));
    CHECK(red.b == Approx(red.g).epsilon(0.05));
}

TEST_CASE("A prop stands on a slope with every foot down, among no rocks, and survives a remake") {
    const PropConfig wish =
        load_config({.settings = {"props=[{position_m: [3, 4], heading_deg: 30}]"}}).props[0];
    const PropModel model = dressed(lander(), wish);
    const auto height = [](dvec2 p) { return 0.2 * p.x - 0.1 * p.y + 7; };
    const Stance stance =
        settle(model, wish, SiteFrame({0, 0}), [&](dvec2 p) { return GroundPoint{height(p), 1}; });
    for (const double azimuth : {0, 90, 180, 270}) {
        const dvec3 foot = stance.origin + stance.rotation() * (2.9 * bearing(azimuth, 0));
        CHECK(foot.z - height(foot) == Approx(-0.005).margin(0.006));
    }
    CHECK(azimuth_deg(stance.axes[1]) == Approx(30).margin(1));

    const Scratch scratch;
    write_sheet(scratch, painted);
    scratch.write("c.yaml",
                  "rocks: {cover: 0.2}\nprops:\n  - {position_m: [0, 5]}\n  - {model: sheet.gltf, name: 'A "
                  "\"]]\" sheet', scale: 2}\n");
    REQUIRE(
        run(scratch, fmt::format("gen-terrain --config c.yaml {} --out a && rm sheet.gltf && make-assets a",
                                 small_site_options))
            .status == 0);
    REQUIRE(run(scratch, "gen-terrain --config a/site.yaml --out b").status == 0);
    CHECK(contents_of(scratch / "a") == contents_of(scratch / "b"));
    const Site site(scratch / "b");
    CHECK(site.manifest().props.at(1).size_m == dvec3(2, 0, 4));
    std::array<int, 2> rocks{};
    site.terrain().rocks().for_each(Bounds::around({0, 5}, 5), 0, [&](const Rock& r) {
        ++rocks.at(glm::distance(r.position, {0, 5}) < 3.3 ? 0 : 1);
    });
    CHECK(rocks[0] == 0);
    CHECK(rocks[1] > 100);
}

TEST_CASE("Tubes of slivers are lit and shadowed as the CPU has them") {
    // Twelve crossing tubes, 4 m long and 3 cm wide, each side of which is two triangles from end to end.
    const int sides = GENERATE(72, 360);
    std::string obj;
    for (int tube = 0; tube < 12; ++tube) {
        const dvec3 axis = bearing(30 * tube + 10, 35 + 2 * tube);
        const dvec3 foot = -2.0 * dvec3(dvec2(axis), 0) + 0.3 * bearing(77 * tube, 0);
        const dvec3 u = 0.015 * glm::normalize(glm::cross(axis, dvec3(0, 0, 1)));
        const auto vertex = [&](int side, double along_m) {
            const double angle = 2 * pi * (side % sides) / sides;
            const dvec3 p =
                foot + along_m * axis + u * std::cos(angle) + glm::cross(axis, u) * std::sin(angle);
            return fmt::format("v {} {} {}\n", p.x, p.y, p.z);
        };
        for (int side = 0; side < sides; ++side)
            obj += vertex(side, 0) + vertex(side + 1, 0) + vertex(side + 1, 4) + vertex(side, 4) +
                   "f -4 -3 -2\nf -4 -2 -1\n";
    }
    const Scratch models;
    const std::string props =
        fmt::format("props=[{{model: '{}', up: z}}]", models.write("tubes.obj", obj).string());
    const Site site(
        make_site(small_site({"globe.mapped=false", "light.bounce=false", props}), models / "site"));
    const Prop prop = site.props().at(0);

    const auto share_wrongly_black = [&](const Bundle& bundle) {
        Stage stage(site, bundle);
        const DrawnFrame& frame = stage.view("T20");
        const dvec3 sun = glm::normalize(frame.sun);
        return 1 - share_passing(frame.picture, 1, [&](int x, int y) -> std::optional<bool> {
                   if (frame.picture.prop(x, y) == 0 || glm::dot(frame.normal(x, y), sun) < 0.3)
                       return std::nullopt;
                   if (frame.point(x, y).z < prop.stance.origin.z + 0.5)
                       return std::nullopt;  // the ground may shadow it
                   return frame.green(x, y) > 0 || is_blocked(prop, frame.point(x, y) + 0.01 * sun, sun);
               });
    };
    const Bundle sound = audit_bundle(site);
    const double black = share_wrongly_black(sound);
    fmt::print("Tubes of {} sides: {:.2f} % of sunlit pixels are black\n", sides, 100 * black);
    CHECK(black <= 0.002);
    if (sides == 360) {
        const Bundle by_long_edges =
            edited(sound, "props.glsl", "cross(corners[1] - corners[0], corners[2] - corners[0])",
                   "cross(corners[0] - corners[2], corners[1] - corners[2])");
        CHECK(share_wrongly_black(by_long_edges) > 0.02);
    }
}

TEST_CASE("A prop that cannot be drawn truly is refused by name, and nothing is written") {
    const Scratch scratch;
    const auto refused = [&](const std::string& prop, const std::string& cause) {
        const Outcome outcome =
            run(scratch, fmt::format("gen-terrain --set 'props=[{{name: mine, {}}}]' --out site", prop));
        CAPTURE(outcome.err);
        CHECK(outcome.status == 2);
        CHECK(mentions(outcome.err, "'mine'"));
        CHECK(mentions(outcome.err, cause));
        CHECK(!fs::exists(scratch / "site"));
    };
    refused("roughness: 0.01", "roughness must be from 0.045");
    refused("colour: [200, 30, 30]", "colour must be from 0 to 1");
    refused("scale: 100", "set its scale");
    refused("model: nowhere.glb", "no file");
    write_sheet(scratch, painted);
    fs::remove(scratch / "paint job.png");
    refused("model: sheet.gltf", "job.png, which is missing");
    fs::resize_file(scratch / "sheet.gltf", 300);
    refused("model: sheet.gltf", "cannot read");
    scratch.write("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    refused("model: a.obj", "gone.mtl");
    scratch.write("a.dae", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
    refused("model: a.dae", "git lfs pull");
}

}  // namespace moonsite::testing

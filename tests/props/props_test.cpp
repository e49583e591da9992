// Hardware: reading it, standing it on the ground, and drawing it.
#include <set>

#include "moonsite/geo/sky.h"
#include "moonsite/io/png.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/props/built_in.h"
#include "moonsite/props/import.h"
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

/// A 1 m by 2 m upright sheet that faces along glTF's z, red in its top left quarter and blue elsewhere.
void write_sheet(const Scratch& scratch, const std::string& material) {
    Image image(2, 2, 3);
    std::ranges::copy(std::array<std::uint8_t, 12>{255, 0, 0, 0, 0, 188, 0, 0, 188, 0, 0, 188},
                      image.bytes.data());
    write_file(scratch / "paint job.png", Png(image).pieces());
    const std::array<float, 30> data{0, 0, 0, 1, 0, 0, 1, 2, 0, 0, 0, 0, 1, 2, 0,
                                     0, 2, 0, 0, 1, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0};
    write_file(scratch / "sheet.bin", {bytes_of(data)});
    scratch.write("sheet.gltf", R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "extensionsUsed": ["KHR_materials_transmission", "KHR_texture_transform"], "nodes": [{"mesh": 0, "translation": [5, 6, 7]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "buffers": [{"uri": "sheet.bin", "byteLength": 120}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}, {"buffer": 0, "byteOffset": 72, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 0]},
                      {"bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2"}],
        "images": [{"uri": "paint%20job.png"}], "textures": [{"source": 0}], "materials": [{"name": "skin", )" +
                                    material + "}]}");
}

const std::string painted =
    R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0})";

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
                const std::optional<Truth> truth = on_prop ? std::nullopt : stage.oracle.truth(lit, x, y);
                return truth && !stage.oracle.sees(*truth, bearing(azimuth_deg(sun), elevation_deg(sun) - 1))
                           ? std::nullopt
                           : std::optional(drawn == cast);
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
    const double sunlit = std::pow(10, 0.6) * square(astronomical_unit_m / glm::length(lit.sun)) * pi *
                          grey.brdf(normal, normal, sun).g * glm::dot(normal, sun);
    const DrawnFrame by_lamp = face_on(stage, "T06", centre, normal);
    const dvec3 to_lamp = 2.0 * normal + 0.1016 * by_lamp.to_site[1];
    const double lamplit = 1000 * lamplight(20000, 40, angle_between(to_lamp, normal), glm::length(to_lamp)) *
                           pi * grey.brdf(normal, normal, to_lamp).g *
                           glm::dot(normal, glm::normalize(to_lamp));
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
    const Stance stance = settle(model, wish, SiteFrame({0, 0}), [&](dvec2 p) {
        return GroundPoint{height(p), 1};
    });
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

TEST_CASE("Each format's up axis comes out up, and its materials as it states them") {
    const Scratch scratch;
    scratch.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    scratch.write("a.STL",
                  "solid a\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 "
                  "3\nendloop\nendfacet\nendsolid a\n");
    std::vector<std::string> notices;
    for (const char* file : {"a.obj", "a.STL"})
        CHECK(box_round(load_model({.model = scratch / file, .up = UpAxis::by_format}, notices)).size() ==
              dvec3(1, 0, 3));
    CHECK(box_round(load_model({.model = scratch / "a.obj", .up = UpAxis::z}, notices)).size() ==
          dvec3(1, 3, 0));
    CHECK(notices.empty());
    write_sheet(scratch, R"("pbrMetallicRoughness": {"roughnessFactor": 0})");
    CHECK(load_model({.model = scratch / "sheet.gltf", .up = UpAxis::by_format}, notices)
              .materials.at(0)
              .surface.roughness() == 0.045);
    CHECK(notices.size() == 1);

    // KHR_texture_transform scales, turns anticlockwise in the image, and then offsets.
    write_sheet(scratch, R"("pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "extensions":
        {"KHR_texture_transform": {"offset": [0.1, 0.2], "rotation": 1.5707963, "scale": [2, 3]}}}})");
    const glm::vec2 uv = load_model({.model = scratch / "sheet.gltf", .up = UpAxis::by_format}, notices)
                             .triangles.at(0)
                             .corners[1]
                             .uv;
    CHECK(glm::distance(uv, {3.1, -1.8}) < 1e-5);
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
    write_sheet(scratch, R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}})");
    refused("model: sheet.gltf", "'skin' is glass");
    write_sheet(scratch,
                R"("alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.3]})");
    refused("model: sheet.gltf", "transparent");
    write_sheet(scratch, painted);
    fs::remove(scratch / "paint job.png");
    refused("model: sheet.gltf", "job.png, which is missing");
    fs::resize_file(scratch / "sheet.gltf", 300);
    refused("model: sheet.gltf", "cannot read");
    scratch.write("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 3 0\nf 1 2 3\n");
    refused("model: a.obj", "gone.mtl");
}

}  // namespace moonsite::testing

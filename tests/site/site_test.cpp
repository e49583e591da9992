#include "moonsite/site/site.h"

#include "moonsite/core/parallel.h"
#include "moonsite/core/random.h"
#include "moonsite/geometry/icosphere.h"
#include "moonsite/levels/layout.h"
#include "moonsite/levels/pyramid.h"
#include "moonsite/site/rover.h"
#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("One thread and two give identical site folders, and site.yaml remakes them") {
    const Scratch scratch;
    const ConfigSources sources{.preset = GENERATE("mare", "ct18b1")};
    with_threads(1, [&] { make_site(sources, scratch / "one"); });
    with_threads(2, [&] { make_site(sources, scratch / "two"); });
    const auto files = contents_of(scratch / "one");
    CHECK(files.size() == 11);
    CHECK(files == contents_of(scratch / "two"));
    CHECK(files == contents_of(make_site({.file = scratch / "two/site.yaml"}, scratch / "two")));
}

TEST_CASE("A remake with another preset or seed is the site that asking afresh gives") {
    const Scratch scratch;
    // The cover is also the mare's own, and the others are worked out from the ground.
    ConfigSources sources = small_site(
        {"rocks.cover=0.0125", "rover.path=auto", "slope.median_deg=4", "props=[{model: target}]"});
    const fs::path first = make_site(sources, scratch / "first");
    ConfigSources remake{.file = first / "site.yaml"};
    SECTION("preset") {
        remake.preset = sources.preset = "highland";
    }
    SECTION("seed") {
        remake.seed = sources.seed = "2";
    }

    auto remade = contents_of(make_site(remake, scratch / "remade"));
    auto fresh = contents_of(make_site(sources, scratch / "fresh"));
    for (const char* file : {"atlas.png", "rover_path.csv", "derived.yaml", "site.glb"}) {
        CHECK(remade.at(file) == fresh.at(file));
        CHECK(remade.at(file) != contents_of(first).at(file));
    }
    CHECK(Site(scratch / "remade").config().rocks.cover == 0.0125);
}

TEST_CASE("Outdated models are made again from the ground, and come out as the stored ones") {
    const Scratch scratch;
    make_site(small_site({"props=[{model: target}]"}), scratch / "site");
    REQUIRE(run(scratch, "make-assets site --user-dir stored").status == 0);
    REQUIRE(run(scratch,
                "sed -i 's/\"version\":[0-9]*/\"version\":0/' site/manifest.json && rm site/*.gl* && "
                "make-assets site --user-dir derived")
                .status == 0);
    CHECK(contents_of(scratch / "derived") == contents_of(scratch / "stored"));
}

TEST_CASE("The layer check refuses an include that runs the wrong way") {
    const Scratch scratch;
    const std::string check = "'" + (source_folder() / "scripts/check-layers").string() + "' .";
    scratch.write("site/a.h", "#include \"moonsite/core/grid.h\"\n");
    CHECK(run(scratch, check).status == 0);
    scratch.write("core/b.h", "#include \"moonsite/site/a.h\"\n");
    CHECK(mentions(run(scratch, check).out, "core/b.h:1: core may not include site"));
}

TEST_CASE("ct18b1 has its three levels where the reference scene put them") {
    const Layout layout = plan_layout(load_config({.preset = "ct18b1"}));
    REQUIRE(layout.levels.size() == 3);
    CHECK(layout.atlas_size == ivec2(5120, 3072));
    const std::array corners{ivec2(0, 0), ivec2(0, 1024), ivec2(2048, 1024)};
    const std::array extents{dvec2(128, 25.6), dvec2(256), dvec2(6400)};
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(layout.levels[i].tile(0, 0).slot * tile_side == corners.at(i));
        CHECK(glm::distance(layout.levels[i].bounds().max, extents.at(i) / 2.0) < 1e-9);
    }
}

TEST_CASE("Nested levels follow a long diagonal path, and drop the finest when it cannot fit") {
    const Layout plain = plan_layout(load_config({}));
    CHECK(plain.levels.front().texel_m == 1.0 / 64);
    CHECK(plain.levels.back().bounds().contains(Bounds::around({0, 0}, 150e3)));

    const Layout diagonal = plan_layout(load_config({.settings = {"rover.waypoints_m=[[0,0],[707,707]]"}}));
    CHECK(diagonal.dropped_levels == 0);
    CHECK(diagonal.levels[0].contains({400, 407}));
    CHECK(!diagonal.levels[0].contains({400, 450}));

    const Layout longer = plan_layout(load_config({.settings = {"rover.waypoints_m=[[0,0],[3000,3000]]"}}));
    CHECK(longer.dropped_levels > 0);
    CHECK(longer.atlas_size.x / tile_side * (longer.atlas_size.y / tile_side) <= max_atlas_slots);
}

TEST_CASE("Levels meet without a step, and the pyramid bounds them all") {
    const Scratch scratch;
    const bool nested = GENERATE(true, false);
    const Site site(make_site(
        nested ? small_site({"rover.waypoints_m=[[0,0],[9,7],[20,-3]]"}) : ConfigSources{.preset = "ct18b1"},
        scratch / "site"));
    const Atlas atlas = site.atlas();
    const Pyramid pyramid = build_pyramid(atlas);
    Random random(Key(5, Layer::relief));
    double worst_step = 0;
    int on_edges = 0;
    int above_bound = 0;
    for (std::size_t index = 0; index + 1 < atlas.levels.size(); ++index) {
        const Level& level = atlas.levels[index];
        const Level& next = atlas.levels[index + 1];
        for (int i = 0; i < 20000; ++i) {
            const dvec2 position =
                level.bounds().min + level.bounds().size() * dvec2{random.uniform(), random.uniform()};
            const std::optional<double> height = atlas.height_m(level, position);
            if (!height) continue;
            const ivec2 texel = glm::floor(position / level.texel_m);
            if (Edge(level, texel).distance_m(texel.x, texel.y) < next.texel_m) {
                const double below =
                    atlas.height_m(next, level.grid().centre(texel.x, texel.y)).value_or(1e9);
                worst_step = std::max(
                    worst_step, std::abs(atlas.height_m(level, texel.x, texel.y) - below) / level.step_m());
                ++on_edges;
            }
            const ivec2 cell =
                ivec2(glm::floor(next.grid().index(position))) - ivec2(next.texels.x, next.texels.y);
            const ivec2 node = cell % tile_side / TilePyramid::first_size;
            const int top = pyramid.of(next.tile(cell.x / tile_side, cell.y / tile_side))
                                .nodes.at(node.y * TilePyramid::first_across + node.x)
                                .top;
            above_bound +=
                std::max(*height, atlas.height_m(next, position).value_or(1e9)) > top * next.step_m() + 1e-9
                    ? 1
                    : 0;
        }
    }
    CHECK(on_edges > 100);
    CHECK(worst_step <= 1);
    CHECK(above_bound == 0);
}

TEST_CASE("The icosphere is closed and faces outward") {
    const Icosphere sphere = icosphere(5);
    CHECK(sphere.directions.size() == 252);
    double volume = 0;
    for (const glm::uvec3& t : sphere.triangles)
        volume +=
            glm::dot(sphere.directions[t.x], glm::cross(sphere.directions[t.y], sphere.directions[t.z])) / 6;
    CHECK(volume == Approx(4 * pi / 3).epsilon(0.03));
}

TEST_CASE("A damaged, newer or older site says what is wrong") {
    const Scratch scratch;
    const fs::path folder = make_site(small_site(), scratch / "site");
    const std::string manifest = read_text(folder / "manifest.json");
    const auto with_manifest = [&](const std::string& from, const std::string& to) {
        scratch.write("site/manifest.json",
                      std::string(manifest).replace(manifest.find(from), from.size(), to));
        return refusal([&] { Site(folder).terrain(); });
    };
    CHECK(mentions(with_manifest("\"format\": ", "\"format\": 9"), "use a newer one"));
    CHECK(mentions(with_manifest("\"tiles\":[0,0,0", "\"tiles\":[0,0,9999"), "outside the atlas"));
    CHECK(mentions(with_manifest("\"tiles\":[0,0,0", "\"tiles\":[0,0,3e69"), "not a small whole number"));
    CHECK(mentions(with_manifest("\"levels\"", "levels"), "is damaged"));
    CHECK(
        mentions(with_manifest("\"terrain\": ", "\"terrain\": -"), "Upgrade it with: gen-terrain --config"));
    CHECK(Site(folder).atlas().levels.size() > 3);
    fs::resize_file(folder / "atlas.png", 1000);
    CHECK(mentions(refusal([&] { Site(folder).atlas(); }), "atlas.png is missing or has changed"));
}

}  // namespace moonsite::testing

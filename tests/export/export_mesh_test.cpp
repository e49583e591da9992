// Meshes and worlds, as Assimp and MuJoCo read them back.
#include <cpl_minixml.h>
#include <mujoco/mujoco.h>

#include "moonsite/geo/sky.h"
#include "read_meshes.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// The largest gap between any of `heights` and the top of the meshes, straight down; infinite at a hole.
double worst_error_m(const std::vector<std::vector<Triangle>>& meshes, const SiteFrame& frame,
                     const api::Heights& heights) {
    constexpr double above_m = 10;
    constexpr double slack_m = 1e-4;
    const double texel_m = (heights.bounds.east - heights.bounds.west) / heights.columns;
    const Grid grid{texel_m, dvec2(heights.bounds.west, heights.bounds.south) / texel_m};
    Raster<double> drops({0, 0, heights.columns, heights.rows}, INFINITY);
    for (const auto& mesh : meshes) {
        for (const Triangle& t : mesh) {
            const auto [a, b, c] = std::array<dvec2, 3>{
                frame.map_and_height(t[0]), frame.map_and_height(t[1]), frame.map_and_height(t[2])};
            const Window box = grid.covering({glm::min(glm::min(a, b), c), glm::max(glm::max(a, b), c)});
            for_each_texel(box.clipped(drops.window()), [&](int x, int y) {
                const double h =
                    heights.values[(heights.rows - 1 - y) * heights.columns + x] - frame.origin_height_m();
                const dvec3 top = frame.cartesian(grid.centre(x, y), h + above_m);
                const dvec3 down = (frame.cartesian(grid.centre(x, y), h) - top) / above_m;
                drops.at(x, y) = std::min(drops.at(x, y), distance_to(t, top, down, slack_m));
            });
        }
    }
    double worst = 0;
    for_each_texel(drops.window(),
                   [&](int x, int y) { worst = std::max(worst, std::abs(drops.at(x, y) - above_m)); });
    return worst;
}

}  // namespace

TEST_CASE_METHOD(WithSite,
                 "A mesh is within its error at every texel, with no crack, in each format and far away") {
    const SiteFrame frame = Site(scratch / "output/site").frame();
    const api::Site site(scratch / "output/site");
    const api::Window near{-20, -9, 36, 11};
    const api::Window far{-300020, 199991, -299980, 200011};
    const std::vector<std::tuple<std::string, api::Window, double>> cases{
        {"a.glb", near, 0.002},  {"a.glb", near, 0.2}, {"a.glb", far, 0.01},
        {"a b.obj", near, 0.02}, {"a.stl", far, 0.02}, {"a.ply", near, 0.02}};
    for (const auto& [name, window, error_m] : cases) {
        CAPTURE(name, window.west, error_m);
        exported(window_option(window) + fmt::format("--max-error {} --out '{}'", error_m, name));
        const auto meshes = read_meshes(scratch / name, frame);
        api::Heights heights = site.heights(window, 0.125);
        const double worst = worst_error_m(meshes, frame, heights);
        fmt::print("{}: {} triangles, {:.6f} m of {}\n", name, meshes[0].size(), worst, error_m);
        CHECK(worst <= error_m);
        CHECK(worst > error_m / 2);
        const double perimeter_m = 2 * 0.125 * (heights.columns + heights.rows - 2);
        std::vector<Triangle> on_map = meshes[0];
        for (Triangle& triangle : on_map) {
            for (dvec3& corner : triangle) corner = frame.map_and_height(corner);
        }
        CHECK(open_edges_m(on_map) == Approx(perimeter_m).epsilon(1e-4));
        for (double& height : heights.values) height += error_m / 2;
        CHECK(worst_error_m(meshes, frame, heights) > error_m);
    }
    CHECK(mentions(read_text(scratch / "a b.obj"), "mtllib a b.obj.mtl\n"));
    CHECK(mentions(read_text(scratch / "a b.obj.mtl"), "map_Kd a b.obj.png\n"));
}

TEST_CASE_METHOD(WithSite, "Separate rocks of the height field are closed, and make the same surface") {
    REQUIRE((*this)(generate + " --set rocks.shape=angular").status == 0);
    const api::Window window{-6, -6, 6, 6};
    exported(window_option(window) + "--resolution 0.03125 --max-error 0.003 --rocks separate --out a.glb");
    const SiteFrame frame = Site(scratch / "output/site").frame();
    const api::Heights heights = api::Site(scratch / "output/site").heights(window, 0.03125);
    const auto meshes = read_meshes(scratch / "a.glb", frame);
    REQUIRE(meshes.size() > 20);
    CHECK(worst_error_m(meshes, frame, heights) <= 0.003);
    CHECK(worst_error_m({meshes[0]}, frame, heights) > 0.03);
    for (const std::vector<Triangle>& rock : std::span(meshes).subspan(1)) {
        CHECK(open_edges_m(rock) == 0);
        double volume = 0;
        for (const Triangle& t : rock) volume += glm::dot(t[0], glm::cross(t[1], t[2]));
        CHECK(volume > 0);
    }
    CHECK(open_edges_m({meshes[1].begin() + 1, meshes[1].end()}) > 0);
}

TEST_CASE_METHOD(WithSite,
                 "glTF holds the props where they stand, and formats that would change their look refuse") {
    REQUIRE(
        (*this)(
            generate +
            " --set 'props=[{model: target, position_m: [3, 4], heading_deg: 30}, {position_m: [40, 0]}]'")
            .status == 0);
    const std::string window = "--window -8,-8,8,8 --out ";
    exported(window + "a.glb");
    const Site site(scratch / "output/site");
    const Prop target = site.props().at(0);
    const auto meshes = read_meshes(scratch / "a.glb", site.frame());
    REQUIRE(meshes.size() == 1 + target.model.materials.size());
    std::vector<std::size_t> seen(meshes.size());
    double worst = 0;
    for (const auto& [corners, material] : target.model.triangles) {
        const Triangle& triangle = meshes[1 + material].at(seen[1 + material]++);
        for (int i = 0; i < 3; ++i)
            worst = std::max(
                worst, glm::distance(triangle[i], target.stance.origin +
                                                      target.stance.rotation() * dvec3(corners[i].position)));
    }
    CHECK(worst < 1e-5);

    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(scratch / "a.glb", 0);
    for (std::size_t i = 0; i < target.model.materials.size(); ++i) {
        const aiMaterial& material = *scene->mMaterials[scene->mMeshes[1 + i]->mMaterialIndex];
        aiColor4D colour;
        glm::vec3 finish(-1);
        material.Get(AI_MATKEY_BASE_COLOR, colour);
        material.Get(AI_MATKEY_METALLIC_FACTOR, finish.x);
        material.Get(AI_MATKEY_ROUGHNESS_FACTOR, finish.y);
        material.Get(AI_MATKEY_REFRACTI, finish.z);
        const OpaqueSurface& surface = target.model.materials[i].surface;
        CHECK(glm::vec3(colour.r, colour.g, colour.b) == glm::vec3(surface.colour()));
        CHECK(finish == glm::vec3(surface.metallic(), surface.roughness(), surface.ior()));
    }

    for (const std::string name : {"b.obj", "b.stl", "b.ply", "b.xml", "b.sdf"}) {
        const Outcome outcome = (*this)(fmt::format("export-terrain {}{}", window, name));
        CHECK(outcome.status == 2);
        CHECK(mentions(outcome.err, "the prop 'target'"));
        CHECK(!fs::exists(scratch / name));
        exported(fmt::format("{}{} --props none", window, name));
    }
    exported("--window 32,-8,48,8 --out b.sdf");
    CHECK(importer.ReadFile(scratch / "b.sdf.props.glb", 0) != nullptr);
    exported("--window 32,-8,48,8 --props none --out b.sdf");
    CHECK(!fs::exists(scratch / "b.sdf.props.glb"));
}

TEST_CASE("Rendered depth is that of the exported mesh at 10 m, 1 km and 5 km") {
    FreshStage stage("mare", {"levels.quality=0.5", "levels.reach_m=20000"});
    const Scratch scratch;
    constexpr int side = 40;
    for (const double range_m : {10, 1000, 5000}) {
        // From above the origin, 30 degrees down, at ground where one level alone is drawn.
        const dmat3 body = attitude(20, -30, 0);
        const auto unblended = [](dvec2 map) {
            return [map](const Level& level) {
                return level.contains(map) &&
                       level.has_all(level.grid().covering(Bounds::around(map, level.blend_m)).grown(16));
            };
        };
        dvec2 target = body[1] * range_m;
        const auto finest = [&] {
            return std::ranges::find_if(stage.atlas.levels, [&](const Level& l) {
                return l.bounds().grown(16 * l.texel_m).contains(target);
            });
        };
        while (!unblended(target)(*finest())) target *= 1.05;
        const double texel_m = finest()->texel_m;
        const dvec3 eye = stage.frame.cartesian(target, *stage.atlas.height_m(target)) - body[1] * range_m;
        const Scene scene = seen_from(stage.viewer.scene("T01"), eye, camera_axes(body));
        const DrawnFrame shot =
            stage.shoot(scene, {side, side}, Lens::with_field({side, side}, degrees(8 * texel_m / range_m)));

        const Bounds area =
            finest()->grid().bounds(finest()->grid().covering(Bounds::around(target, 20 * texel_m)));
        REQUIRE(run(scratch, fmt::format("export-terrain '{}' {} --resolution {} --max-error {} --out a.glb",
                                         stage.site.folder().string(),
                                         window_option({area.min.x, area.min.y, area.max.x, area.max.y}),
                                         texel_m, texel_m / 100))
                    .status == 0);
        const std::vector<Triangle> mesh = read_meshes(scratch / "a.glb", stage.frame).at(0);
        const auto gap_m = [&](const dvec3& shift) {
            std::vector<double> gaps;
            for_each_texel({0, 0, side / 2, side / 2}, [&](int i, int j) {
                double depth = INFINITY;
                for (const Triangle& t : mesh)
                    depth = std::min(depth, distance_to(t, eye + shift, shot.ray(2 * i, 2 * j), 1e-7));
                gaps.push_back(std::abs(depth - glm::length(shot.picture.position(2 * i, 2 * j))));
            });
            std::ranges::sort(gaps);
            return dvec3(gaps[gaps.size() / 2], gaps[gaps.size() * 95 / 100], gaps.back());
        };
        const dvec3 gap = gap_m({0, 0, 0});
        fmt::print("at {} m, texels of {} m: median {:.5f} m, 95 % {:.5f} m, worst {:.5f} m\n", range_m,
                   texel_m, gap.x, gap.y, gap.z);
        // A facet is not the bilinear patch between its texels, most of all on a rock.
        CHECK(gap.y < texel_m / 10);
        CHECK(gap_m({0, 0, texel_m / 10}).y > texel_m / 10);
    }
}

TEST_CASE_METHOD(WithSite,
                 "A MuJoCo model with folders of its own includes a world, and a relative one can move") {
    const auto loads = [](const fs::path& file) {
        std::array<char, 500> error{};
        mjModel* model = mj_loadXML(file.c_str(), nullptr, error.data(), error.size());
        const bool whole = model != nullptr && model->nhfielddata == 32 * 32 && model->ntex == 1;
        mj_deleteModel(model);
        return whole;
    };
    const auto robot = [&](const std::string& name, const char* world) {
        return scratch.write(name, fmt::format(R"(<mujoco><compiler meshdir="assets" texturedir="textures"/>)"
                                               R"(<include file="{}"/></mujoco>)",
                                               world));
    };
    exported("--window 0,0,4,4 --format mujoco --out w");
    CHECK(loads(robot("w/robot.xml", "world.xml")));
    CHECK(loads(robot("robot.xml", "w/world.xml")));

    exported("--window 0,0,4,4 --format mujoco --relative-paths --out w");
    fs::rename(scratch / "w", scratch / "moved");
    CHECK(loads(scratch / "moved/world.xml"));
    CHECK(!loads(scratch / "moved/robot.xml"));
}

TEST_CASE_METHOD(WithSite, "A Gazebo world has a black sky, and one model whose files lie beside it") {
    exported("--window 0,0,4,4 --format gazebo --out w");
    const CPLXMLTreeCloser root(CPLParseXMLFile((scratch / "w/world.sdf").c_str()));
    const CPLXMLNode* world = CPLGetXMLNode(root.get(), "=sdf.world");
    REQUIRE(world != nullptr);
    const auto value = [&](const char* path) { return std::string(CPLGetXMLValue(world, path, "")); };
    CHECK(value("scene.background") == "0 0 0 1");
    CHECK(value("model.name") == "ground");
    CHECK(fs::is_regular_file(scratch / "w" / value("model.link.collision.geometry.heightmap.uri")));
}

TEST_CASE_METHOD(WithSite, "In MuJoCo a ball settles in a hollow at the height that we give") {
    const api::Window window =
        GENERATE(api::Window{-12, -6, 8, 10}, api::Window{29990, -20008, 30010, -19992});
    exported(window_option(window) + "--time 2026-10-20 --out 'w/a & <b>.xml'");
    const Json facts = Json::parse(read_text(scratch / "w/a & <b>.xml.json"));
    const dvec3 origin = transformed(facts["to_site"], {0, 0, 0});
    const SiteFrame frame = Site(scratch / "output/site").frame();
    const api::Site site(scratch / "output/site");

    // Near the middle of the deepest crater.
    const api::Window inner{window.west + 3, window.south + 3, window.east - 3, window.north - 3};
    const auto hollow = std::ranges::max(site.craters(inner, 1), {}, [&](const api::Crater& c) {
        const auto h = [&](double dx, double dy) { return site.at(c.x + dx, c.y + dy, 0.125).height; };
        return std::min({h(0.7, 0), h(-0.7, 0), h(0, 0.7), h(0, -0.7)}) - h(0, 0);
    });
    constexpr double radius_m = 0.05;
    const dvec3 start =
        frame.cartesian({hollow.x + 0.3, hollow.y}, site.at(hollow.x + 0.3, hollow.y, 0.125).height + 0.2) -
        origin;
    const fs::path file =
        scratch.write("w/ball.xml", fmt::format(R"(<mujoco><include file="a &amp; &lt;b>.xml"/><worldbody>
        <body pos="{} {} {}"><joint type="free" damping="0.002"/><geom size="{}"/></body></worldbody></mujoco>)",
                                                start.x, start.y, start.z, radius_m));
    std::array<char, 500> error{};
    const std::unique_ptr<mjModel, decltype(&mj_deleteModel)> model(
        mj_loadXML(file.c_str(), nullptr, error.data(), error.size()), mj_deleteModel);
    INFO(error.data());
    REQUIRE(model != nullptr);
    const auto vector = [](const mjtNum* v) { return dvec3(v[0], v[1], v[2]); };
    CHECK(glm::length(vector(model->opt.gravity)) == Approx(1.624).margin(0.003));
    CHECK(angle_between(-vector(model->light_dir), sky_from_site(frame, parse_utc("2026-10-20")).sun) < 1e-6);

    const std::unique_ptr<mjData, decltype(&mj_deleteData)> data(mj_makeData(model.get()), mj_deleteData);
    const auto settled_gap_m = [&] {
        mj_resetData(model.get(), data.get());
        while (data->time < 40) mj_step(model.get(), data.get());
        CHECK(glm::length(vector(data->qvel)) < 0.01);
        const dvec3 rest = frame.map_and_height(vector(data->qpos) + origin);
        return rest.z - radius_m - site.at(rest.x, rest.y, 0.125).height;
    };
    const double gap_m = settled_gap_m();
    fmt::print("the ball rests {:.1f} mm above our height\n", 1000 * gap_m);
    CHECK(std::abs(gap_m) < 0.01);
    model->geom_pos[2] += 0.025;
    CHECK(std::abs(settled_gap_m()) > 0.01);
}

}  // namespace moonsite::testing

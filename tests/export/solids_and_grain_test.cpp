// Solid rocks and the soil's grain, in meshes and worlds.
#include <mujoco/mujoco.h>

#include "moonsite/io/png.h"
#include "moonsite/site/site.h"
#include "read_meshes.h"

namespace moonsite::testing {
namespace {

double first_hit_m(const std::vector<Triangle>& mesh, const dvec3& origin, const dvec3& direction) {
    double nearest = INFINITY;
    for (const Triangle& t : mesh) nearest = std::min(nearest, distance_to(t, origin, direction, 1e-6));
    return nearest;
}

dvec3 vector_of(const aiVector3D& v) {
    return {v.x, v.y, v.z};
}

}  // namespace

TEST_CASE_METHOD(WithSite, "A separate rock is its true solid, closed and within the error, all round") {
    const double error_m = GENERATE(0.004, 0.015);
    const Bounds area = Bounds::around({0, 0}, 12);
    exported(fmt::format(
        "--window -12,-12,12,12 --rocks separate --min-diameter 0.25 --max-error {} --out a.glb", error_m));
    const Terrain terrain = Site(scratch / "output/site").terrain();
    const auto meshes = read_meshes(scratch / "a.glb", terrain.frame());
    std::vector<Rock> rocks;
    terrain.rocks().for_each(area, 0.25, [&](const Rock& rock) { rocks.push_back(rock); });
    REQUIRE(meshes.size() == 1 + rocks.size());
    REQUIRE(rocks.size() >= 8);

    // Each point of the finest mesh that the solid has, against the export along the line to its centre.
    std::vector<double> gaps_m;
    for (std::size_t i = 0; i < rocks.size(); ++i) {
        CHECK(open_edges_m(meshes[1 + i]) == 0);
        const SolidRock solid = terrain.solid_of(rocks[i]);
        const std::vector<glm::vec3> offsets = solid_mesh(solid, 39).positions;
        for (std::size_t n = i; n < offsets.size(); n += 211) {
            const dvec3 inward = -glm::normalize(dvec3(offsets[n]));
            const dvec3 map = solid.centre + dvec3(offsets[n]);
            gaps_m.push_back(std::abs(
                first_hit_m(meshes[1 + i], terrain.frame().cartesian(map, map.z) - inward, inward) - 1));
        }
    }
    std::ranges::sort(gaps_m);
    const double most_m = gaps_m[gaps_m.size() * 99 / 100];
    fmt::print("--max-error {}: 99 % within {:.4f} m, and all within {:.4f} m\n", error_m, most_m,
               gaps_m.back());
    CHECK(most_m < error_m);
    CHECK(most_m > error_m / 10);
}

TEST_CASE_METHOD(WithSite, "A 20 cm rock 2 m away has the same outline in a camera and in a mesh") {
    scratch.write("rock.csv", "x_m,y_m,diameter_m\n0,2,0.2\n");
    REQUIRE((*this)(generate + " --set features.rocks=rock.csv").status == 0);
    exported(
        "--window -0.5,1,0.5,2.5 --resolution 0.03125 --max-error 0.01 --rocks separate --min-diameter 0.19 "
        "--out a.glb");
    const auto meshes = read_meshes(scratch / "a.glb", Site(scratch / "output/site").frame());
    REQUIRE(meshes.size() == 2);

    constexpr int side = 48;
    constexpr double focal_px = 300;
    const api::Site site(scratch / "output/site");
    const api::Camera camera(site, {{"width_px", side}, {"height_px", side}, {"fx_px", focal_px}},
                             {.layers = "rock", .samples = 1, .bounces = 0});
    const dvec3 eye(0, 0.4, site.at(0, 2, 0.125).height + 1.25);
    const api::Frame frame =
        camera
            .render({{"x_m", eye.x}, {"y_m", eye.y}, {"z_m", eye.z}, {"heading_deg", 0}, {"pitch_deg", -37}})
            .at(0);
    const float* rocks = frame.layers.at("rock").data<float>();
    CHECK_THROWS_AS(frame.layers.at("rock").data<std::uint32_t>(), std::invalid_argument);

    const auto overlap = [&](const dvec3& from) {
        double both = 0;
        double either = 0;
        for_each_texel({0, 0, side, side}, [&](int x, int y) {
            const dvec2 off_axis = (dvec2(x, y) - (side - 1) / 2.0) / focal_px;
            const dvec3 ray = attitude(0, -37, 0) * glm::normalize(dvec3(off_axis.x, 1, -off_axis.y));
            const double rock_m = first_hit_m(meshes[1], from, ray);
            const bool in_mesh = std::isfinite(rock_m) && rock_m < first_hit_m(meshes[0], from, ray);
            const bool in_camera = rocks[y * side + x] == rocks[side / 2 * side + side / 2];
            both += in_mesh && in_camera ? 1 : 0;
            either += in_mesh || in_camera ? 1 : 0;
        });
        return both / either;
    };
    const double same = overlap(eye);
    fmt::print("intersection over union: {:.3f}\n", same);
    CHECK(same > 0.9);
    CHECK(overlap(eye + dvec3(0.02, 0, 0)) < 0.9);
}

TEST_CASE_METHOD(WithSite, "In MuJoCo a 15 cm rock stands at its height if it is separate, and is solid") {
    const std::string shape = GENERATE("solid", "angular");
    scratch.write("rock.csv", "x_m,y_m,diameter_m,height_m\n1,1,0.15,0.09\n");
    REQUIRE((*this)(generate + " --set features.rocks=rock.csv --set rocks.shape=" + shape).status == 0);
    const api::Site site(scratch / "output/site");
    const api::Heights fine = site.heights({0.875, 0.875, 1.125, 1.125}, 1.0 / 256);
    const auto peak = std::ranges::max_element(fine.values);
    const auto index = static_cast<int>(peak - fine.values.begin());
    const dvec2 map =
        dvec2(0.875, 1.125) + (dvec2(ivec2(index % 64, index / 64)) + 0.5) * dvec2(1, -1) / 256.0;

    // How far below the rock's peak a small ball, lowered onto it, first touches something.
    const auto drop_m = [&](const std::string& options) {
        exported("--window 0,0,2,2 --format mujoco --out w " + options);
        const fs::path file = scratch.write("w/ball.xml", R"(<mujoco><include file="world.xml"/><worldbody>
            <body><joint type="free"/><geom size="0.005"/></body></worldbody></mujoco>)");
        std::array<char, 500> error{};
        const std::unique_ptr<mjModel, decltype(&mj_deleteModel)> model(
            mj_loadXML(file.c_str(), nullptr, error.data(), error.size()), mj_deleteModel);
        INFO(error.data());
        REQUIRE(model != nullptr);
        const std::unique_ptr<mjData, decltype(&mj_deleteData)> data(mj_makeData(model.get()), mj_deleteData);
        int below_mm = -50;
        for (; data->ncon == 0 && below_mm < 200; ++below_mm) {
            std::ranges::copy(std::array{map.x, map.y, *peak + 0.005 - below_mm / 1000.0}, data->qpos);
            mj_forward(model.get(), data.get());
        }
        return (below_mm - 1) / 1000.0;
    };
    const dvec2 drops_m(drop_m("--rocks separate"), drop_m(""));
    fmt::print("{}: {} m below the peak if separate, and {} m if not\n", shape, drops_m.x, drops_m.y);
    CHECK(std::abs(drops_m.x) <= 0.01);
    CHECK(drops_m.y > 0.05);
}

TEST_CASE_METHOD(WithSite, "A Gazebo world collides with its separate rocks, which have left its heights") {
    const std::string world = "--window -8,-8,8,8 --format gazebo ";
    CHECK(mentions(exported(world + "--rocks separate --min-diameter 0.15 --out apart"), "separate rocks"));
    exported(world + "--rocks none --out bare");
    exported(world + "--out whole");
    const auto heights = [&](const std::string& name) {
        return hash_of_file(scratch / name / "world.sdf.png");
    };
    CHECK(heights("apart") == heights("bare"));
    CHECK(heights("whole") != heights("bare"));
    CHECK(mentions(read_text(scratch / "apart/world.sdf"),
                   R"(<collision name="mesh"><geometry><mesh><uri>world.sdf.rocks.glb</uri>)"));
    Assimp::Importer importer;
    CHECK(importer.ReadFile(scratch / "apart/world.sdf.rocks.glb", 0)->mNumMeshes ==
          api::Site(scratch / "output/site").rocks({-8, -8, 8, 8}, 0.15).size());
    exported(world + "--out apart");
    CHECK(!fs::exists(scratch / "apart/world.sdf.rocks.glb"));
}

TEST_CASE_METHOD(WithSite, "A normal map turns the mesh's normals into those of the finer ground") {
    // With five texels of the map to one of the mesh, each vertex is at the centre of one.
    constexpr double texel_m = 1.0 / 128;
    exported(
        "--window -1.25,2.5,1.25,3.75 --resolution 0.0390625 --max-error 0.002 --normal-map 0.008 --out "
        "a.glb");
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(scratch / "a.glb", 0);
    const aiMesh& mesh = *scene->mMeshes[0];
    aiString name;
    REQUIRE(scene->mMaterials[mesh.mMaterialIndex]->GetTexture(aiTextureType_NORMALS, 0, &name) ==
            AI_SUCCESS);
    const aiTexture& png = *scene->GetEmbeddedTexture(name.C_Str());
    const Image image =
        decode_png({reinterpret_cast<const std::uint8_t*>(png.pcData), png.mWidth}, "the map", 3);
    REQUIRE(ivec2(image.width, image.height) == ivec2(320, 160));

    const api::Site site(scratch / "output/site");
    std::vector<double> errors_deg;
    double unmapped_deg = 0;
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
        const aiVector3D uv = mesh.mTextureCoords[0][i];  // Assimp counts from the bottom.
        const std::uint8_t* pixel = image.pixel(floor_int(uv.x * 320.0), floor_int((1.0 - uv.y) * 160));
        const dvec3 mapped =
            dmat3(vector_of(mesh.mTangents[i]), vector_of(mesh.mBitangents[i]), vector_of(mesh.mNormals[i])) *
            (dvec3(pixel[0], pixel[1], pixel[2]) / 127.5 - 1.0);
        const auto [east, north, up] = site.at(mesh.mVertices[i].x, -mesh.mVertices[i].z, texel_m).normal;
        errors_deg.push_back(degrees(angle_between(mapped, {east, up, -north})));
        unmapped_deg +=
            degrees(angle_between(vector_of(mesh.mNormals[i]), {east, up, -north})) / mesh.mNumVertices;
    }
    std::ranges::sort(errors_deg);
    const double most_deg = errors_deg[errors_deg.size() * 99 / 100];
    fmt::print("99 % of normals are within {:.2f} degrees; without the map the mean is {:.1f}\n", most_deg,
               unmapped_deg);
    CHECK(most_deg < 0.5);
    CHECK(unmapped_deg > 5);
    CHECK(mentions((*this)("export-terrain --normal-map 0.002 --out b.glb").err, "the limit on a side"));
    CHECK(mentions((*this)("export-terrain --normal-map 0.05 --out b.stl").err, "only to glTF"));
}

}  // namespace moonsite::testing

// Lens models, and the files that describe them.
#include "cameras/rigs.h"
#include "moonsite/core/raster.h"

namespace moonsite::testing {
namespace {

const std::string ros_camera = R"(image_width: 160
image_height: 120
camera_name: nav
camera_matrix: {rows: 3, cols: 3, data: [110, 0, 77, 0, 111, 62, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 0.05, 0.001, 0.002, 0]}
)";

const std::string opencv_pair = R"(%YAML:1.0
M1: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 1.1e+02, 0., 77., 0.,
       111., 62., 0., 0., 1. ]
D1: !!opencv-matrix
   data: [ -0.2, 0.05, 0.001, 0.002, 0. ]
M2: !!opencv-matrix
   data: [ 120., 0., 80., 0., 120., 60., 0., 0., 1. ]
D2: !!opencv-matrix
   data: [ 0., 0., 0., 0., 0. ]
)";

const std::string kalibr_camera = R"(cam0:
  camera_model: pinhole
  intrinsics: [110, 111, 77, 62]
  distortion_model: radtan
  distortion_coeffs: [-0.2, 0.05, 0.001, 0.002]
  resolution: [160, 120]
)";

/// 0.3 m to the right of the first camera, and turned to look to its right.
const Placement turned_right{{0.3, 0, 0}, {dvec3(0, 0, -1), dvec3(0, 1, 0), dvec3(1, 0, 0)}};

}  // namespace

TEST_CASE("Each pixel's ray projects back onto it, and its sides reach the next pixels' rays") {
    for (const std::string& text : every_lens) {
        CAPTURE(text);
        const RigCamera camera = rig_of({text}).cameras.at(0);
        const Lens& lens = camera.lens;
        int seeing = 0;
        double worst_px = 0;
        double worst_side = 0;
        for_each_texel({0, 0, camera.size.x, camera.size.y}, [&](int x, int y) {
            const auto ray = lens.ray({x, y});
            if (!ray || !lens.sees(*ray)) return;
            ++seeing;
            worst_px = std::max(worst_px, glm::distance(lens.pixel(*ray * 3.0), dvec2(x, y)));
            const PixelSides sides = lens.sides(*ray);
            const dvec2 nudged = lens.pixel(*ray + 0.01 * sides.across - 0.02 * sides.down);
            worst_side = std::max(worst_side, glm::distance(nudged, dvec2(x + 0.01, y - 0.02)));
        });
        CHECK(worst_px < 1e-6);
        CHECK(worst_side < 1e-3);
        const double seeing_part = lens.projection.model() == LensModel::dome ? pi / 4 : 1;
        CHECK(seeing == Approx(seeing_part * camera.size.x * camera.size.y).epsilon(0.005));
    }
}

TEST_CASE("Lenses put a point where OpenCV 4.6 and the definitions do") {
    const auto pixel = [](std::size_t lens, dvec3 point) {
        return rig_of({every_lens[lens]}).cameras[0].lens.pixel(point);
    };
    CHECK(glm::distance(pixel(0, {0.7, -0.4, 1}), {67.527625, 12.336970}) < 1e-5);
    CHECK(glm::distance(pixel(1, {0.7, -0.4, 1}), {63.818718, 15.622161}) < 1e-5);
    CHECK(glm::distance(pixel(2, {2.7, -1.4, 1}), {72.871187, 22.196422}) < 1e-5);
    CHECK(glm::distance(pixel(4, {0, 1, 0}), {39.5, 79.5}) < 1e-9);
    CHECK(glm::distance(pixel(4, {1, 0, 1}), {59.5, 39.5}) < 1e-9);
    CHECK(glm::distance(pixel(5, {1, -1, 0}), {95.5, 15.5}) < 1e-9);
}

TEST_CASE("A polynomial that folds back shows nothing twice, and says so") {
    // r (1 - 0.4 r^2) is greatest at r = 0.913, which it takes to 0.609.
    const Rig rig = rig_of({"{width_px: 201, height_px: 201, fx_px: 100, distortion: [-0.4]}"});
    const Lens& lens = rig.cameras[0].lens;
    CHECK(lens.ray({160, 100}));
    CHECK(!lens.ray({161, 100}));
    CHECK(!lens.sees({1.2, 0, 1}));
    CHECK(mentions(rig.notices.at(0), "is black"));
    CHECK(rig_of({ros_camera}).notices.empty());
}

TEST_CASE("One camera is the same in every program's file") {
    const Lens typed =
        rig_of({"{width_px: 160, height_px: 120, fx_px: 110, fy_px: 111, cx_px: 77, cy_px: 62, "
                "distortion: [-0.2, 0.05, 0.001, 0.002]}"})
            .cameras[0]
            .lens;
    const std::vector<std::string> texts{
        ros_camera,
        kalibr_camera,
        "\xEF\xBB\xBF" + ros_camera,
        ("header: {seq: 1}\nheight: 120\nwidth: 160\ndistortion_model: \"plumb_bob\"\nD: [-0.2, "
         "0.05, 0.001, 0.002, 0.0]\n"
         "K: [110.0, 0.0, 77.0, 0.0, 111.0, 62.0, 0.0, 0.0, 1.0]\n---\n"),

        R"({"image_size": [160, 120], "mtx": [[110, 0, 77], [0, 111, 62], [0, 0, 1]], "dist": [[-0.2, 0.05, 0.001, 0.002, 0]]})",
        ("<?xml "
         "version=\"1.0\"?>\n<opencv_storage>\n<image_Width>160</image_Width><image_Height>120</"
         "image_Height>\n"
         "<!-- a note --><Camera_Matrix type_id=\"opencv-matrix\"><rows>3</rows><data>\n110. 0. "
         "77. 0.\n111. 62. 0. 0. 1.</data></Camera_Matrix>\n"
         "<Distortion_Coefficients><data>-0.2 0.05 1e-3 2e-3 "
         "0.</data></Distortion_Coefficients></opencv_storage>"),
        ("Dimensions = 160 120\nC = 1 2 3\nA = 1 0 0\nH = 77 110 0\nV = 62 0 "
         "111\nLENSMODEL_OPENCV4 = -0.2 0.05 0.001 0.002\n")};
    const std::string text = GENERATE_REF(from_range(texts));
    CAPTURE(text);
    const Rig rig = rig_of({text});
    REQUIRE(rig.cameras.size() == 1);
    CHECK(rig.cameras[0].size == ivec2(160, 120));
    CHECK(is_near(rig.cameras[0].mount, {}));
    CHECK(rig.cameras[0].lens.pixel({0.5, -0.3, 1}) == typed.pixel({0.5, -0.3, 1}));

    const RigCamera half = rig_of({text}, ivec2(80, 60)).cameras[0];
    CHECK(glm::distance(*half.lens.ray({-0.5, 59.5}), *typed.ray({-0.5, 119.5})) < 1e-9);
}

TEST_CASE("A CAHVOR pair sees a point where JPL's equations put it") {
    const dmat3 turn = attitude(25, -20, 5);
    const dvec3 a = turn[1];
    const dvec3 h = 900.0 * turn[0] + 4.0 * turn[2] + 500.0 * a;
    const dvec3 v = -910.0 * turn[2] + 520.0 * a;
    const dvec3 o = glm::normalize(a + dvec3(0.02, -0.01, 0.03));
    const dvec3 r(0.001, -0.15, 0.04);
    const auto file = [&](const dvec3& c) {
        std::string text =
            "# a navigation camera\n\nModel = CAHVOR = perspective, distortion\nDimensions = 1024 1024\n";
        for (const auto& [name, w] : {std::pair('C', c), {'A', a}, {'H', h}, {'V', v}, {'O', o}, {'R', r}})
            text += fmt::format("{} = {} {} {}\r\n", name, w.x, w.y, w.z);
        return text + "S =\n 1.0e-7 0.0e+0\nHs    = 900\nTheta = -1.57 (-90.0 deg)\n";
    };
    const dvec3 left(0.4, -0.1, 1.5);
    const dvec3 right = left + 0.2 * turn[0];
    const Rig rig = rig_of({file(left), file(right)});
    CHECK(glm::distance(rig.cameras.at(1).mount.origin, {0.2, 0, 0}) < 1e-9);

    const dvec3 in_rig(0.9, -0.7, 2);
    const dvec3 p = left + camera_axes(turn) * in_rig - right;
    const dvec3 lambda = p - glm::dot(p, o) * o;
    const double tau = glm::dot(lambda, lambda) / square(glm::dot(p, o));
    const dvec3 moved = p + (r.x + r.y * tau + r.z * tau * tau) * lambda;
    const dvec2 expected = dvec2(glm::dot(moved, h), glm::dot(moved, v)) / glm::dot(moved, a);
    CHECK(glm::distance(rig.cameras[1].lens.pixel(rig.cameras[1].mount.inverse() * in_rig), expected) < 1e-6);
    CHECK(mentions(refusal_of_rig({file(left) + "E = 0 0 0\n"}), "CAHVORE is not supported"));
}

TEST_CASE("A second camera is in the same place by every program's account") {
    const auto second = [](const std::vector<std::string>& texts) {
        return rig_of(texts, ivec2(160, 120)).cameras.at(1).mount;
    };
    const std::string link =
        "cam1: {intrinsics: [90, 90, 80, 60], distortion_model: none, resolution: [160, 120],\n";
    CHECK(is_near(second({"cameras: [{}, {x_m: 0.3, pan_deg: 90}]"}), turned_right));
    CHECK(is_near(second({opencv_pair, "R: [0, 0, -1, 0, 1, 0, 1, 0, 0]\nT: [0, 0, -0.3]"}), turned_right));
    CHECK(is_near(second({opencv_pair, "R: [0, -1.5707963, 0]\nT: [0, 0, -300]", "baseline_m: 0.3"}),
                  turned_right));
    CHECK(is_near(second({kalibr_camera + link +
                          " T_cn_cnm1: [[0, 0, -1, 0], [0, 1, 0, 0], [1, 0, 0, -0.3], [0, 0, 0, 1]]}"}),
                  turned_right));
    CHECK(is_near(
        second({kalibr_camera + "  T_cam_imu: [[1, 0, 0, -1], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]\n" +
                link + " T_imu_cam: [[0, 0, 1, 1.3], [0, 1, 0, 0], [-1, 0, 0, 0], [0, 0, 0, 1]]}"}),
        turned_right));
    CHECK(is_near(
        second({ros_camera, ros_camera +
                                "rectification_matrix: {data: [0, 0, 1, 0, 1, 0, -1, 0, 0]}\n"
                                "projection_matrix: {data: [100, 0, 80, -30, 0, 100, 60, 0, 0, 0, 1, 0]}"}),
        turned_right));
    CHECK(is_near(second({ros_camera, "baseline_m: 0.3"}), {{0.3, 0, 0}}));
}

TEST_CASE("Listed cameras take what they leave out from the rig") {
    const Rig rig =
        rig_of({"width_px: 64\nheight_px: 48\nfx_px: 50\n"
                "cameras: [{name: Front}, {fx_px: 70, tilt_deg: 90}, {lens: fisheye, roll_deg: 90}]"});
    REQUIRE(rig.cameras.size() == 3);
    CHECK(rig.cameras[0].name + rig.cameras[1].name + rig.cameras[2].name == "Frontrightcam2");
    CHECK(rig.cameras[1].lens.focal_px == dvec2(70));
    CHECK(rig.cameras[2].lens.focal_px == dvec2(50));
    CHECK(rig.cameras[2].size == ivec2(64, 48));
    CHECK(glm::distance(rig.cameras[1].mount.axes[2], {0, -1, 0}) < 1e-9);
    CHECK(glm::distance(rig.cameras[2].mount.axes[0], {0, 1, 0}) < 1e-9);
    CHECK(!rig.sensor);
    CHECK(rig_of({"distortion: [[-0.2, 0.05]]"}).cameras[0].lens.projection.coefficients()[1] == 0.05);
    CHECK(load_rig({.settings = {{"sensor", "{}"}}}).sensor);
    CHECK(load_rig({.settings = {{"sensor.bits", "12"}}}).sensor.value().gain_dn_per_e ==
          Approx(4095 / 15000.0));
}

TEST_CASE("A calibration that is ambiguous or cannot be drawn is refused with its cause") {
    const std::string matrix = "image_size: [160, 120]\nK: [110, 0, 77, 0, 111, 62, 0, 0, 1]\n";
    const std::string sized = "{width_px: 160, height_px: 120}";
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{matrix + "D: [0.1, 0.01, 0, 0]"}, "or a fisheye's"},
        {{matrix}, "no distortion_coefficients"},
        {{matrix + "D: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.01, 0]"}, "tilted sensor"},
        {{matrix + "D: [-0,2, x]"}, "camera0:3: D must hold numbers"},
        {{"K: [110, 0, 0, 0, 111, 0, 77, 62, 1]\nD: []"}, "row by row"},
        {{"cam0: {camera_model: omni, intrinsics: [1, 2, 3, 4, 5]}"}, "'omni' is not supported"},
        {{opencv_pair}, "give --size"},
        {{opencv_pair, sized}, "does not say where camera 2 is"},
        {{opencv_pair + "R: [0, 0, 0]\nT: [-60, 0, 0]", sized}, "not in metres"},
        {{"R: [0, 0, 0]\nT: [-1, 0, 0]"}, "intrinsics too"},
        {{ros_camera, "{width_px: 100, height_px: 100}"}, "another shape"},
        {{ros_camera, "fx_px: 100"}, "leave out fx_px"},
        {{matrix + "D: [-0,2, 0,05, 0,001, 0,002, 0]"}, "9 distortion coefficients"},
        {{kalibr_camera + "  T_BS: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0.3, 0, 0, 1]"}, "end in 0 0 0 1"},
        {{kalibr_camera + "cam2: {}"}, "a cam2 but no cam1"},
        {{ros_camera, "R: [0, 0, 0]\nT: [-1, 0, 0]"}, "the count of cameras is 1"},
        {{std::string("PK\3\4\0\n\t: : [", 12)}, "not UTF-8 text"},
        {{"width_px:\u00a064\nheight_px: 48\n"}, "no-break spaces"},
        {{"<opencv_storage>\n<K>"}, "camera0:2: not valid XML"},
        {{"{lens: fisheye, distortion: [1, 2, 3, 4, 5]}"}, "has 4 distortion coefficients"},
        {{"cameras: [{name: ../up}]"}, "file names"},
        {{"cameras: [{name: right}, {}]"}, "two cameras are named"},
        {{"{width_px: 9000, height_px: 9000, sensor: {}}"}, "the limit"}};
    for (const auto& [texts, cause] : cases) {
        const std::string message = refusal_of_rig(texts);
        INFO(message);
        CHECK(mentions(message, cause));
    }
    CHECK(rig_of({matrix + "D: [0.1, 0.01, 0, 0]", "lens: fisheye"}).cameras[0].lens.projection.model() ==
          LensModel::fisheye);
}

}  // namespace moonsite::testing

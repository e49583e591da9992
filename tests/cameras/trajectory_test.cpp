#include "moonsite/scene/trajectory.h"

#include "cameras/rigs.h"
#include "moonsite/core/text.h"

namespace moonsite::testing {
namespace {

/// Ground that rises 1 in 10 to the east.
const PoseContext slope{SiteFrame({0, 0}), 1.5, [](dvec2 map, double) { return map.x / 10; }, 1000};

Poses poses_in(const std::string& text, const Placing& placing = {}, const std::string& rig = "{}") {
    const Scratch scratch;
    return read_poses(scratch.write("poses.txt", text), rig_of({rig}), slope, placing);
}

Placement level(const dvec3& eye, double heading_deg, double pitch_deg = 0) {
    return {eye, camera_axes(attitude(heading_deg, pitch_deg, 0))};
}

/// Level and looking north from (10, 0, 2); and 0.1 s later, 1 m on and turned to the east.
const std::string tum =
    "1305031102.175304 10 0 2 -0.70710678 0 0 0.70710678\n1305031102.275304 10 1 2 -0.5 0.5 -0.5 0.5\n";
const std::string kitti = "1 0 0 0 0 1 0 0 0 0 1 0\n0 0 1 0 0 1 0 0 -1 0 0 1\n";

/// The poses of `tum`, with w first.
std::string in_steps_of(double stamps) {
    return fmt::format("0 10 0 2 0.70710678 -0.70710678 0 0\n{} 10 1 2 0.5 -0.5 0.5 -0.5\n", stamps);
}

}  // namespace

TEST_CASE("One motion is the same in every trajectory's file, however it is saved") {
    const std::string euroc_rows =
        "1403636580838555648,10,0,2,0.70710678,-0.70710678,0,0\n1403636580938555648,10,1,2,0.5,-0.5,0.5,-0."
        "5\n";
    const std::vector<std::string> texts{
        tum,
        "# ground truth trajectory\n# timestamp tx ty tz qx qy qz qw\n" + tum + "#end\n",
        "\xEF\xBB\xBF" + replaced(replaced(replaced(tum, " ", ";"), ".", ","), "\n", "\r\n"),
        replaced(tum, " ", "\t"),
        replaced(tum, " ", ", "),
        euroc_rows,
        "# timestamp[ns],tx,ty,tz,qw,qx,qy,qz\n" + euroc_rows,
        ("note,z,y,x,qx,qy,qz,qw,time\na,2,0,10,-0.70710678,0,0,0.70710678,7\nb,2,1,10,-0.5,0.5,-0.5,0.5,7."
         "1\n"),
        "# time [ms] x [m] y [m] z [m] qw qx qy qz\n" + in_steps_of(100),
        "timestamp_us tx ty tz qw qx qy qz\n" + in_steps_of(1e5),
        "sec position.x position.y position.z orientation.w orientation.x orientation.y orientation.z\n" +
            in_steps_of(0.1),
        replaced(euroc_rows, "\n", ",0,0,0,0,0,0,0,0,0\n"),
        "1 0 0 10 0 0 1 0 0 -1 0 2\n0 0 1 10 -1 0 0 1 0 -1 0 2\n",
        ("time_s,x_m,y_m,z_m,qx,qy,qz,qw,note\n0,10,0,2,-0.70710678,0,0,0.70710678\n0.1,"
         "10,1,2,-0.5,0.5,-0.5,0.5\n")};
    const std::string text = GENERATE_REF(from_range(texts));
    CAPTURE(text);
    const Poses poses = poses_in(text);
    REQUIRE(poses.count == 2);
    CHECK(is_near(poses.at(0).placement(), level({10, 0, 2}, 0)));
    CHECK(is_near(poses.at(1).placement(), level({10, 1, 2}, 90)));
    CHECK(poses.at(0).time == slope.start);
    CHECK(poses.at(1).time - slope.start == Approx(0.1));
    CHECK(poses.notices.empty());
}

TEST_CASE("A start puts the first pose at eye height, and the rest follow as a whole or over the ground") {
    // The Moon's curve turns the vertical by 1e-5 in these 20 m.
    constexpr double curve = 1e-3;
    const std::string text = GENERATE_REF(tum, kitti);
    const Poses rigid = poses_in(text, {parse_start("20,5,90")});
    CHECK(is_near(rigid.at(0).placement(), level({20, 5, 3.5}, 90), curve));
    CHECK(is_near(rigid.at(1).placement(), level({21, 5, 3.5}, 180), curve));
    CHECK(is_near(poses_in(text, {parse_start("20,5,90,4"), true}).at(1).placement(),
                  level({21, 5, 6.1}, 180), curve));
    CHECK(thinned(rigid, 2).count == 1);
}

TEST_CASE("A trajectory's world is stood upright, and the rig put on its body") {
    const Poses odometry = poses_in(kitti, {}, "pitch_deg: -30");
    CHECK(is_near(odometry.at(0).placement(), level({0, 0, 1.5}, 0, -30)));
    CHECK(mentions(odometry.notices.at(0), "--start 0,0,0"));

    // This IMU has x up and z to the east.
    const std::string imu = "1403636580838555648,1,2,3,0,0.70710678,0,0.70710678\n";
    CHECK(is_near(poses_in(imu).at(0).placement(), level({1, 2, 3}, 90)));
    CHECK(mentions(poses_in(imu).notices.at(0), "x up"));
    const std::string calibrated =
        "{intrinsics: [9, 9, 4, 4], resolution: [9, 9], distortion_model: none, "
        "T_BS: {data: [0, -1, 0, 0.5, -1, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1]}}";
    CHECK(is_near(poses_in(imu, {}, calibrated).at(0).placement(), level({1, 2, 3.5}, 270)));
    CHECK(
        is_near(poses_in("0 1 2 3 0 0 0 1\n", {}, "body_axes: flu").at(0).placement(), level({1, 2, 3}, 90)));
    const Poses flown = poses_in("0 1 2 -3 0 0 0 1\n1 2 2 -4 0 0 0 1\n", {Start()}, "body_axes: frd");
    CHECK(is_near(flown.at(1).placement(), level({0, 1, 2.5}, 0)));
}

TEST_CASE("A rig keeps moving as it does between its poses") {
    const Poses poses = poses_in(tum);
    const RigPose first = poses.at(0);
    const RigPose last = poses.at(1);
    CHECK(is_near(with_neighbours(first, nullptr, &last).placement_after(0.05), level({10, 0.5, 2}, 45)));
    CHECK(is_near(with_neighbours(last, &first, nullptr).placement_after(0.05), level({10, 1.5, 2}, 135)));
    CHECK(is_near(with_neighbours(first, nullptr, &first).placement_after(1), first.placement()));
}

TEST_CASE("Whole stamps are nanoseconds only if they are far apart, and are refused if they are in doubt") {
    const auto step_s = [](double stamps) {
        return poses_in("time tx ty tz qw qx qy qz\n" + in_steps_of(stamps)).at(1).time - slope.start;
    };
    CHECK(step_s(2) == 2);
    CHECK(step_s(5e7) == Approx(0.05));
    CHECK(mentions(refusal([&] { step_s(2e4); }), "timestamp_us"));
    CHECK(mentions(refusal([] { poses_in("1305031102175 0 0 2 1 0 0 0\n1305031102275 0 1 2 1 0 0 0\n"); }),
                   "several units"));
}

TEST_CASE("A bad trajectory is refused by its line") {
    const auto refused = [](const std::string& text, const Placing& placing = {}) {
        return refusal([&] { poses_in(text, placing).at(0); });
    };
    CHECK(mentions(refused(tum + "3 0 0 0 0 0 0 2\n"), "poses.txt:3: a TUM or EuRoC pose"));
    CHECK(mentions(refused(tum + "3 0 0 0 0 0 1\n"), "poses.txt:3: 7 cells"));
    CHECK(mentions(refused(tum + "1305031103 nan 0 0 0 0 0 1\n"), "poses.txt:3: x must"));
    CHECK(mentions(refused("1305031101 nan 0 0 0 0 0 1\n" + tum), "poses.txt:1: x must"));
    CHECK(mentions(refused("1305031101 0 0 0 1\n" + tum), "poses.txt:1: 5 cells"));
    CHECK(mentions(refused(kitti + "1 0 0 0 0 1 0 0 0 0 -1 0\n"), "poses.txt:3: twelve numbers"));
    CHECK(mentions(refused("#DIV/0!" + kitti.substr(1)), "poses.txt:1: column 1 must"));
    CHECK(mentions(refused("time px py pz w x y z\n" + in_steps_of(1)), "poses.txt:1: no column is qw"));
    CHECK(mentions(refused("time x_mm y_mm z_mm qx qy qz qw\n" + tum), "positions in metres"));
    CHECK(mentions(refused("x_m,y_m,heading_deg,pitch_deg\n0,0,0,nan\n"), "poses.txt:2: pitch_deg is NaN"));
    CHECK(mentions(refused("0 1m 2 3 0 0 0 1\n"), "plain numbers"));
    CHECK(
        mentions(refused(tum + replaced(std::string(max_poses, '1'), "1", "1\n")), "limit of 1000000 rows"));
    CHECK(mentions(refused("0 1 2 3 4 5 6 7 8\n"), "rows of 9 numbers"));
    CHECK(mentions(refused("0 458074 5429380 162 0 0 0 1\n"), "the limit is 500 km"));
    CHECK(mentions(refused("x_m,y_m,heading_deg\n0,0,0\n", {Start()}), "on the site already"));
    CHECK(mentions(refusal([] { parse_start("1,2"); }), "X,Y,HEADING"));
    CHECK(mentions(refusal([] { pose_from({{"x", "1"}}, slope); }), "the nearest is"));
}

}  // namespace moonsite::testing

// Frames through real lenses, in memory and as data sets.
#include "moonsite/sensors/capture.h"

#include <cstring>

#include "cameras/rigs.h"
#include "moonsite/io/png.h"
#include "moonsite/scene/trajectory.h"
#include "moonsite/sensors/coco.h"

namespace moonsite::testing {
namespace {

template <class Value>
Value value_at(const LayerArray& array, int x, int y) {
    Value value{};
    std::memcpy(&value, array.pixels.pixel(x, y), sizeof(value));
    return value;
}

/// A small site, by day.
struct Studio : WithSite {
    const Site site{scratch / "output/site"};
    const Terrain terrain = site.terrain();
    const Tracer tracer{site.config(), terrain_source(terrain), site.props()};
    const PoseContext context{site.frame(), site.config().rover.eye_height_m, ground_of(tracer),
                              parse_utc("2026-10-18T00:00:00")};

    RigPose pose(double x_m, double heading_deg, double pitch_deg, double time_s = 0) const {
        const auto text = [](double value) { return fmt::format("{}", value); };
        return pose_from({{"x_m", text(x_m)},
                          {"y_m", "3"},
                          {"heading_deg", text(heading_deg)},
                          {"pitch_deg", text(pitch_deg)},
                          {"time_s", text(time_s)}},
                         context);
    }

    Capture shot(const std::string& rig, const RigPose& at, std::string_view layers, int samples = 1) const {
        const CaptureSettings settings{
            .rig = rig_of({rig}), .layers = parse_layers(layers), .quality = {samples, 0}};
        return std::move(RigRenderer(terrain, tracer, settings, {}).capture(at).at(0));
    }

    std::string frames(const std::string& options) const {
        const Outcome outcome =
            run(scratch, "render-view --time 2026-10-18 --samples 1 --bounces 0 " + options);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    }
};

}  // namespace

TEST_CASE_METHOD(Studio,
                 "Through every lens, a pixel shows the ground that a pinhole aimed along its ray does") {
    const RigPose at = pose(0, 30, -35);
    for (const std::string& text : every_lens) {
        CAPTURE(text);
        const Capture capture = shot(text, at, "range,depth,radiance", 2);
        const RigCamera camera = rig_of({text}).cameras[0];
        int compared = 0;
        int differing = 0;
        for_each_texel({0, 0, camera.size.x / 7 + 1, camera.size.y / 7 + 1}, [&](int i, int j) {
            const ivec2 pixel = glm::min(ivec2(i, j) * 7, camera.size - 1);
            const auto range = value_at<float>(capture.arrays.at(FrameLayer::range), pixel.x, pixel.y);
            const auto ray = camera.lens.ray(pixel);
            if (!ray) {
                REQUIRE(std::isnan(range));
                REQUIRE(value_at<float>(capture.arrays.at(FrameLayer::radiance), pixel.x, pixel.y) == 0);
                return;
            }
            const dvec3 forward = at.axes * *ray;
            const dvec3 right = glm::normalize(glm::cross(forward, {0.1, 0, 1}));
            const Scene narrow{.camera = {at.eye,
                                          {right, glm::cross(forward, right), forward},
                                          {1, 1},
                                          {dvec2(1 / camera.lens.pixel_angle(*ray))}}};
            const float expected = tracer.render(narrow, {1, 0}).truth.at(0, 0).distance_m;
            ++compared;
            differing +=
                (std::isnan(range) ? expected == never : std::abs(range / expected - 1) < 1e-3) ? 0 : 1;
            if (std::isnan(range)) return;
            REQUIRE(value_at<float>(capture.arrays.at(FrameLayer::depth), pixel.x, pixel.y) ==
                    Approx(range * (depth_is_range(camera.lens) ? 1 : ray->z)));
        });
        CHECK(compared > 80);
        CHECK(differing == 0);
    }
}

TEST_CASE_METHOD(Studio, "Warping the next frame by the flow gives this one") {
    const RigPose next = pose(0.15, 36, -62);
    const RigPose first = with_neighbours(pose(0, 30, -60), nullptr, &next);
    for (const std::string& text :
         {std::string("{width_px: 80, height_px: 60}"), every_lens[0], every_lens[2], every_lens[5]}) {
        CAPTURE(text);
        const Capture now = shot(text, first, "flow,range");
        const Capture then = shot(text, next, "flow,range");
        const RigCamera camera = rig_of({text}).cameras[0];
        CHECK(std::isnan(value_at<float>(then.arrays.at(FrameLayer::flow), 40, 40)));

        // Both frames must put the same point of the site there, to half a pixel's width.
        const auto point = [&](const Capture& capture, const RigPose& at, int x, int y) {
            return at.placement() * (camera.lens.direction({x, y}) *
                                     double{value_at<float>(capture.arrays.at(FrameLayer::range), x, y)});
        };
        int warped = 0;
        int matching = 0;
        int matching_unwarped = 0;
        for_each_texel({0, 0, camera.size.x, camera.size.y}, [&](int x, int y) {
            const dvec2 to = dvec2(x, y) + dvec2(value_at<glm::vec2>(now.arrays.at(FrameLayer::flow), x, y));
            const dvec3 own = point(now, first, x, y);
            if (!Bounds{{0, 0}, camera.size - 1}.contains(to) || glm::distance(own, first.eye) > 4) return;
            dvec3 found(0);
            for (int axis = 0; axis < 3; ++axis)
                found[axis] = bilinear(to, [&](int i, int j) { return point(then, next, i, j)[axis]; });
            const double pixel_m =
                glm::distance(own, first.eye) * camera.lens.pixel_angle(camera.lens.direction({x, y}));
            ++warped;
            matching += glm::distance(found, own) < pixel_m / 2 ? 1 : 0;
            matching_unwarped += glm::distance(point(then, next, x, y), own) < pixel_m / 2 ? 1 : 0;
        });
        CHECK(warped > 1000);
        CHECK(matching > 0.97 * warped);
        CHECK(matching_unwarped < 0.1 * warped);
    }
}

TEST_CASE_METHOD(Studio, "Motion blur is the mean of the frames along the motion") {
    const auto rig = [](const char* more) {
        return fmt::format(
            "{{width_px: 48, height_px: 32, sensor: {{exposure_s: 1, f_number: 20, full_well_e: 1e7, bits: "
            "16{}}}}}",
            more);
    };
    const RigPose next = pose(0, 40, -40, 1);
    const RigPose turning = with_neighbours(pose(0, 30, -40), nullptr, &next);
    constexpr int instants = 20;
    Raster<double> mean({0, 0, 48, 32}, 0);
    for (int i = 0; i < instants; ++i) {
        const Capture still = shot(rig(""), pose(0, 25 + 10 * (i + 0.5) / instants, -40), "image", 4);
        for_each_texel(mean.window(), [&](int x, int y) {
            mean.at(x, y) +=
                value_at<std::uint16_t>(still.arrays.at(FrameLayer::image), x, y) / double{instants};
        });
    }
    const auto error = [&](const Capture& capture) {
        double sum = 0;
        for_each_texel(mean.window(), [&](int x, int y) {
            sum +=
                std::abs(value_at<std::uint16_t>(capture.arrays.at(FrameLayer::image), x, y) - mean.at(x, y));
        });
        return sum;
    };
    CHECK(error(shot(rig(""), turning, "image", 4)) <
          0.15 * error(shot(rig(", motion_blur: false"), turning, "image", 4)));
}

TEST_CASE_METHOD(Studio, "A sensor's file holds the array in memory, and its noise goes by frame") {
    const std::string rig = GENERATE("{width_px: 40, height_px: 30, sensor: {bits: 16, colour: true}}",
                                     "{width_px: 40, height_px: 30, sensor: {}}");
    scratch.write("rig.yaml", rig);
    scratch.write("poses.csv", "x_m,y_m,heading_deg,pitch_deg\n0,3,30,-40\n0,3,30,-40\n");
    frames("--camera rig.yaml --poses poses.csv --layers image --out frames --shard 2/2");
    const std::string file = read_text(scratch / "frames/frame_00001_left.png");
    RigPose at = pose(0, 30, -40);
    for (at.number = 0; at.number < 2; ++at.number) {
        const Capture capture = shot(rig, at, "image");
        const LayerArray& image = capture.arrays.at(FrameLayer::image);
        CHECK(std::ranges::equal(Png(image.pixels, image.value_bytes).bytes(), bytes_of(file)) ==
              (at.number == 1));
    }
    // libpng takes 16 bits for linear, and so shows a quarter of saturation as grey 137.
    const Image shown = decode_png(bytes_of(file), "", 1);
    std::vector<std::uint8_t> greys(shown.bytes.span().begin(), shown.bytes.span().end());
    std::ranges::sort(greys);
    CHECK(greys[greys.size() * 2 / 3] == Approx(mentions(rig, "16") ? 137 : 64).epsilon(0.2));
    CHECK(mentions(run(scratch, "render-view --camera rig.yaml --as-openspace").err, "has no sensor"));
}

TEST_CASE_METHOD(Studio, "A data set's calibration and poses read back as they were, from any shards") {
    const std::string format = GENERATE("kitti", "euroc", "colmap");
    const std::string lens = format == "kitti" ? "" : "distortion: [-0.2, 0.05]\n";
    scratch.write(
        "rig.yaml",
        lens + "width_px: 64\nheight_px: 48\nfx_px: 50\npitch_deg: -40\ncameras: [{}, {x_m: 0.3}]\n");
    scratch.write("poses.csv",
                  "x_m,y_m,heading_deg,pitch_deg,time_s\n0,3,30,-40,0\n0.5,3,35,-40,0.1\n1,3,40,-45,0.2\n");
    const std::string command = "--camera rig.yaml --poses poses.csv --format " + format;
    frames(command + " --out whole");
    CHECK(mentions(frames(command + " --out parts --shard 2/2"), "The last shard"));
    CHECK(!fs::exists(scratch / "parts/annotations.json"));
    frames(command + " --out parts --shard 1/2");
    CHECK(contents_of(scratch / "parts") == contents_of(scratch / "whole"));
    CHECK(mentions(frames(command + " --out parts"), "kept 6"));

    CHECK(mentions(frames(command + " --out parts --every 3"), "also holds 2 images"));

    const fs::path out = scratch / "whole";
    const Json coco = Json::parse(read_text(out / "annotations.json"));
    REQUIRE(coco["images"].size() == 6);
    const fs::path images = (out / coco["images"][0]["file_name"].get<std::string>()).parent_path();
    CHECK(std::distance(fs::directory_iterator(images), fs::directory_iterator()) == 3);

    const Placement last = pose(1, 40, -45).placement();
    if (format == "kitti") {
        const Poses poses =
            read_poses(out / "poses/00.txt", rig_of({"pitch_deg: -40"}), context, {Start{{0, 3}, 30}});
        CHECK(is_near(poses.at(2).placement(), last));
        CHECK(mentions(read_text(out / "sequences/00/calib.txt"), "3.150000000000e+01 -1.500000000000e+01"));
    } else if (format == "euroc") {
        const Rig rig = load_rig({.files = {out / "mav0/cam0/sensor.yaml", out / "mav0/cam1/sensor.yaml"}});
        CHECK(is_near(rig.cameras.at(1).mount, {{0.3, 0, 0}}));
        CHECK(rig.cameras[1].lens.projection.coefficients()[1] == 0.05);
        CHECK(is_near(
            read_poses(out / "mav0/state_groundtruth_estimate0/data.csv", rig, context).at(2).placement(),
            last));
        CHECK(fs::exists(images / "1792281600200000000.png"));
    } else {
        CHECK(
            mentions(read_text(out / "sparse/0/cameras.txt"), "2 OPENCV 64 48 50 50 32 24 -0.2 0.05 0 0\n"));
        const dvec3 shift = last.inverse().origin - dvec3(0.3, 0, 0);
        CHECK(mentions(read_text(out / "sparse/0/images.txt"),
                       fmt::format("{:.9f} {:.9f} {:.9f} 2 right/000002.png", shift.x, shift.y, shift.z)));
        CHECK(mentions(run(scratch, "render-view --camera rig.yaml --format kitti").err, "rectified"));
        CHECK(mentions(run(scratch, "render-view --camera rig.yaml --as-openspace").err, "only a pinhole"));
    }
}

TEST_CASE_METHOD(Studio, "Label images hold the arrays' numbers, and COCO's boxes hold their rocks") {
    scratch.write("poses.csv", "x_m,y_m,heading_deg,pitch_deg,height_m\n300,3,0,-90,4\n");
    frames("--size 256x256 --poses poses.csv --format colmap --out set");
    frames("--size 256x256 --poses poses.csv --layers rock --out plain");
    const Image labels = decode_png(MappedFile(scratch / "set/truth/left/rock/000000.png").bytes(), "");
    const MappedFile array(scratch / "plain/frame_00000_left_rock.npy");
    const auto* numbers = reinterpret_cast<const float*>(array.bytes().data() + 128);
    const Json others = Json::parse(read_text(scratch / "set/truth/left/camera/000000.json"))["other_rocks"];
    std::map<std::string, Window> boxes;
    for_each_texel({0, 0, 256, 256}, [&](int x, int y) {
        const std::uint8_t* rgb = labels.pixel(x, y);
        const int number = rgb[0] + 256 * rgb[1] + 65536 * rgb[2];
        REQUIRE(number == static_cast<int>(numbers[y * 256 + x]));
        if (number < others["first"]) return;
        Window& box = boxes[others["ids"].at(number - others["first"].get<int>())];
        box = Window{x, y, 1, 1}.joined(box);
    });
    std::map<int, int> counts;
    const Json coco = Json::parse(read_text(scratch / "set/annotations.json"));
    for (const Json& annotation : coco["annotations"]) {
        ++counts[annotation["category_id"]];
        if (annotation["category_id"] != 1) continue;
        const Window box = boxes.at(annotation["feature"]);
        CHECK(annotation["bbox"] == Json{box.x, box.y, box.width, box.height});
    }
    CHECK(counts[1] > 0);
    CHECK(counts[2] > 0);

    const Json cut = Json::parse(R"({"rocks": [], "craters": [{"id": "C1", "diameter_m": 1,
        "outline_px": [[-4.5, 3.5], [-0.5, -0.5], [3.5, 3.5], [-0.5, 7.5]]}]})");
    CHECK(coco_annotations(cut, {10, 10}).at(0)["area"] == 16);
}

}  // namespace moonsite::testing

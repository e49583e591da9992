// render-view's frames, as a user asks for them and reads them.
#include "moonsite/core/json.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/png.h"
#include "moonsite/io/table.h"
#include "moonsite/sensors/features_in_view.h"
#include "moonsite/terrain/features/catalogue.h"
#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

/// A frame as a user reads it.
struct FrameFiles {
    explicit FrameFiles(const fs::path& path) : stem(path), pose(Json::parse(read_text(stem + ".json"))) {}

    Raster<float> raster(const std::string& name, int channels = 1) const {
        const MappedFile file(stem + "_" + name + ".npy");
        const ivec2 size = pose["size_px"];
        Raster<float> values({0, 0, size.x, size.y});
        const auto* data = reinterpret_cast<const float*>(file.bytes().data() + 128);
        for_each_texel(values.window(), [&](int x, int y) {
            values.at(x, y) = data[(y * size.x + x) * channels + channels / 2];
        });
        return values;
    }

    dvec3 point(int x, int y, double depth) const {
        const auto rows = [&](const char* key) {
            return glm::transpose(
                dmat3(pose[key][0].get<dvec3>(), pose[key][1].get<dvec3>(), pose[key][2].get<dvec3>()));
        };
        return pose["position_m"].get<dvec3>() +
               rows("camera_to_site") * glm::inverse(rows("K")) * dvec3(x, y, 1) * depth;
    }

    dvec3 eye() const { return pose["position_m"]; }
    dvec3 axis(int column) const {
        const Json& rows = pose["camera_to_site"];
        return {rows[0][column], rows[1][column], rows[2][column]};
    }

    std::string stem;
    Json pose;
};

const std::string quick = " --size 48x32 --samples 2 ";

/// A small site whose default folder the commands use.
struct WithPoses : WithSite {
    /// The first frame of a table of poses.
    FrameFiles frame_at(const std::string& table, const std::string& options = quick) const {
        scratch.write("poses.csv", table);
        const Outcome outcome = run(scratch, "render-view --poses poses.csv --out frames" + options);
        INFO(outcome.err);
        REQUIRE(outcome.status == 0);
        return FrameFiles(scratch / "frames/frame_00000_left");
    }

    std::string refusal_of(const std::string& table) const {
        scratch.write("poses.csv", table);
        const Outcome outcome = run(scratch, "render-view --poses poses.csv --out refused" + quick);
        CHECK(outcome.status == 2);
        CHECK(!fs::exists(scratch / "refused"));
        return outcome.err;
    }
};

}  // namespace

TEST_CASE("A stereo rig's depth, rock rows and lamp shadows are those of the site, by either renderer") {
    const Scratch scratch;
    const std::string renderer = GENERATE("--as-openspace", "--samples 1 --bounces 0");
    // The shaders are held to the atlas's heights, which have neither solids nor grain.
    std::vector<std::string> settings{"rocks.cover=0.1"};
    if (renderer == "--as-openspace")
        settings.insert(settings.end(),
                        {"rocks.shape=angular", "relief.clods_per_m2=0", "relief.grain_slope_deg=0"});
    const Site site(make_site(small_site(settings), scratch / "site"));
    scratch.write(
        "rig.yaml",
        "width_px: 200\nheight_px: 120\nfx_px: 180\nfy_px: 150\ncx_px: 80\ncy_px: 70\nbaseline_m: 0.3\n"
        "lamps: [{x_m: 2, y_m: 1, beam_deg: 120}]\n");
    scratch.write("poses.csv", "x_m,y_m,heading_deg,pitch_deg,roll_deg,height_m\n0,0,30,-40,10,1.5\n");
    CAPTURE(renderer);
    REQUIRE(run(scratch,
                "render-view site --view T06 --camera rig.yaml --poses poses.csv --out frames " + renderer)
                .status == 0);
    CHECK(contents_of(scratch / "frames").size() == 14);
    // The shaders draw the atlas, and the tracer the terrain at about a pixel's size.
    const Atlas atlas = site.atlas();
    const Grid fine{1.0 / 128};
    const Sample sample =
        site.terrain().sample(fine, fine.covering(Bounds::around({0, 0}, 8)), surface_channels);
    const HeightField ground = [&](dvec2 map) -> std::optional<GroundPoint> {
        if (renderer == "--as-openspace" || glm::length(map) > 7.9) return atlas.ground_at(map);
        return GroundPoint{bilinear(fine.index(map), [&](int x, int y) { return sample.height(x, y); }),
                           fine.texel_m};
    };
    const std::vector<CatalogueRow> rocks = read_catalogue(site.file("rocks.csv"), FeatureKind::rocks);
    CHECK(parse_npy(MappedFile(scratch / "frames/frame_00000_left_depth.npy").bytes(), "depth").columns ==
          200);

    const FrameFiles left(scratch / "frames/frame_00000_left");
    const FrameFiles right(scratch / "frames/frame_00000_right");
    const dvec3 lamp = left.eye() + 2.0 * left.axis(0) + left.axis(1);
    CHECK(angle_between(left.point(80, 70, 1) - left.eye(), bearing(30, -40)) < 1e-6);
    CHECK(glm::distance(left.eye(), right.eye()) == Approx(0.3));
    CHECK(left.pose["gain"] == right.pose["gain"]);
    for (const FrameFiles& frame : {left, right}) {
        const Raster<float> depth = frame.raster("depth");
        const Raster<float> rows = frame.raster("rock");
        const Raster<float> radiance = frame.raster("radiance", 3);
        int on_ground = 0, on_rocks = 0, off_rocks = 0, shadowed = 0, misjudged = 0;
        for_each_texel(depth.window(), [&](int x, int y) {
            if (std::isnan(depth.at(x, y))) return;
            const dvec3 point = frame.point(x, y, depth.at(x, y));
            const dvec3 map = site.frame().map_and_height(point);
            const double ground_m = ground(map).value().height_m;
            // On a rock's wall, a slip of a fraction of a pixel is a large one in height.
            const double slope =
                std::abs(ground(dvec2(map) + dvec2(0.004, 0.004)).value().height_m - ground_m) / 0.004;
            on_ground += std::abs(map.z - ground_m) < 0.005 * std::hypot(1, slope) ? 1 : 0;
            if (const auto row = static_cast<std::size_t>(rows.at(x, y)); row > 0 && row <= rocks.size()) {
                const CatalogueRow& rock = rocks[row - 1];
                ++(glm::distance(rock.position, dvec2(map)) < 0.9 * rock.diameter_m + 0.03 ? on_rocks
                                                                                           : off_rocks);
            }
            const dvec3 start = site.frame().cartesian(map, ground_m + 3e-4);
            const auto hit = cast_ray(site.frame(), ground, start, glm::normalize(lamp - start));
            const bool blocked = hit.value_or(1e9) < glm::distance(lamp, start);
            shadowed += blocked ? 1 : 0;
            constexpr double brightest_earthshine = 1e-5;
            misjudged += blocked == (radiance.at(x, y) < brightest_earthshine) ? 0 : 1;
        });
        CHECK(on_ground > 0.97 * 200 * 120);
        CHECK(on_rocks > 200);
        CHECK(off_rocks == 0);
        CHECK(shadowed > 1000);
        CHECK(misjudged < shadowed / 5);
    }
}

TEST_CASE_METHOD(
    WithPoses, "Rocks far from the path can be traced to their ids, and features lie within their outlines") {
    const FrameFiles frame = frame_at("x_m,y_m,heading_deg,pitch_deg,height_m\n30000,-20000,0,-90,12\n",
                                      " --size 256x256 --layers ALL");
    const Json features = Json::parse(read_text(frame.stem + "_features.json"));
    const Raster<float> numbers = frame.raster("rock");
    const Raster<float> depth = frame.raster("depth");
    const Site site(scratch / "output/site");
    std::map<std::string, Rock> near;
    site.terrain().rocks().for_each(Bounds::around({30e3, -20e3}, 20), 0,
                                    [&](const Rock& rock) { near[rock_name(rock.id)] = rock; });
    const std::string classes = read_text(frame.stem + "_class.npy");
    REQUIRE(mentions(classes, "'|u1'"));

    std::map<std::string, int> pixels;
    for_each_texel(numbers.window(), [&](int x, int y) {
        REQUIRE(classes.at(128 + y * 256 + x) == (numbers.at(x, y) > 0 ? 2 : 1));
        if (numbers.at(x, y) == 0) return;
        const Json& others = frame.pose["other_rocks"];
        const std::string id =
            others["ids"].at(static_cast<std::size_t>(numbers.at(x, y)) - others["first"].get<std::size_t>());
        const dvec2 map = site.frame().map_and_height(frame.point(x, y, depth.at(x, y)));
        REQUIRE(glm::distance(near.at(id).position, map) < near.at(id).diameter_m + 0.1);
        ++pixels[id];
    });
    REQUIRE(pixels.size() > 10);
    REQUIRE(features["rocks"].size() == pixels.size());
    for (const Json& rock : features["rocks"]) CHECK(rock["pixels"] == pixels.at(rock["id"]));

    int whole_craters = 0;
    for (const Json& crater : features["craters"]) {
        if (crater["visible"] != 1) continue;
        ++whole_craters;
        const ivec2 pixel = glm::round(crater["outline_px"][5].get<dvec2>());
        const dvec2 map =
            site.frame().map_and_height(frame.point(pixel.x, pixel.y, depth.at(pixel.x, pixel.y)));
        CHECK(glm::distance(map, {crater["x_m"], crater["y_m"]}) ==
              Approx(crater["diameter_m"].get<double>() / 2).margin(0.2));
    }
    CHECK(whole_craters > 10);
}

TEST_CASE_METHOD(WithPoses,
                 "A pose may be Cartesian or geographic, and its angles are about the local vertical") {
    const SiteFrame site = Site(scratch / "output/site").frame();
    const FrameFiles far =
        frame_at("x_m,y_m,heading_deg,pitch_deg,height_m,utc\n100000,0,0,0,500,2026-10-18T00:00:00.25\n");
    const dvec3 up = site.direction({100e3, 0}) * site.axes();
    CHECK(angle_between(-far.axis(1), up) < 1e-9);
    CHECK(far.pose["utc"] == "2026-10-18T00:00:00.25");

    const Place place = place_of(site.direction({100e3, 0}));
    const double altitude_m = site.map_and_height(far.eye()).z;
    const FrameFiles geographic = frame_at(fmt::format("Lat,Lon,altitude_m,heading_deg\n{},{},{},0\n",
                                                       place.latitude_deg, place.longitude_deg, altitude_m));
    CHECK(glm::distance(geographic.eye(), far.eye()) < 1e-3);
    CHECK(angle_between(geographic.axis(2), SiteFrame(place).axes()[1] * site.axes()) < 1e-9);

    // A quarter turn about x takes the camera's z to north and its y to down.
    const FrameFiles cartesian = frame_at("x_m,y_m,z_m,qx,qy,qz,qw\n10,0,9,-0.70710678,0,0,0.70710678\n");
    CHECK(cartesian.eye() == dvec3(10, 0, 9));
    CHECK(angle_between(cartesian.axis(2), {0, 1, 0}) < 1e-7);
    CHECK(angle_between(cartesian.axis(1), {0, 0, -1}) < 1e-7);

    CHECK(
        mentions(refusal_of("x_m,y_m,z_m,heading_deg\n10,0,9,0\n10,0,-5,0\n"), "poses.csv:3: the camera is"));
    CHECK(mentions(refusal_of("x_m,y_m,z_m,height_m,heading_deg\n10,0,9,2,0\n"), "not both"));
    CHECK(mentions(refusal_of("x_m,y_m,z_m,qx,qy,qz,qw\n10,0,9,1,0,0,1\n"), "quaternion"));
    CHECK(mentions(refusal_of("lat,lon,heading_deg\n0.67,203,0\n"), "the limit is 500 km"));
}

TEST_CASE("A camera inside a prop is refused, or on the rover's path marked") {
    const Scratch scratch;
    scratch.write("room.obj",
                  "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 3 -1\nv 1 3 -1\nv 1 3 1\nv -1 3 1\n"
                  "f 1 2 3 4\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    make_site(small_site({fmt::format("props=[{{model: '{}', position_m: [0, 0]}}]",
                                      (scratch / "room.obj").string())}),
              scratch / "site");
    scratch.write("rig.yaml", "width_px: 16\nheight_px: 16\nstep_m: 2\n");
    const Outcome driven = run(scratch, "render-view site --camera rig.yaml --out frames");
    CHECK(mentions(driven.out, "In frame 1 the camera is inside the prop 'room'"));
    const FrameFiles first(scratch / "frames/frame_00000_left");
    const FrameFiles second(scratch / "frames/frame_00001_left");
    CHECK(!first.pose.contains("camera_is"));
    CHECK(second.pose.contains("camera_is"));
    CHECK(parse_utc(second.pose["utc"].get<std::string>()) -
              parse_utc(first.pose["utc"].get<std::string>()) ==
          Approx(2));
    scratch.write("poses.csv", "x_m,y_m,heading_deg\n0,0,0\n");
    CHECK(mentions(run(scratch, "render-view site --poses poses.csv").err, "inside the prop 'room'"));
}

TEST_CASE_METHOD(WithPoses, "Radiance does not depend on the view or the exposure, and earthshine counts") {
    const std::string night = "x_m,y_m,heading_deg,pitch_deg,utc\n0,0,270,-30,2026-10-10T15:30:16\n";
    const FrameFiles automatic = frame_at(night);
    const std::string radiance = hash_of_file(automatic.stem + "_radiance.npy");
    CHECK(automatic.raster("radiance", 3).at(24, 16) > 1e-7);
    CHECK(decode_png(MappedFile(automatic.stem + ".png").bytes(), "").pixel(24, 16)[1] > 60);
    const FrameFiles fixed = frame_at(night, quick + "--view T17 --exposure 3");
    CHECK(fixed.pose["gain"] == 8);
    CHECK(hash_of_file(fixed.stem + "_radiance.npy") == radiance);
    CHECK(decode_png(MappedFile(fixed.stem + ".png").bytes(), "").pixel(24, 16)[1] < 3);
}

TEST_CASE_METHOD(WithPoses, "Shards, threads and a run that was killed all give the same bytes") {
    const std::string command = "render-view --poses output/site/rover_path.csv --layers all" + quick;
    REQUIRE(run(scratch, command + "--out whole --threads 1").status == 0);
    const auto whole = contents_of(scratch / "whole");
    CHECK(whole.size() == 17 * 13);
    for (const char* shard : {"3/3", "1/3", "2/3"})
        REQUIRE(run(scratch, command + "--out parts --shard " + shard).status == 0);
    CHECK(contents_of(scratch / "parts") == whole);

    const Outcome resumed = run(scratch, fmt::format("({0} --out killed --threads 1 & until [ -e "
                                                     "killed/frame_00001_left.json ]; do sleep 0.005; done; "
                                                     "kill -9 $!; wait); {0} --out killed",
                                                     command));
    CHECK(mentions(resumed.out, "that were finished"));
    CHECK(contents_of(scratch / "killed") == whole);
    CHECK(mentions(run(scratch, command + "--out killed --exposure 2").out, "Wrote 17 pictures"));
}

TEST_CASE_METHOD(WithPoses, "A view at another time keeps its camera") {
    // The picture of the lamp's phase depends on nothing but the camera and the ground.
    REQUIRE(run(scratch,
                "render-view --view T05 --size 64x36 --out own.png && render-view --view T05 --size 64x36 "
                "--time noon --out noon.png")
                .status == 0);
    CHECK(hash_of_file(scratch / "own.png") == hash_of_file(scratch / "noon.png"));
}

TEST_CASE("Any rows of a frame are those rows of the whole") {
    const TracedSite world("mare");
    const Scene scene = world.scene({0, 0}, 1.5, {0, -20}, {90, 12}, {96, 192});
    const Frame whole = world.tracer.render(scene, {});
    const Frame band = world.tracer.render(scene, {}, 64, 128);
    int differing = 0;
    for_each_texel(band.radiance.window(), [&](int x, int y) {
        differing += band.radiance.at(x, y).g == Approx(whole.radiance.at(x, y).g).epsilon(0.02) ? 0 : 1;
    });
    CHECK(differing < 20);
}

TEST_CASE("Poses saved by a spreadsheet read as clean ones") {
    const Scratch scratch;
    const auto rows_of = [&](std::string_view text) {
        return read_table_rows(scratch.write("poses.csv", text), {"x_m", "y_m"});
    };
    const auto rows = rows_of("\xEF\xBB\xBFMy traverse;;\r\n\r\n\"Y_m\";X_M;\r\n1,5;-2;\r\n;;\r\n");
    REQUIRE(rows.size() == 1);
    CHECK(rows[0].number("y_m", -9, 9) == 1.5);
    CHECK(rows[0].number("x_m", -9, 9) == -2);
    CHECK(mentions(refusal([&] { rows_of("x_m,y_m\n1,5,2,5\n"); }), "poses.csv:2: 4 cells under 2 columns"));
    CHECK(rows_of("x_m,Remarks\n#DIV/0!,a\n1,b\n").size() == 2);
    CHECK(mentions(refusal([&] { rows_of("x_m,z_m\n1,5\n"); }), "the nearest is"));
}

}  // namespace moonsite::testing

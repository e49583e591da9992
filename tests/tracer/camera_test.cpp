#include "moonsite/core/json.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/table.h"
#include "moonsite/site/rover.h"
#include "moonsite/terrain/features/catalogue.h"
#include "support/stage.h"

namespace moonsite::testing {
namespace {

/// A frame as a user reads it.
struct Frame {
    explicit Frame(const fs::path& path) : stem(path), pose(Json::parse(read_text(stem + ".json"))) {}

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

    std::string stem;
    Json pose;
};

}  // namespace

TEST_CASE("A stereo rig's depth, rock rows and lamp shadows are those of the site") {
    const Scratch scratch;
    const Site site(make_site(small_site({"rocks.cover=0.1"}), scratch / "site"));
    scratch.write(
        "rig.yaml",
        "width_px: 200\nheight_px: 120\nfx_px: 180\nfy_px: 150\ncx_px: 80\ncy_px: 70\nbaseline_m: 0.3\n"
        "lamps: [{x_m: 2, y_m: 1, beam_deg: 120}]\n");
    scratch.write("poses.csv", "x_m,y_m,heading_deg,pitch_deg,roll_deg,height_m\n0,0,30,-40,10,1.5\n");
    REQUIRE(
        run(scratch, "render-view site --view T06 --camera rig.yaml --poses poses.csv --out frames").status ==
        0);
    const Atlas atlas = site.atlas();
    const std::vector<CatalogueRow> rocks = read_catalogue(site.file("rocks.csv"), FeatureKind::rocks);
    CHECK(parse_npy(MappedFile(scratch / "frames/frame_00000_left_depth.npy").bytes(), "depth").columns ==
          200);

    const Frame left(scratch / "frames/frame_00000_left");
    const dvec3 lamp = left.point(80, 70, 0) + (left.point(80 + 180, 70, 1) - left.point(80, 70, 1)) * 2.0 +
                       (left.point(80, 70 + 150, 1) - left.point(80, 70, 1));
    CHECK(angle_between(left.point(80, 70, 1) - left.point(80, 70, 0), bearing(30, -40)) < 1e-6);
    for (const Frame& frame : {left, Frame(scratch / "frames/frame_00000_right")}) {
        const Raster<float> depth = frame.raster("depth");
        const Raster<float> rows = frame.raster("rock");
        const Raster<float> radiance = frame.raster("radiance", 3);
        int on_ground = 0, on_rocks = 0, off_rocks = 0, shadowed = 0, misjudged = 0;
        for_each_texel(depth.window(), [&](int x, int y) {
            if (std::isnan(depth.at(x, y))) return;
            const dvec3 point = frame.point(x, y, depth.at(x, y));
            const dvec3 map = site.frame().map_and_height(point);
            on_ground += std::abs(map.z - atlas.height_m(map).value_or(1e9)) < 0.005 ? 1 : 0;
            if (rows.at(x, y) > 0) {
                const CatalogueRow& rock = rocks.at(static_cast<std::size_t>(rows.at(x, y)) - 1);
                ++(glm::distance(rock.position, dvec2(map)) < 0.9 * rock.diameter_m + 0.03 ? on_rocks
                                                                                           : off_rocks);
            }
            const auto hit = cast_ray(site.frame(), atlas.height_field(), point + dvec3(0, 0, 3e-4),
                                      glm::normalize(lamp - point));
            const bool blocked = hit.value_or(1e9) < glm::distance(lamp, point);
            shadowed += blocked ? 1 : 0;
            misjudged += blocked == (radiance.at(x, y) == 0) ? 0 : 1;
        });
        CHECK(on_ground > 0.97 * 200 * 120);
        CHECK(on_rocks > 200);
        CHECK(off_rocks == 0);
        CHECK(shadowed > 1000);
        CHECK(misjudged < shadowed / 5);
    }
    CHECK(glm::distance(left.point(0, 0, 0), Frame(scratch / "frames/frame_00000_right").point(0, 0, 0)) ==
          Approx(0.3));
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

TEST_CASE("On a 1 km diagonal traverse the camera turns and tilts with the rover, over the finest ground") {
    FreshStage stage(
        "mare", {"rover.waypoints_m=[[0,0],[-30,0],[660,690]]", "rover.tilts=true", "levels.quality=0.25"});
    const RoverPath path = read_rover_csv(stage.site.file("rover_path.csv"));
    const Instant departure = stage.viewer.scene("T10").time - view_delay_s;
    const RoverStop stop = rover_at(path, 900);
    const DrawnFrame shot = stage.shoot(stage.viewer.scene("T10", departure + 900));
    CHECK(std::remainder(stop.heading_deg - 45, 360) == Approx(0).margin(1e-3));
    const auto rise = [&](double turn_deg) {
        return stage.atlas.height_m(stop.position + bearing(45 + turn_deg, 0) * 0.9).value_or(0);
    };
    CHECK(stop.pitch_deg == Approx(degrees(std::atan((rise(0) - rise(180)) / 1.8))).margin(1.5));
    const dmat3 body = attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg);
    CHECK(angle_between(-shot.to_site[2], body[1]) < 1e-4);
    CHECK(angle_between(body[2], dvec3(0, 0, 1)) > 1e-3);
    CHECK(stage.atlas.levels[0].contains(shot.eye));
    CHECK(share_passing(shot.picture, 8, [&](int x, int y) -> std::optional<bool> {
              if (y < 220) return std::nullopt;
              const auto hit = cast_ray(stage.frame, stage.atlas.height_field(), shot.eye, shot.ray(x, y));
              return hit && within(glm::length(shot.picture.position(x, y)), *hit, 0.01);
          }) > 0.99);
}

TEST_CASE("An automatic lane has lower rocks than the plain one") {
    const Scratch scratch;
    const auto tallest_m = [&](const std::string& path) {
        const Site site(make_site(
            small_site({"rover.waypoints_m=[[50,0],[-50,0]]", "finest_texel_m=0.25", "rover.path=" + path}),
            scratch / "site"));
        const std::vector<dvec2> ends = site.config().rover.waypoints_m;
        double tallest = 0;
        site.terrain().rocks().for_each(
            {ends.at(1) - dvec2(0, 1), ends.at(0) + dvec2(0, 1)}, 0,
            [&](const Rock& rock) { tallest = std::max(tallest, rock.height_m); });
        return tallest;
    };
    CHECK(tallest_m("auto") < tallest_m("waypoints") / 1.5);
}

}  // namespace moonsite::testing

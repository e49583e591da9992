#include "moonsite/site/rover.h"
#include "support/stage.h"

namespace moonsite::testing {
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
    const TracedFrame traced = stage.trace(shot.scene);
    CHECK(share_passing(shot.picture, 8, [&](int x, int y) -> std::optional<bool> {
              if (y < 220 || traced.is_solid_rock(x, y)) return std::nullopt;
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

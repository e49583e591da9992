// What gen-terrain says of things that were asked for, but may not have been meant.
#include "moonsite/site/generate.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("The summary tells of a tilted pad, a path that leaves the DEM, and one through a prop") {
    const Scratch scratch;
    const auto ramp = [](const dvec3& direction) {
        return std::tan(radians(15.0)) * moon_radius_m * direction.y;
    };
    const fs::path dem =
        save_raster(*draw_raster("+proj=eqc", {}, {100, 100}, {2, -2}, ramp), scratch / "ramp.tif");
    const auto summary_of = [&](const std::string& waypoints) {
        ConfigSources sources =
            small_site({"features.pads_m=[[0,40]]", "features.pad_radius_m=20", "finest_texel_m=0.25",
                        "props=[{model: target, position_m: [20, 5]}]", "rover.waypoints_m=" + waypoints});
        sources.dems = {dem};
        return generate_site(load_config(sources), scratch / "site");
    };

    const SiteSummary wild = summary_of("[[0,5],[50,5],[150,5]]");
    CHECK(wild.cautions.pads.at(0).tilt_deg == Approx(15).margin(0.3));
    REQUIRE(wild.cautions.off_dem);
    CHECK(wild.cautions.off_dem->length_m == Approx(50).margin(3));
    CHECK(wild.cautions.collisions.at(0).position_m.x == Approx(19).margin(1));
    for (const char* words : {"move it if", "outside ramp.tif", "waypoint 3\n", "runs into prop 1, target"})
        CHECK(mentions(summary_text(wild), words));

    const SiteSummary tame = summary_of("[[0,0],[50,0]]");
    CHECK(!tame.cautions.off_dem);
    CHECK(tame.cautions.collisions.empty());
}

TEST_CASE("The summary warns of a prop on a crater's wall, and not of one on the plain") {
    const Scratch scratch;
    const fs::path list = scratch.write("list.csv", "x_m,y_m,diameter_m,depth_m\n0,60,40,8\n");
    const SiteSummary summary = generate_site(
        load_config(small_site(
            {"relief.rms_at_1m_m=0", "craters.equilibrium=0", "features.craters=" + list.string(),
             "props=[{model: target, position_m: [0, -9]}, {model: target, position_m: [0, 46]}]"})),
        scratch / "site");
    REQUIRE(summary.cautions.leans.size() == 1);
    CHECK(mentions(summary_text(summary), "prop 2, target, leans by"));
}

}  // namespace moonsite::testing

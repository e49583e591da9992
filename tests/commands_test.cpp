#include "moonsite/core/json.h"
#include "moonsite/core/png.h"
#include "moonsite/site/site.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

struct WithSite {
    Scratch scratch;
    std::string generate = std::string("gen-terrain ") + small_site_options;
    Outcome made = run(scratch, generate);

    Outcome operator()(const std::string& command) const { return run(scratch, command); }
};

}  // namespace

TEST_CASE_METHOD(WithSite, "The commands run one after another with their defaults") {
    CHECK(mentions(made.out, "Levels"));
    const Outcome checked = (*this)("stats-check --json");
    CHECK(checked.status == 0);
    const Json first = Json::parse(checked.out)["checks"][0];
    CHECK(first["id"] == "A11");
    CHECK(first["status"] == "pass");
    CHECK(first["measured"].is_number());
    CHECK(mentions(read_text(scratch / "output/site/report.html"), "data:image/png;base64,iVBOR"));

    CHECK((*this)("make-assets && render-view --size 64x36 && render-view --size 64x36 --user-dir "
                  "output/openspace_user --out installed.png")
              .status == 0);
    CHECK(hash_of_file(scratch / "output/T01.png") == hash_of_file(scratch / "installed.png"));
    CHECK(decode_png(MappedFile(scratch / "installed.png").bytes(), "picture").width == 64);

    const Json sky = Json::parse((*this)("render-view --sky 2026-10-17T12:00:16").out);
    CHECK(sky["sun"]["elevation_deg"].get<double>() == Approx(12).margin(0.001));
    CHECK(sky["earth"]["distance_km"].get<double>() == Approx(402879).margin(15));
    const std::vector<Row> month =
        read_table(scratch.write("sky.csv", (*this)("render-view --sky 2026/10/10/2026/10/20/5d").out));
    REQUIRE(month.size() == 3);
    CHECK(month[0]["sun_visible"] == 0);
    CHECK(month[2]["sun_visible"] == 1);
}

TEST_CASE_METHOD(WithSite, "Bad input exits 2, names the cause and changes nothing") {
    scratch.write("typo.yaml", "seed: 3\nrocks:\n  covr: 0.1\n");
    scratch.write("text.tif", "not a raster");
    scratch.write("mine/notes.txt", "mine");
    const auto ramp = [](const dvec3& direction) { return 1e5 * direction.y; };
    const fs::path cut =
        save_raster(*draw_raster("+proj=eqc", {}, {300, 300}, {5, -5}, ramp), scratch / "cut.tif");
    fs::resize_file(cut, fs::file_size(cut) - 2000);
    const auto before = contents_of(scratch.path());
    const std::vector<std::pair<std::string, std::string>> cases{
        {"gen-terrain --config typo.yaml",
         "typo.yaml:3: unknown key 'rocks.covr'; the nearest is 'rocks.cover'"},
        {"gen-terrain --set relief.hurst=2", "from 0.3 to 0.98"},
        {"gen-terrain --site -91,0", "from -90 to 90"},
        {"gen-terrain --set light.date=soon", "not a UTC time"},
        {"gen-terrain --dem text.tif", "cannot read the DEM text.tif"},
        {"gen-terrain --dem cut.tif", "cut.tif is damaged or cut short"},
        {"gen-terrain --dem absent.tif", "no such file"},
        {"gen-terrain --out mine", "holds other files"},
        {"gen-terrain --out 'Q:\\sites'", "Windows path"},
        {"gen-terrain --sed 3", "--sed"},
        {"stats-check mine", "not a site folder"},
        {"make-assets --name a.b", "identifier"},
        {"render-view --view T20", "no view 'T20'"},
        {"render-view --size 20000x10", "16384"},
        {"export-terrain --window 0,0,600000,1 --out a.tif", "500 km"},
        {"export-terrain --window 0,0,nan,1 --out a.tif", "X0,Y0,X1,Y1"},
        {"export-terrain --resolution 0 --out a.tif", "--resolution"},
        {"export-terrain --window -400000,-400000,400000,400000 --resolution 0.01 --out a.tif", "MB free"},
        {"export-terrain --layer craters --window 0,0,9000,9000 --out a.csv", "50 million"},
        {"export-terrain --layer craters --out output/site/craters.csv", "part of the site"},
        {"export-terrain --out a.png", "--format geotiff"},
    };
    for (const auto& [command, cause] : cases) {
        const Outcome outcome = (*this)(command);
        CAPTURE(command);
        CHECK(outcome.status == 2);
        CHECK(mentions(outcome.err, cause));
    }
    CHECK(contents_of(scratch.path()) == before);
}

TEST_CASE_METHOD(WithSite, "A disk that fills exits 3 and leaves the previous results whole") {
    REQUIRE((*this)("make-assets && export-terrain --out a.tif").status == 0);
    const auto before = contents_of(scratch.path());
    for (const std::string& command : {generate + " --seed 2", std::string("make-assets"),
                                       std::string("export-terrain --layer slope --out a.tif")}) {
        const Outcome outcome = (*this)("ulimit -f 400 && " + command);
        CHECK(outcome.status == 3);
        CHECK(mentions(outcome.err, "cannot write"));
    }
    CHECK(contents_of(scratch.path()) == before);
}

TEST_CASE_METHOD(WithSite,
                 "Comparing screenshots passes the same picture and names the cause of a different one") {
    const auto verdict_on = [&](const std::string& setup) {
        const Outcome outcome =
            (*this)(setup +
                    " && render-view --user-dir u --view all --size 160x90 --out shots >/dev/null && "
                    "for i in $(seq 19); do mv shots/$(printf 'T%02d' $i).png shots/$(printf "
                    "'OpenSpace_%06d' $((i - 1))).png; done && "
                    "render-view --compare shots");
        return fmt::format("{} {}", outcome.status, outcome.out);
    };
    const std::string install = "make-assets --user-dir u >/dev/null";
    CHECK(mentions(verdict_on(install), "0 T01 pass  100.00 %"));
    CHECK(mentions(read_text(scratch / "output/compare.html"), "T19 pass"));
    const std::string swapped = verdict_on(
        install +
        R"( && sed -i 's/"Sun", ids."SunFrom"/"Sun", ids["EarthFrom"/' u/data/assets/moonsite/moonsite/nodes.asset)");
    CHECK(mentions(swapped, "1 T01 FAIL"));
    CHECK(mentions(swapped, "wrong light direction"));
    CHECK(mentions(verdict_on(install + " && sed -i 's/if (!landed) discard/if (sight.x < 1e30) discard/' "
                                        "u/data/assets/moonsite/moonsite/site_fs.glsl"),
                   "shader not loaded"));
    CHECK(mentions(verdict_on(generate + " --seed 2 --out other && make-assets other --user-dir u"),
                   "camera moved, or this is other ground"));
}

TEST_CASE_METHOD(WithSite, "Exported windows agree bit for bit, 400 km away too, whatever the threads") {
    const auto [a, b, resolution] = GENERATE(table<std::string, std::string, std::string>({
        {"-40,-30,40,30", "-10,-10,70,50", "0.125"},
        {"399960.03,-400030,400040.03,-399970", "399990.03,-400010,400070.03,-399950", "0.1"},
    }));
    REQUIRE((*this)(fmt::format("export-terrain --window {0} --resolution {2} --threads 1 --out a.tif && "
                                "export-terrain --window={1} --resolution {2} --out b.tif",
                                a, b, resolution))
                .status == 0);
    const Raster<double> first = pixels_of(*open_raster(scratch / "a.tif"));
    const Raster<double> second = pixels_of(*open_raster(scratch / "b.tif"));
    const ivec2 shift = glm::round(dvec2(30, 20) / std::stod(resolution));
    int different = 0;
    int shifted = 0;
    for_each_texel({0, shift.y, second.window().width - shift.x - 1, second.window().height - shift.y},
                   [&](int x, int y) {
                       different += second.at(x, y) == first.at(x + shift.x, y - shift.y) ? 0 : 1;
                       shifted += second.at(x, y) == first.at(x + shift.x + 1, y - shift.y) ? 0 : 1;
                   });
    CHECK(different == 0);
    CHECK(shifted > 100000);
}

TEST_CASE_METHOD(WithSite, "Exports are the ground of the atlas and the catalogues") {
    REQUIRE((*this)("export-terrain --window -16,-8,16,8 --resolution 0.25 --out a.tif && export-terrain "
                    "--layer rocks --window -16,-8,16,8 --min-diameter 0.5 --out a.csv")
                .status == 0);
    const Atlas atlas = Site(scratch / "output/site").atlas();
    const Level& level = *std::ranges::find(atlas.levels, 0.25, &Level::texel_m);
    const Raster<double> heights = pixels_of(*open_raster(scratch / "a.tif"));
    double worst = 0;
    for_each_texel(heights.window(), [&](int x, int y) {
        worst = std::max(worst, std::abs(heights.at(x, y) - atlas.height_m(level, x - 64, 31 - y)));
    });
    CHECK(worst < 0.505 * level.step_m());

    const std::string listed = read_text(scratch / "output/site/rocks.csv");
    const std::vector<Row> rocks = read_table(scratch / "a.csv");
    REQUIRE(!rocks.empty());
    for (const Row& rock : rocks) {
        CHECK(rock["diameter_m"] >= 0.5);
        CHECK(mentions(listed, rock.text.at("id")));
    }
}

}  // namespace moonsite::testing

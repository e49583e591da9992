#include "moonsite/core/json.h"
#include "moonsite/io/png.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {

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
        {"gen-terrain --dem text.tif", "cannot read text.tif"},
        {"gen-terrain --dem cut.tif", "cut.tif is damaged or cut short"},
        {"gen-terrain --dem absent.tif", "no such file"},
        {"gen-terrain --out mine", "holds other files"},
        {"gen-terrain --out 'Q:\\sites'", "Windows path"},
        {"gen-terrain --sed 3", "--sed"},
        {"stats-check mine", "not a site folder"},
        {"make-assets --name a.b", "identifier"},
        {"render-view --view T20", "no view 'T20'"},
        {"render-view --size 20000x10", "16384"},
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

}  // namespace moonsite::testing

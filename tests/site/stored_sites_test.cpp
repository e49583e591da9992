// Sites that releases stored. They must open, and keep their ground, for good.
#include <cstring>

#include "support/support.h"

namespace moonsite::testing {
namespace {

/// A copy of a fixture, as the folder `stored`, and what its release exported from it.
class StoredSite {
public:
    explicit StoredSite(int format)
        : fixture_(source_folder() / fmt::format("tests/fixtures/format_{}", format)) {
        fs::copy(fixture_, scratch_ / "stored");
    }

    Outcome operator()(const std::string& command, int status = 0) const {
        const Outcome outcome = run(scratch_, command);
        CAPTURE(command, outcome.out, outcome.err);
        REQUIRE(outcome.status == status);
        return outcome;
    }

    std::string text_of(const std::string& file) const { return read_text(scratch_ / file); }
    std::string released(const std::string& file) const {
        return read_text(fixture_.string() + "_exports/" + file);
    }

    std::string exported(const std::string& file, const std::string& options) const {
        (*this)(fmt::format("export-terrain {} --out {}", options, file));
        return text_of(file);
    }

    /// The last bits of a height depend on the instruction set.
    float worst_change_m(const std::string& npy, const std::string& options) const {
        const std::string now = exported(npy, options);
        const std::string then = released(npy);
        REQUIRE(now.size() == then.size());
        constexpr std::size_t header_bytes = 128;
        float worst_m = 0;
        for (std::size_t at = header_bytes; at < now.size(); at += sizeof(float)) {
            std::array<float, 2> heights{};
            std::memcpy(&heights[0], &now[at], sizeof(float));
            std::memcpy(&heights[1], &then[at], sizeof(float));
            worst_m = std::max(worst_m, std::abs(heights[0] - heights[1]));
        }
        return worst_m;
    }

private:
    Scratch scratch_;
    fs::path fixture_;
};

}  // namespace

TEST_CASE("A stored site opens in every command") {
    const int format = GENERATE(1, 2);
    const StoredSite site(format);
    for (const char* command :
         {"make-assets stored", "render-view stored --poses stored/rover_path.csv --size 8x8 --shard 1/80",
          "render-view stored --view T19 --size 64x36", "render-view stored --sky 2026-10-17",
          "export-terrain stored --window -8,-8,8,8 --resolution 1 --out a.glb",
          "gen-terrain --config stored/site.yaml --out again"})
        site(command);
    for (const std::string file : {"craters.csv", "rocks.csv"}) {
        const bool same = site.text_of("again/" + file) == site.text_of("stored/" + file);
        CHECK(same);
    }
    if (format == 2) {
        site("stats-check stored");
        return;
    }

    // It has a view of its own. It also keeps the invented craters that its DEM would have shown, and D01
    // says so.
    site("render-view stored --view T20 --size 64x36");
    for (const char* command : {"stats-check stored", "make-audit stored --out audit"}) {
        const std::string said = site(command, 1).out;
        CHECK(mentions(said, "D01   FAIL"));
        CHECK(mentions(said, " 1 fail,"));
    }
}

TEST_CASE("A stored site, and its remake, give the heights and catalogues that its release gave") {
    const StoredSite site(GENERATE(1, 2));
    site("gen-terrain --config stored/site.yaml --out remade");
    for (const std::string folder : {"stored", "remade"}) {
        CHECK(site.exported("craters.csv",
                            folder + " --layer craters --window -400,-400,400,400 --min-diameter 30") ==
              site.released("craters.csv"));
        CHECK(site.exported("rocks.csv", folder + " --layer rocks --window -16,-8,0,8 --min-diameter 0.15") ==
              site.released("rocks.csv"));
        CHECK(site.worst_change_m("fine.npy", folder + " --window -16,-8,0,8 --resolution 0.25") < 1e-3);
        CHECK(site.worst_change_m("broad.npy", folder + " --window -512,-512,512,512 --resolution 16") <
              1e-3);
    }
}

// The fixture itself has none, since its image would triple the fixture's size.
TEST_CASE("The settings of format 2 give the grain that its release gave") {
    const StoredSite site(2);
    site(
        "gen-terrain --config stored/site.yaml --out grainy --set relief.clods_per_m2=250 --set "
        "relief.grain_slope_deg=5 "
        "--set finest_texel_m=0.015625 --set 'rover.waypoints_m=[[1,0],[-1,0]]'");
    const std::string patch = " --window 0,0,0.5,0.5 --resolution 0.0078125";
    CHECK(site.worst_change_m("grain.npy", "grainy" + patch) < 1e-4);
    CHECK(site.worst_change_m("grain.npy", "stored" + patch) > 1e-3);
}

}  // namespace moonsite::testing

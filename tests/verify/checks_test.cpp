#include <set>

#include "moonsite/site/catalogues.h"
#include "moonsite/terrain/survey.h"
#include "moonsite/verify/statistics/counts.h"
#include "moonsite/verify/statistics/fidelity.h"
#include "moonsite/verify/statistics/median_slope.h"
#include "moonsite/verify/statistics/site_report.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

std::set<std::string> failures(const fs::path& folder) {
    std::set<std::string> ids;
    for (const Check& check : check_site(Site(folder)).checks) {
        if (check.failed()) ids.insert(check.id);
    }
    return ids;
}

/// Gives a faulty site some of a sound one's files, with hashes to match.
void disguise(const fs::path& faulty, const fs::path& sound, const std::vector<std::string>& names) {
    Manifest manifest = read_manifest(faulty / "manifest.json");
    for (const std::string& name : names) {
        fs::copy_file(sound / name, faulty / name, fs::copy_options::overwrite_existing);
        manifest.files[name] = hash_of_file(faulty / name);
    }
    write_file(faulty / "manifest.json", {bytes_of(manifest_json(manifest))});
}

}  // namespace

TEST_CASE("The checks pass a sound site and catch each disguised fault") {
    const Scratch scratch;
    const std::string preset = GENERATE("mare", "ct18b1");
    const auto site_with = [&](std::vector<std::string> settings, const std::string& name) {
        if (preset == "mare") settings.emplace_back("levels.quality=0.75");  // for speed
        return make_site({.preset = preset, .settings = std::move(settings), .seed = "77"}, scratch / name);
    };
    const Config nominal = load_config({.preset = preset, .seed = "77"});
    const fs::path sound = site_with({}, "sound");
    const std::set<std::string> skipped =
        preset == "mare" ? std::set<std::string>{"D01", "L03"}
                         : std::set<std::string>{"D01", "L03", "L04", "L07", "L08", "L09"};
    for (const Check& check : check_site(Site(sound)).checks)
        CHECK(check.id + " " + check.status() == check.id + (skipped.contains(check.id) ? " skip" : " pass"));

    const auto caught = [&](const std::string& key, double value, const std::set<std::string>& by,
                            const std::vector<std::string>& files = {"site.yaml"}) {
        const fs::path faulty = site_with({fmt::format("{}={}", key, value)}, "faulty");
        disguise(faulty, sound, files);
        const std::set<std::string> failed = failures(faulty);
        CAPTURE(preset, key, value, failed);
        CHECK(std::ranges::includes(failed, by));
    };
    caught("craters.equilibrium", 1.2 * nominal.craters.equilibrium, {"A11", "A15b", "A15c"});
    caught("rocks.cover", 1.2 * nominal.rocks.cover, {"A12", "A15b", "A15c"});
    caught("relief.hurst", nominal.relief.hurst + 0.05, {"A14", "A14a", "A15b"});
    caught("relief.hurst", nominal.relief.hurst - 0.05, {"A14", "A14a", "A15b"});
    caught("relief.rms_at_1m_m", 1.1 * nominal.relief.rms_at_1m_m, {"A14", "A14b"});
    caught("craters.equilibrium", 0, {"A11b", "A15b"}, {"site.yaml", "craters.csv"});
    caught("rocks.cover", 0, {"A12b", "A15b"}, {"site.yaml", "rocks.csv"});
    if (preset == "mare") caught("relief.longest_wavelength_m", 1000, {"A14c"});
}

TEST_CASE("A12b does not miss a rock that lies under a boulder's fillet, as one of this seed's does") {
    const Scratch scratch;
    CHECK(failures(make_site({.seed = "13"}, scratch / "site")).empty());
}

TEST_CASE("The counts alone catch a generator that makes 20 % too many") {
    const Config nominal =
        load_config({.preset = GENERATE("mare", "ct18b1"), .seed = std::to_string(GENERATE(range(1, 6)))});
    Config faulty = nominal;
    faulty.craters.equilibrium *= 1.2;
    faulty.rocks.cover *= 1.2;
    for (const FeatureKind kind : {FeatureKind::craters, FeatureKind::rocks}) {
        CHECK(check_counts(kind, nominal, Terrain(nominal), {}, {}).check.status() == "pass");
        CHECK(check_counts(kind, nominal, Terrain(faulty), {}, {}).check.status() == "fail");
    }
    CHECK(check_rock_law(nominal.rocks, Terrain(faulty).rocks()).failed());
}

TEST_CASE("The counts catch features that were removed for no reason in the configuration") {
    const Scratch scratch;
    const Site site(
        make_site(small_site({"features.pads_m=[[0, 0]]", "features.pad_radius_m=30"}), scratch / "site"));
    const Terrain terrain = site.terrain();
    Config without_pad = site.config();
    without_pad.features.pads_m.clear();
    for (const FeatureKind kind : {FeatureKind::craters, FeatureKind::rocks}) {
        const std::vector<CatalogueRow> rows = read_catalogue(site.file(catalogue_name(kind)), kind);
        const auto status = [&](const Config& nominal) {
            return check_counts(kind, nominal, terrain, site.manifest().levels, rows).check.status();
        };
        CHECK(status(site.config()) == "pass");
        CHECK(status(without_pad) == "fail");
    }
}

TEST_CASE("L02 measures the slope that was asked for, and catches a fit that is a quarter off") {
    const Config asked =
        load_config({.preset = GENERATE("mare", "ct18b1"), .settings = {"slope.median_deg=5"}});
    const auto passes_if_fitted_to = [&](double median_deg) {
        Config fitted = asked;
        fitted.slope.median_deg = median_deg;
        fit_slope(fitted);
        return measure_median_slope(asked, fitted).passed();
    };
    CHECK(passes_if_fitted_to(5));
    CHECK(!passes_if_fitted_to(3.75));
    CHECK(!passes_if_fitted_to(6.25));
}

TEST_CASE("A15 fails on a tile whose steps are too tall") {
    Atlas atlas{{Level{1, {0, 0, 64, 64}, 0, {Tile{{0, 0}, 0, 1}}}}, {}};
    CHECK(check_quantisation(atlas).status() == "pass");
    atlas.levels[0].tiles[0].shift = 2;
    CHECK(check_quantisation(atlas).status() == "fail");
}

}  // namespace moonsite::testing

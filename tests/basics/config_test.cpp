#include "moonsite/config/describe.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

std::string refusal_of_file(std::string_view yaml) {
    const Scratch scratch;
    return refusal([&] { load_config({.file = scratch.write("my.yaml", yaml)}); });
}

}  // namespace

TEST_CASE("Settings apply in the order preset, file, set, flags") {
    const Scratch scratch;
    const fs::path file =
        scratch.write("a.yaml", "preset: ct18b1\nseed: 2\nrocks: {cover: 0.03, decay_per_m: 2}\n");
    const Config config = load_config(
        {.file = file, .settings = {"rocks.cover=0.04", "seed=3"}, .seed = "4", .site = "20.5S, 30W"});
    CHECK(config.relief.hurst == 0.76);
    CHECK(config.rocks.decay_per_m == 2);
    CHECK(config.rocks.cover == 0.04);
    CHECK(config.seed == 4);
    CHECK(config.site.latitude_deg == -20.5);
    CHECK(config.site.longitude_deg == -30);
    CHECK(load_config({.preset = "mare", .file = file}).relief.hurst == 0.9);
    CHECK(!load_config({.file = file}).site.chosen);
}

TEST_CASE("A mistake in a file is named with its line") {
    CHECK(mentions(refusal_of_file("seed: 1\ncraters:\n  rim_ration: 0.1\n"),
                   "my.yaml:3: unknown key 'craters.rim_ration'; the nearest is 'craters.rim_ratio'"));
    CHECK(mentions(refusal_of_file("crater:\n  rim_ratio: 0.1\n"), "the nearest is 'craters'"));
    CHECK(mentions(refusal_of_file("hurst: 0.8\n"), "the nearest is 'relief.hurst'"));
    CHECK(mentions(refusal_of_file("\nrelief: {hurst: 1.5}\n"),
                   "my.yaml:2: relief.hurst must be from 0.3 to 0.98, not '1.5'"));
    CHECK(mentions(refusal_of_file("rocks.cover: 0,02\n"), "decimal point"));
    CHECK(mentions(refusal_of_file("rocks.cover: .nan\n"), "must be a number"));
    CHECK(mentions(refusal_of_file("seed: -1\n"), "whole number"));
    CHECK(mentions(refusal_of_file("seed:\n"), "has no value"));
    CHECK(mentions(refusal_of_file("seed: 1\nSeed: 2\n"), "my.yaml:2: 'seed' is set twice"));
    CHECK(mentions(refusal_of_file("seed: 1\n---\nseed: 2\n"), "second YAML document"));
    CHECK(mentions(refusal_of_file("seed: [1\n"), "not valid YAML"));
    CHECK(mentions(refusal_of_file("preset: maria\n"), "one of"));
    CHECK(mentions(refusal_of_file("dems: [{file: a.tif, bnad: 2}]\n"), "the nearest is 'band'"));
    CHECK(mentions(refusal_of_file("finest_texel_m: 0.02\n"), "power of two"));
    CHECK(mentions(refusal_of_file("rocks: {min_diameter_m: 9}\n"), "is above rocks.max_diameter_m"));
}

TEST_CASE("Huge, deep and self-referring files are refused at once") {
    CHECK(mentions(refusal_of_file(std::string(1'100'000, '#')), "1 MB"));
    CHECK(!refusal_of_file("seed: " + std::string(100'000, '[')).empty());
    CHECK(mentions(refusal_of_file("rover: &a {waypoints_m: &b [*b, *b]}\n"), "rover.waypoints_m"));
}

TEST_CASE("A stray comma is refused, where yaml-cpp alone would never return") {
    const Scratch scratch;
    for (const std::string text : {",", "{seed: 3},\n", "seed: 3\n---\n,"}) {
        scratch.write("c.yaml", text);
        CHECK(mentions(refusal([&] { load_config({.file = scratch / "c.yaml"}); }), "stray comma"));
    }
    CHECK(mentions(refusal([] { load_config({.settings = {"seed=,"}}); }), "stray comma"));
}

TEST_CASE("A file from Notepad reads as a clean one") {
    const Scratch scratch;
    const Config clean = load_config({.file = scratch.write("a.yaml", "seed: 7\nrocks:\n  shape: cap\n")});
    const Config saved = load_config(
        {.file = scratch.write("b.yaml", "\xEF\xBB\xBF# Title\r\n\r\nSeed: 7 \r\nROCKS:\r\n  shape: Cap")});
    CHECK(config_yaml(saved) == config_yaml(clean));
    CHECK(load_config({.file = scratch.write("c.yaml", "# Title\rseed: 7\r")}).seed == 7);
}

TEST_CASE("A file that is not UTF-8 is refused where that matters, and ~ is the home folder") {
    CHECK(mentions(refusal_of_file("seed: 1\nviews: [{title: Crat\xE8re}]\n"),
                   "my.yaml:2: title is not UTF-8"));
    CHECK(refusal_of_file("# Crat\xE8re\nviews: [{title: Cratère}]\n").empty());

    const Scratch scratch;
    scratch.write("home/x.csv", "x_m,y_m,diameter_m\n1,2,3\n");
    scratch.write("work/c.yaml", "features: {rocks: ~/x.csv}\n");
    CHECK(mentions(
        run(scratch, fmt::format("HOME=$PWD/home gen-terrain --config work/c.yaml {}", small_site_options))
            .out,
        "x.csv: 1 rock read"));
}

TEST_CASE("A setting without effect is refused, and the advice gives it one") {
    const auto [preset, settings, advice] =
        GENERATE(table<std::string, std::vector<std::string>, std::string>(
            {{"south_pole", {"rocks.cover=0.04"}, "rocks.law=golombek_rapp"},
             {"mare", {"rocks.exponent=2"}, "rocks.law=power"},
             {"mare", {"craters.equilibrium=0.2", "craters.law=trask"}, "craters.law=power"},
             {"ct18b1", {"levels.quality=2"}, "levels.rectangles=[]"},
             {"mare", {"rover.path=auto", "rover.waypoints_m=[[0,0],[9,9]]"}, "rover.path=waypoints"},
             {"mare", {"slope.median_deg=4", "relief.rms_at_1m_m=0.1"}, "slope.median_deg=0"}}));
    ConfigSources sources{.preset = preset, .settings = settings};
    const std::string message = refusal([&] { load_config(sources); });
    CHECK(mentions(message, "has no effect"));
    CHECK(mentions(message, "set " + advice));
    sources.settings.push_back(advice);
    CHECK(refusal([&] { load_config(sources); }).empty());
}

TEST_CASE("Settings that contradict each other are refused, but a later option may replace a file's") {
    for (const char* idle : {"features.replace=true", "features.pad_radius_m=3", "slope.baseline_m=9"})
        CHECK(mentions(refusal([&] { load_config({.settings = {idle}}); }), "has no effect"));
    CHECK(mentions(refusal_of_file("rover: {waypoints_m: [1, 1], dem_waypoints: [2, 2]}\ndems: a.tif\n"),
                   "rover.waypoints_m has no effect"));
    CHECK(mentions(refusal_of_file("rover: {dem_waypoints: [2, 2]}\n"), "need a DEM"));
    CHECK(mentions(refusal([] {
                       load_config(
                           {.settings = {"site.dem_position=[1,2]"}, .site = "3,4", .dems = {"a.tif"}});
                   }),
                   "has no effect while site.dem_position"));
    CHECK(mentions(refusal([] { load_config({.settings = {"dems=a.tif"}, .dems = {"b.tif"}}); }), "one way"));

    const Scratch scratch;
    const fs::path file =
        scratch.write("c.yaml", "site: {dem_position: [1, 2]}\nrocks: {cover: 0.04}\ndems: a.tif\n");
    CHECK(load_config({.file = file, .settings = {"rocks.law=power"}, .site = "3,4"})
              .site.dem_position.empty());
    for (const char* option : {"--seed", "--site", "--preset"})
        CHECK(mentions(run(scratch, fmt::format("gen-terrain {} ''", option)).err, "the value is empty"));
}

TEST_CASE("A written configuration loads back the same") {
    const Scratch scratch;
    const Config config = load_config({.preset = GENERATE("mare", "ct18b1"),
                                       .settings = {"relief.hurst=0.812345678901"},
                                       .seed = "18446744073709551615",
                                       .dems = {"/data/a \"b\", é: #c.tif,band=2"}});
    const Config back = load_config({.file = scratch.write("site.yaml", config_yaml(config))});
    CHECK(config_yaml(back) == config_yaml(config));
    CHECK(back.relief.hurst == 0.812345678901);
    CHECK(back.dems.at(0).file == scratch / "a \"b\", é: #c.tif");
    CHECK(back.dems.at(0).band == 2);
}

TEST_CASE("The configuration page is up to date") {
    CHECK(read_text(source_folder() / "docs/configuration.md") == parameter_reference());
}

}  // namespace moonsite::testing

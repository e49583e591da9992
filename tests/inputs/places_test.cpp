#include "moonsite/config/places.h"

#include "moonsite/config/describe.h"
#include "moonsite/geo/coordinates.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("The usual spellings of a place agree") {
    for (const char* text :
         {"-8.97,15.5", "8.97°S 15.5°E", "−8.97, +15.5", "8.97 S, 15.5 E", "S8.97 E15.5", "8°58′12″S 15°30′E",
          "8° 58' 12\" S, 15° 30' 0\" E", "8 58 12 S 15 30 E", "-8:58:12,15:30", "15.5E 8.97S", "-8,97; 15,5",
          "-8,97, 15,5", "(-8.97 15.5)", "8.97 south, 15.5 east"}) {
        INFO(text);
        const Place place = find_place(text);
        CHECK(place.latitude_deg == Approx(-8.97).epsilon(1e-12));
        CHECK(place.longitude_deg == Approx(15.5).epsilon(1e-12));
    }
    CHECK(find_place("-0°30', 0°30'W") == Place{-0.5, -0.5});
    for (const char* text : {"8.97", "10,5,20", "-8.97S,15.5", "8N,15N", "8°61'S,15E", "8 58 15 30",
                             "1,2,3,4,5", "91,0", "0,400"}) {
        INFO(text);
        CHECK(mentions(refusal([&] { find_place(text); }), "is not a place"));
    }
    CHECK(load_config({.settings = {"site.latitude_deg=8.97°S"}}).site.latitude_deg == -8.97);
}

TEST_CASE("A name is found in any case and punctuation, and a near miss is suggested") {
    for (const char* name :
         {"Apollo 17", "APOLLO-17", "apollo17", "the Apollo 17 landing site", "Taurus–Littrow"})
        CHECK(find_place(name) == Place{20.1911, 30.7723});
    CHECK(find_place("Chang’e-4") == find_place("change4"));
    CHECK(find_place("von karman crater") == find_place("VON KÁRMÁN"));
    CHECK(find_place("Haworth") != find_place("Haworth crater"));
    CHECK(mentions(refusal([] { find_place("Shackelton"); }), "the nearest is 'Shackleton'"));
    CHECK(mentions(refusal([] { find_place("imbrium"); }), "'Mare Imbrium'"));
    CHECK(mentions(refusal([] { find_place("Apollo 13"); }), "no place is called"));

    // No name hides another.
    for (const NamedPlace& known : named_places()) {
        for (const std::string& name : known.names) CHECK(find_place(name) == known.place);
    }
    CHECK(std::ranges::count(named_places(), "landing", &NamedPlace::kind) == 28);

    const Scratch scratch;
    CHECK(load_config({.file = scratch.write("c.yaml", "site: Tycho\n")}).site.latitude_deg == -43.3);
    CHECK(load_config({.settings = {"site=Tycho"}}).site.longitude_deg == -11.22);
    CHECK(mentions(run(scratch, "gen-terrain --places").out, "Slater Plain"));
    CHECK(contents_of(scratch.path()).size() == 1);
}

TEST_CASE("With no preset the place chooses the soil, and leaves what was asked") {
    // None of these is near a named place, so the map decides.
    for (const char* mare : {"35,-25", "-22,-20", "15,57", "25,300", "26,146"})
        CHECK(load_config({.site = mare}).preset == "mare");
    for (const char* highland : {"-30,10", "0,180", "0,-180", "70,0", "-55,-170", "-66,0"})
        CHECK(load_config({.site = highland}).preset == "highland");
    CHECK(load_config({.site = "Apollo 17"}).preset == "mare");
    CHECK(load_config({.site = "85,10"}).preset == "south_pole");

    CHECK(setting_values(load_config({.site = "Shackleton"})) ==
          setting_values(load_config({.preset = "south_pole", .site = "Shackleton"})));
    CHECK(load_config({.preset = "mare", .site = "Shackleton"}).preset == "mare");
    CHECK(load_config({}).preset_source == PresetSource::open);

    const Config rocky =
        load_config({.settings = {"rocks.cover=0.04", "albedo.halo=0.7"}, .site = "Shackleton"});
    CHECK(rocky.rocks.law == RockLaw::golombek_rapp);
    CHECK(rocky.albedo.halo == 0.7);
    CHECK(rocky.light.hapke_set == "lroc_highland");
}

TEST_CASE("A DEM's position chooses the soil, the summary says so, and a remake keeps it") {
    const Scratch scratch;
    const auto slope = [](const dvec3& direction) { return 0.3 * moon_radius_m * direction.y; };
    save_raster(*draw_raster("+proj=stere +lat_0=-90", {-85, 0}, {40, 40}, {5, -5}, slope),
                scratch / "a.tif");
    const std::string generate = fmt::format("gen-terrain {} --dem a.tif ", small_site_options);
    const Outcome made = run(scratch, generate);
    INFO(made.out << made.err);
    CHECK(mentions(made.out, "Site     south_pole, seed 1, at -85.00000, "));
    CHECK(mentions(made.out, "polar highland, chosen by the place"));
    CHECK(load_config({.file = scratch / "output/site/site.yaml", .site = "Apollo 11"}).preset ==
          "south_pole");

    const Outcome plain = run(scratch, generate + "--preset mare");
    CHECK(mentions(plain.out, "Site     mare"));
    CHECK(!mentions(plain.out, "chosen by"));
}

}  // namespace moonsite::testing

// What is added to a DEM, and what is not.
#include <complex>

#include "hills.h"
#include "moonsite/dem/dequantise.h"
#include "moonsite/verify/statistics/dem_fidelity.h"

namespace moonsite::testing {
namespace {

ConfigSources detailed_site(const std::vector<std::string>& dems, std::vector<std::string> settings = {}) {
    ConfigSources sources = bare_site(dems, apollo_17);
    settings.insert(settings.begin(), {"finest_texel_m=0.5", "rocks.cover=0"});
    sources.settings = small_site(settings).settings;
    return sources;
}

Raster<double> ground_of(const fs::path& site, double texel_m, double radius_m) {
    const Grid grid{texel_m};
    return Site(site)
        .terrain()
        .sample(grid, grid.covering(Bounds::around({0, 0}, radius_m)), {.ground = true})
        .ground;
}

double largest_difference(const Raster<double>& a, const Raster<double>& b) {
    double largest = 0;
    for_each_texel(a.window(),
                   [&](int x, int y) { largest = std::max(largest, std::abs(a.at(x, y) - b.at(x, y))); });
    return largest;
}

double gentle_ramp(dvec2 p) {
    return -200 + 0.017 * p.x - 0.006 * p.y + 2 * std::sin(p.x / 110) * std::cos(p.y / 140);
}

}  // namespace

TEST_CASE("Nothing is added that a DEM would have shown, and D01 catches it if it is") {
    const Scratch scratch;
    const fs::path file = save_raster(*local_raster(gentle_ramp), scratch / "dem.tif");
    const Site site(make_site(detailed_site({file}), scratch / "site"));
    const Terrain terrain = site.terrain();
    CHECK(terrain.dems().at(0).facts().resolution_m == Approx(80).epsilon(0.01));
    CHECK(check_dems(terrain, site.atlas()).status() == "pass");
    int small = 0;
    terrain.craters().for_each(Bounds::around({0, 0}, 350), 4, [&](const Crater& crater) {
        REQUIRE(crater.diameter_m < 80.1);
        small += crater.diameter_m < 16 ? 1 : 0;
    });
    CHECK(small > 1500);

    const Site old(make_site(detailed_site({file}, {"craters.on_dems=narrow", "relief.on_dems=whole"}),
                             scratch / "old"));
    CHECK(check_dems(old.terrain(), old.atlas()).status() == "fail");
}

TEST_CASE("Added relief is as rough as the DEM that it continues") {
    const Scratch scratch;
    const auto added_m = [&](double ripple_m, const std::string& rule) {
        const auto surface = [&](dvec2 p) {
            return gentle_ramp(p) + ripple_m * std::sin(p.x / 13) * std::sin(p.y / 17);
        };
        const std::string dem =
            save_raster(*local_raster(surface), scratch / "dem.tif").string() + ",detail_below_m=30";
        const Raster<double> h =
            ground_of(make_site(detailed_site({dem}, {"craters.equilibrium=0", "relief.on_dems=" + rule}),
                                scratch / "site"),
                      4, 300);
        double squares = 0;
        for_each_texel(h.window(),
                       [&](int x, int y) { squares += square(h.at(x, y) - surface(Grid{4}.centre(x, y))); });
        return std::sqrt(squares) / h.window().width;
    };
    CHECK(added_m(0.4, "matched") / added_m(0.15, "matched") > 1.8);
    CHECK(added_m(0.4, "whole") / added_m(0.15, "whole") < 1.1);
}

TEST_CASE("Rounded heights give the smooth ground that they came from") {
    const auto [options, step_m] = GENERATE(table<std::string, double>(
        {{"-ot Int16", 1}, {"-ot Float32", 1}, {"-ot Int16 -scale 0 1 0 2 -a_scale 0.5", 0.5}}));
    CAPTURE(options);
    const Scratch scratch;
    const double step = step_m;
    const auto raster = local_raster([&](dvec2 p) { return std::round(gentle_ramp(p) / step) * step; });
    const fs::path site = make_site(
        bare_site({save_raster(*raster, scratch / "dem.tif", options)}, apollo_17), scratch / "site");
    CHECK(Site(site).terrain().dems().at(0).facts().resolution_m == Approx(80).epsilon(0.01));

    // Terraces are a sawtooth in height, whose first harmonic is the step over pi.
    const Raster<double> h = ground_of(site, 2, 380);
    std::complex<double> sawtooth = 0;
    for_each_texel(h.window(), [&](int x, int y) {
        const double truth = gentle_ramp(Grid{2}.centre(x, y));
        sawtooth += 2 * (h.at(x, y) - truth) * std::polar(1.0, 2 * pi * truth / step);
    });
    CHECK(std::abs(sawtooth) / square(h.window().width) < 0.06 * step);
}

TEST_CASE("Smoothing moves no height by over half a step, and leaves rough ground alone") {
    Random random(Key(1, Layer::survey));
    Raster<float> heights({0, 0, 500, 60});
    Raster<float> rounded(heights.window());
    for_each_texel(heights.window(), [&](int x, int y) {
        heights.at(x, y) = rounded.at(x, y) =
            static_cast<float>(std::round(0.03 * x + (x > 400 ? random.uniform(-9, 9) : 0)));
    });
    heights.at(100, 30) = std::nanf("");
    dequantise(heights, 1);
    CHECK(std::isnan(std::exchange(heights.at(100, 30), rounded.at(100, 30))));
    int too_far = 0;
    int roughened = 0;
    for_each_texel(heights.window(), [&](int x, int y) {
        const float moved = std::abs(heights.at(x, y) - rounded.at(x, y));
        too_far += moved <= 0.5F ? 0 : 1;
        roughened += x > 420 && x < 490 && y > 8 && y < 52 && moved > 0.1F ? 1 : 0;
    });
    CHECK(too_far == 0);
    CHECK(roughened < 30);
}

TEST_CASE("Sixty-four tiles give the ground of the one file, and overlapping DEMs join") {
    const Scratch scratch;
    const auto raster = local_raster(hills);
    const fs::path whole =
        make_site(detailed_site({save_raster(*raster, scratch / "dem.tif")}), scratch / "whole");
    const auto cut = [&](int side) {
        std::vector<std::string> files;
        for (const Window& tile : Window{0, 0, 160, 160}.split(20)) {
            const Window part = Window{tile.x, tile.y, side, side}.clipped({0, 0, 160, 160});
            files.insert(
                files.begin(),
                save_raster(*raster, scratch / fmt::format("{}-{}.tif", part.x, part.y),
                            fmt::format("-srcwin {} {} {} {}", part.x, part.y, part.width, part.height)));
        }
        return files;
    };
    const fs::path tiled = make_site(detailed_site(cut(20)), scratch / "tiled");
    CHECK(Site(tiled).terrain().dems().size() == 1);
    CHECK(largest_difference(ground_of(whole, 2, 600), ground_of(tiled, 2, 600)) < 1e-3);
    CHECK(contents_of(tiled) == contents_of(make_site({.file = tiled / "site.yaml"}, scratch / "again")));

    const fs::path overlapping = make_site(bare_site(cut(44), apollo_17), scratch / "overlapping");
    CHECK(Site(overlapping).terrain().dems().size() > 16);
    CHECK(error_from_hills(overlapping) < 0.5);
}

TEST_CASE("A listed crater that the DEM has is catalogued and not dug again") {
    const Scratch scratch;
    const auto surface = [](dvec2 p) {
        return gentle_ramp(p) - 8 * smooth_step(1 - glm::distance(p, {-150, 0}) / 50);
    };
    const fs::path list = scratch.write("list.csv", "x_m,y_m,diameter_m\n-150,0,100\n150,0,100\n");
    const auto dug_m = [&](const std::string& rule) {
        ConfigSources sources =
            bare_site({save_raster(*local_raster(surface), scratch / "dem.tif")}, apollo_17);
        sources.settings.insert(sources.settings.end(),
                                {"features.craters=" + list.string(), "craters.listed_on_dems=" + rule});
        const fs::path site = make_site(sources, scratch / "site");
        CHECK(read_table(site / "craters.csv").size() == 2);
        const Raster<double> h = ground_of(site, 1, 160);
        return std::pair(surface({-149.5, 0.5}) - h.at(-150, 0) > 0.1,
                         surface({150.5, 0.5}) - h.at(150, 0) > 0.1);
    };
    CHECK(dug_m("auto") == std::pair(false, true));
    CHECK(dug_m("dig") == std::pair(true, true));
    CHECK(dug_m("label") == std::pair(false, false));
}

TEST_CASE("LOLA's 5 m grids keep their heights and slopes, rounded or not") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const fs::path file =
        data / "dem" / GENERATE("lola_5m_slope_2km.tif", "NPC_final_adj_5mpp_surf_piece_2km_2_1.tif");
    const Scratch scratch;
    const Raster<double> dem = pixels_of(*open_raster(file));
    const auto exported = [&](const fs::path& source) {
        make_site({.settings = small_site().settings, .dems = {source}}, scratch / "site");
        REQUIRE(run(scratch, fmt::format("export-terrain site --like '{}' --out back.tif", file.string()))
                    .status == 0);
        return pixels_of(*open_raster(scratch / "back.tif"));
    };
    const auto steep_percent = [](const Raster<double>& h) {
        double count = 0;
        for_each_texel(h.window().grown(-1), [&](int x, int y) {
            count += std::hypot(h.at(x + 1, y) - h.at(x - 1, y), h.at(x, y + 1) - h.at(x, y - 1)) / 10 >
                             std::tan(radians(15.0))
                         ? 1
                         : 0;
        });
        return 100 * count / square(h.window().width - 2);
    };
    const Raster<double> ours = exported(file);
    const Raster<double> rounded =
        exported(save_raster(*open_raster(file), scratch / "rounded.tif", "-ot Int16"));
    double squares = 0;
    std::complex<double> sawtooth = 0;
    for_each_texel(dem.window(), [&](int x, int y) {
        squares += square(ours.at(x, y) - dem.at(x, y));
        sawtooth += 2 * (rounded.at(x, y) - dem.at(x, y)) * std::polar(1.0, 2 * pi * dem.at(x, y));
    });
    const double rms_m = std::sqrt(squares) / dem.window().width;
    const double terrace_m = std::abs(sawtooth) / square(dem.window().width);
    fmt::print(
        "{}: {:.2f} m RMS, {:.2f} m at most; over 15 degrees {:.1f} % to {:.1f} %; terraces {:.3f} m\n",
        file.filename().string(), rms_m, largest_difference(ours, dem), steep_percent(dem),
        steep_percent(ours), terrace_m);
    CHECK(rms_m < 0.8);
    CHECK(largest_difference(ours, dem) < 6);
    CHECK(std::abs(steep_percent(ours) - steep_percent(dem)) < 2);
    CHECK(terrace_m < 0.1);
}

}  // namespace moonsite::testing

#include "moonsite/verify/statistics/landscape.h"

#include <fmt/format.h>

#include "moonsite/config/load.h"
#include "moonsite/config/parameters.h"
#include "moonsite/core/text.h"
#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/terrain/survey.h"
#include "moonsite/verify/statistics/median_slope.h"
#include "moonsite/verify/statistics/statistics.h"
#include "moonsite/verify/statistics/texture.h"
#include "moonsite/verify/statistics/undisturbed.h"

namespace moonsite {
namespace {

struct SlopeTarget {
    double baseline_m;
    Range median_deg;
};

struct DifferenceTarget {
    double distance_m;
    double rms_m;
};

struct Targets {
    Range tail;
    std::vector<SlopeTarget> slopes{};
    std::vector<DifferenceTarget> differences{};
    std::vector<double> counted_diameters_m{};
};

/// Tails are those of eight LROC photographs near Chang'E-4, and height differences are from LOLA's global
/// grid. The tail of ct18b1 is known to lie between a Gaussian surface's and the photographs'.
Targets targets_of(const std::string& preset) {
    constexpr Range photographs{6.7, 10.7};
    constexpr double gaussian_tail = 3.9;
    if (preset == "ct18b1") return {.tail = {gaussian_tail, photographs.low}, .slopes = {{1, {3.6, 4}}}};
    Targets targets{.tail = photographs, .counted_diameters_m = {5, 20, 100}};
    if (preset == "mare") targets.slopes = {{1, {2.5, 4}}, {750, {0, 1}}};
    if (preset == "highland") targets.differences = {{7600, 621}, {30400, 1393}};
    if (preset == "south_pole") targets.differences = {{7600, 740}, {30400, 1828}};
    return targets;
}

Measurement in_range(std::string what, double measured, Range range) {
    return {std::move(what), "function", measured, (range.low + range.high) / 2, range.low, range.high};
}

void add_texture(Check& check, const Terrain& terrain, Range tail) {
    const std::vector<Texture> windows = measure_texture(terrain);
    const auto add = [&](std::string_view what, auto field, int band, Range range) {
        std::vector<double> values(windows.size());
        std::ranges::transform(windows, values.begin(),
                               [&](const Texture& t) { return (t.*field).at(band); });
        // These windows are few and small, so their median is allowed its own scatter.
        const double scatter = 2 * median_error(values);
        check.measurements.push_back(in_range(fmt::format("{} of band {}", what, band + 1), median(values),
                                              {range.low - scatter, range.high + scatter}));
    };
    for (int band = 0; band < texture_bands; ++band) {
        add("tail", &Texture::tail, band, tail);
        if (band != 1 && tail.low > 6) add("relative RMS", &Texture::relative_rms, band, {0.77, 1.16});
    }
}

void add_differences(Check& check, const Terrain& terrain, const Targets& targets) {
    const Grid grid = Grid::of_octave(11);
    const Window window = grid.covering(Bounds::around({0, 0}, max_reach_m));
    const Raster<double> h = terrain.sample(grid, window, {.ground = true}).ground;
    for (const auto& [distance_m, expected_m] : targets.differences) {
        const double lag = distance_m / grid.texel_m;
        const Window inner = window.grown(-ceil_int(lag / 2) - 1);
        double sum = 0;
        for_each_texel(inner, [&](int x, int y) {
            const dvec2 half = (x + y) % 2 == 0 ? dvec2(lag / 2, 0) : dvec2(0, lag / 2);
            const auto at = [&](dvec2 index) {
                return bilinear(index, [&](int i, int j) { return h.at(i, j); });
            };
            sum += square(at(dvec2(x, y) + half) - at(dvec2(x, y) - half));
        });
        check.measurements.push_back(
            Measurement::within("RMS metres over " + format_length(distance_m), "function",
                                std::sqrt(sum / inner.width / inner.height), expected_m, 0.2 * expected_m));
    }
}

/// As a person counts them: those still deeper than 0.04 of their present rim's diameter, by that diameter.
double counted_density(const Craters& craters, double diameter_m) {
    const Bounds area = Bounds::around({0, 0}, 60 * diameter_m);
    double count = 0;
    craters.for_each(area, diameter_m / 2.4, [&](const Crater& crater) {
        const WornProfile& profile = craters.profiles(crater.diameter_m).worn(crater.wear);
        const double rim_m = crater.diameter_m * profile.crest_radius();
        count += rim_m >= diameter_m && crater.depth_m * profile.depth() > 0.04 * rim_m ? 1 : 0;
    });
    return count / area.area() * square(diameter_m);
}

}  // namespace

std::vector<Check> check_landscape(const Config& nominal, const Terrain& generator) {
    const std::string because = "this ground is not a preset's own";
    Check texture{"L01", "Texture from above", {}, because};
    Check slope{"L02", "Slope of relief and craters together", {}, because};
    Check differences{"L03", "Height differences over kilometres", {}, because};
    Check counts{"L04", "Craters as they would be counted", {}, because};
    if (nominal.slope.median_deg > 0)
        slope.measurements.push_back(measure_median_slope(nominal, generator.config()));

    const Config preset = load_config({.preset = nominal.preset});
    if (nominal.relief == preset.relief && nominal.craters == preset.craters && nominal.dems.empty() &&
        nominal.features.craters.empty() && nominal.finest_texel_m <= 0.25 &&
        expected_per_m2(nominal, FeatureKind::rocks, 0.75) <=
            expected_per_m2(preset, FeatureKind::rocks, 0.75)) {
        const Targets targets = targets_of(nominal.preset);
        add_texture(texture, generator, targets.tail);
        for (const auto& [baseline_m, range] : targets.slopes) {
            const SlopeSurvey survey(generator.config(), baseline_m, baseline_m < 100 ? 48 : 8);
            slope.measurements.push_back(
                in_range("median degrees over " + format_length(baseline_m), survey.median_deg(), range));
        }
        differences.skipped_because = counts.skipped_because = slope.skipped_because =
            "this preset has no such target";
        if (!targets.differences.empty())
            add_differences(differences, Terrain(undisturbed(generator.config())), targets);
        for (const double d : targets.counted_diameters_m) {
            counts.measurements.push_back(in_range("N D^2 at " + format_length(d),
                                                   counted_density(generator.craters(), d), {0.03, 0.09}));
        }
    }
    return {texture, slope, differences, counts};
}

}  // namespace moonsite

#include "moonsite/verify/statistics/dem_fidelity.h"

namespace moonsite {
namespace {

// In units of the DEM's true resolution. On LOLA's 5 m grids, which resolve 40 to 80 m, these are from 0.8 m
// and 6 m.
constexpr double most_mean = 0.005;
constexpr double most_rms = 0.02;
constexpr double most_departure = 0.15;

struct Departure {
    double count = 0;
    double sum = 0;
    double squares = 0;
    double largest = 0;

    void add(double difference) {
        ++count;
        sum += difference;
        squares += square(difference);
        largest = std::max(largest, std::abs(difference));
    }
};

/// Adds the measurements of one DEM, in the octave that holds its pixels.
void compare(const Terrain& terrain, const Atlas& atlas, std::size_t index, Check& check) {
    constexpr int reach = 400;
    const StoredDem& dem = terrain.dems()[index];
    const DemFacts& facts = dem.facts();
    const int octave = std::clamp(std::ilogb(facts.pixel_m), dem.finest_octave(), dem.top_octave());
    const Grid grid = Grid::of_octave(octave);
    const Bounds near = Bounds::around(dem.nearest_to_site(), reach * grid.texel_m);
    const Window window = dem.stored_window(octave).clipped(grid.covering(near));
    if (window.empty() || terrain.finest_stored_octave(grid.bounds(window)) > octave) return;
    const Sample sample =
        terrain.sample(grid, window, {.ground = true, .rock_height = true, .provenance = true});
    const auto level = std::ranges::find(atlas.levels, grid.texel_m, &Level::texel_m);
    const auto is_delivered = [&](int x, int y) {
        return level != atlas.levels.end() && level->has_texel(x, y) &&
               Edge(*level, {x, y}).distance_m(x, y) >= level->blend_m;
    };

    // Round each finer DEM the ground is bent to meet it, for about ten texels of its top octave.
    const auto is_bent = [&](dvec2 point) {
        return std::ranges::any_of(std::span(terrain.dems()).subspan(index + 1), [&](const StoredDem& finer) {
            return finer.facts().footprint.grown(std::ldexp(10, finer.top_octave())).contains(point);
        });
    };

    Departure in_function;
    Departure in_atlas;
    for_each_texel(window, [&](int x, int y) {
        if (sample.provenance.at(x, y) != index + 1 || is_bent(grid.centre(x, y))) return;
        const double real_m = facts.datum_m + dem.height(octave, x, y);
        in_function.add((sample.ground.at(x, y) - real_m) / facts.resolution_m);
        if (!is_delivered(x, y) || sample.rock_height.at(x, y) > 0) return;
        const double delivered_m = atlas.height_m(*level, x, y) + terrain.frame().origin_height_m();
        in_atlas.add((delivered_m - real_m) / facts.resolution_m);
    });
    for (const auto& [basis, found] : {std::pair("function", in_function), std::pair("atlas", in_atlas)}) {
        if (found.count == 0) continue;
        const std::string from = " departure from " + facts.name + ", over its resolution";
        check.measurements.push_back(
            Measurement::within("mean" + from, basis, found.sum / found.count, 0, most_mean));
        check.measurements.push_back(
            {"RMS" + from, basis, std::sqrt(found.squares / found.count), 0, 0, most_rms});
        check.measurements.push_back({"largest" + from, basis, found.largest, 0, 0, most_departure});
    }
}

}  // namespace

Check check_dems(const Terrain& terrain, const Atlas& atlas) {
    Check check{"D01", "The ground follows each DEM", {}, "the site has no DEM"};
    if (!terrain.dems().empty() && !terrain.config().features.craters.empty()) {
        // The user's craters are meant to change the DEM.
        Config without = terrain.config();
        without.features = {};
        return check_dems(Terrain(without), {});
    }
    for (std::size_t i = 0; i < terrain.dems().size(); ++i) compare(terrain, atlas, i, check);
    return check;
}

}  // namespace moonsite

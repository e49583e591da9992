#include "moonsite/verify/statistics/dem_fidelity.h"

namespace moonsite {

Check check_dems(const Terrain& terrain, const Atlas& atlas) {
    Check check{"D01", "The ground follows each DEM", {}, "the site has no DEM"};
    if (!terrain.dems().empty() && !terrain.config().features.craters.empty()) {
        // The user's craters are meant to change the DEM.
        Config without = terrain.config();
        without.features = {};
        return check_dems(Terrain(without), {});
    }
    std::uint8_t number = 0;
    for (const StoredDem& dem : terrain.dems()) {
        ++number;
        const int octave = std::min(dem.resolved_octave() + 1, dem.top_octave());
        const Grid grid = Grid::of_octave(octave);
        const Window window = dem.stored_window(octave).clipped(Window{}.grown(400));
        if (window.empty()) continue;
        const auto level = std::ranges::find(atlas.levels, grid.texel_m, &Level::texel_m);
        const bool delivered = level != atlas.levels.end();
        const Sample sample =
            terrain.sample(grid, window, {.ground = true, .rock_height = true, .provenance = true});

        double count = 0;
        double sum = 0;
        double squares = 0;
        for_each_texel(window, [&](int x, int y) {
            if (sample.provenance.at(x, y) != number || sample.rock_height.at(x, y) > 0) return;
            if (delivered &&
                (!level->has_texel(x, y) || Edge(*level, {x, y}).distance_m(x, y) < level->blend_m))
                return;
            const double ours = delivered ? atlas.height_m(*level, x, y) + terrain.frame().origin_height_m()
                                          : sample.ground.at(x, y);
            const double difference = (ours - dem.facts().datum_m - dem.height(octave, x, y)) / grid.texel_m;
            ++count;
            sum += difference;
            squares += square(difference);
        });
        if (count == 0) continue;
        // Only craters too small for the DEM may differ, and on a 3 degree slope a shift of one texel is
        // 0.05.
        const char* basis = delivered ? "atlas" : "function";
        check.measurements.push_back(Measurement::within(
            "mean difference from " + dem.facts().name + ", in texels", basis, sum / count, 0, 0.01));
        check.measurements.push_back({"RMS difference from " + dem.facts().name + ", in texels", basis,
                                      std::sqrt(squares / count), 0, 0, 0.04});
    }
    return check;
}

}  // namespace moonsite

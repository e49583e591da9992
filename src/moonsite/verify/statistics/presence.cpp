#include "moonsite/verify/statistics/presence.h"

#include <fmt/format.h>

#include "moonsite/verify/statistics/statistics.h"

namespace moonsite {
namespace {

constexpr std::size_t fewest = 20;

/// Calls `visit(row, level, prominence)` for each feature that a core resolves well. Prominence is the height
/// of its centre above the mean of a ring of `ring_radii`.
template <class Visit>
void for_each_resolved(std::span<const Core> cores, std::span<const CatalogueRow> rows, double ring_radii,
                       Visit visit) {
    constexpr int spokes = 8;
    for (const Core& core : cores) {
        const Grid lattice = core.level->grid();
        const Bounds inside = lattice.bounds(core.window().grown(-1));
        const auto height = [&](dvec2 p) {
            return bilinear(lattice.index(p), [&](int x, int y) { return core.features.at(x, y); });
        };
        for (const CatalogueRow& row : rows) {
            const double texels = row.diameter_m / lattice.texel_m;
            const double ring_m = ring_radii * row.diameter_m / 2;
            if (texels < 9 || texels > 96 || !inside.grown(-ring_m).contains(row.position)) continue;
            double ring = 0;
            for (int i = 0; i < spokes; ++i)
                ring += height(row.position + ring_m * dvec2(bearing(360.0 * i / spokes, 0))) / spokes;
            visit(row, *core.level, height(row.position) - ring);
        }
    }
}

/// The atlas holds only where a solid rock lies. Its height is that of its top over the bare soil.
double height_of_solid_m(const Terrain& terrain, const CatalogueRow& rock) {
    const Grid grid{rock.diameter_m / 12};
    const Sample sample =
        terrain.sample(grid, grid.covering(Bounds::around(rock.position, rock.diameter_m)),
                       {.rock_id = true, .grain = false, .fillets = false, .enlarge = true});
    float highest_m = 0;
    for_each_texel(sample.rock_id.window(), [&](int x, int y) {
        if (sample.rock_id.at(x, y) == rock.id) highest_m = std::max(highest_m, sample.rock_height.at(x, y));
    });
    return highest_m;
}

/// The soil that is banked against a boulder can cover a small rock beside it.
bool is_buried(const Terrain& terrain, const Grid& grid, ivec2 texel) {
    const auto height_m = [&](bool fillets) {
        const Channels channels{.rock_height = true, .grain = false, .fillets = fillets, .enlarge = true};
        return terrain.sample(grid, {texel.x, texel.y, 1, 1}, channels).rock_height.at(texel.x, texel.y);
    };
    return height_m(true) < height_m(false) / 4;
}

/// Neighbours disturb single features, so the median is judged; 5 % allows for interpolating between texels.
Measurement median_ratio(std::string_view what, const char* basis, const std::vector<double>& ratios) {
    return Measurement::within(fmt::format("{} over the catalogue's, median of {}", what, ratios.size()),
                               basis, median(ratios), 1,
                               std::min(0.05 + alarm_sigmas * median_error(ratios), 0.6));
}

}  // namespace

Check check_craters_present(std::span<const Core> cores, std::span<const CatalogueRow> craters,
                            const Craters& generator) {
    std::vector<double> ratios;
    for_each_resolved(
        cores, craters, 1, [&](const CatalogueRow& crater, const Level& level, double prominence) {
            const WornProfile& profile =
                generator.profiles(crater.diameter_m)
                    .worn(crater.wear + square(level.texel_m / 2 / crater.diameter_m) / 2);
            ratios.push_back(prominence / (crater.relief_m * (profile.height(0) - profile.height(1))));
        });
    Check check{"A11b", "Catalogued craters are in the heights"};
    if (ratios.size() >= fewest) check.measurements.push_back(median_ratio("depth", "atlas", ratios));
    return check;
}

Check check_rocks_present(std::span<const Core> cores, std::span<const CatalogueRow> rocks,
                          const Atlas& atlas, const Terrain& terrain) {
    constexpr std::size_t most_solids = 100;
    const bool solid = terrain.rocks().are_solid();
    std::vector<double> ratios;
    double unmasked = 0;
    for_each_resolved(
        cores, rocks, 1.8, [&](const CatalogueRow& rock, const Level& level, double prominence) {
            if (!solid || ratios.size() < most_solids)
                ratios.push_back((solid ? height_of_solid_m(terrain, rock) : prominence) / rock.relief_m);
            const ivec2 texel = glm::round(level.grid().index(rock.position));
            if (!atlas.is_rock(level, texel.x, texel.y) &&
                !(solid && is_buried(terrain, level.grid(), texel)))
                ++unmasked;
        });
    Check check{"A12b", "Catalogued rocks are in the heights"};
    if (ratios.size() >= fewest)
        check.measurements = {median_ratio("height", solid ? "function" : "atlas", ratios),
                              {"rocks missing from the mask", "atlas", unmasked, 0, 0, 0}};
    return check;
}

}  // namespace moonsite

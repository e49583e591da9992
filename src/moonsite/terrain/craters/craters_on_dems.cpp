#include "moonsite/terrain/craters/craters_on_dems.h"

namespace moonsite {
namespace {

/// Whether the middle of the crater lies below its rim, along most of its diameters.
bool has_bowl(const StoredDem& dem, int octave, const Crater& crater) {
    constexpr int diameters = 4;
    constexpr double least_depth_ratio = 0.01;  // a crater that is worn further is no longer mapped
    const Grid grid = Grid::of_octave(octave);
    const auto height_at = [&](dvec2 offset) {
        return bilinear(grid.index(crater.position + offset),
                        [&](int x, int y) { return dem.height(octave, x, y); });
    };
    int measured = 0;
    int hollow = 0;
    for (int i = 0; i < diameters; ++i) {
        const dvec2 spoke = crater.radius_m() * dvec2(bearing(180.0 * i / diameters, 0));
        const double depth_m = (height_at(spoke) + height_at(-spoke)) / 2 - height_at({0, 0});
        measured += std::isnan(depth_m) ? 0 : 1;
        hollow += depth_m > least_depth_ratio * crater.diameter_m ? 1 : 0;
    }
    // One that runs off the DEM cannot be tested, and digging it would spoil the part that is measured.
    return measured == 0 || 2 * hollow > measured;
}

}  // namespace

double narrowest_seen_m(const StoredDem& dem, CratersOnDems rule) {
    const DemFacts& facts = dem.facts();
    if (rule == CratersOnDems::narrow) return 3 * facts.resolution_m;
    constexpr double most_depth_ratio = 0.5;
    const double width_m = least_seen_depth * facts.resolution_m / most_depth_ratio;
    return std::max(width_m, std::cbrt(width_m * square(facts.pixel_m)));
}

bool would_show(const StoredDem& dem, CratersOnDems rule, double diameter_m, double depth_m) {
    const DemFacts& facts = dem.facts();
    if (rule == CratersOnDems::narrow) return diameter_m >= narrowest_seen_m(dem, rule);
    const double share_of_pixel = std::min(square(diameter_m / facts.pixel_m), 1.0);
    return diameter_m >= facts.resolution_m ||
           depth_m * share_of_pixel > least_seen_depth * facts.resolution_m;
}

bool has_listed_crater(const StoredDem& dem, ListedOnDems rule, const Crater& crater) {
    constexpr double least_pixels = 2;
    if (rule == ListedOnDems::dig || crater.diameter_m < least_pixels * dem.facts().pixel_m ||
        !dem.touches(crater.position, crater.radius_m()))
        return false;
    if (rule == ListedOnDems::label) return true;

    // Look in an octave with 8 to 16 texels across it, or the next that is stored there.
    const Bounds area = Bounds::around(crater.position, crater.radius_m());
    int octave = std::clamp(std::ilogb(crater.diameter_m / 8), dem.finest_octave(), dem.top_octave());
    while (octave < dem.top_octave() &&
           !dem.is_stored(octave, Grid::of_octave(octave).covering(area).grown(1)))
        ++octave;
    return has_bowl(dem, octave, crater);
}

}  // namespace moonsite

#include "moonsite/verify/statistics/counting_area.h"

#include "moonsite/terrain/features/laws.h"

namespace moonsite {

CountingArea CountingArea::of_square(double side_m) {
    constexpr int cells = 128;
    return {Grid{side_m / cells}, {-cells / 2, -cells / 2, cells, cells}};
}

CountingArea CountingArea::of_level(const Level& level) {
    constexpr int cell_texels = 16;
    const Bounds whole = level.grid().bounds(level.texels);
    const double cell_m = cell_texels * level.texel_m;
    CountingArea area({cell_m, whole.min / cell_m},
                      {0, 0, level.texels.width / cell_texels, level.texels.height / cell_texels});
    for_each_texel(area.open_.window(),
                   [&](int x, int y) { area.open_.at(x, y) = level.contains(area.grid_.centre(x, y)); });
    return area;
}

void CountingArea::avoid_clearings(const Config& config, double diameter_m) {
    for (const dvec2 pad : config.features.pads_m) avoid(pad, config.features.pad_radius_m + diameter_m);
    for (const PropConfig& prop : config.props) {
        for (const dvec2 position : prop.position_m) avoid(position, prop.cleared_m + diameter_m);
    }
}

void CountingArea::avoid_young_craters(const Craters& craters, double diameter_m) {
    const CraterConfig& law = craters.law();
    if (!law.erase || law.max_wear == 0) return;
    const double oldest_myr = law.max_wear * square(diameter_m) / diffusivity(law, diameter_m);
    craters.for_each_near(bounds(), 1, 2 * diameter_m, [&](const Crater& cover) {
        if (cover.wear < Craters::erases_until / 2 && cover.age_myr < oldest_myr)
            avoid(cover.position, cover.radius_m());
    });
}

void CountingArea::keep_within(double radius_m) {
    for_each_texel(open_.window(), [&](int x, int y) {
        if (glm::length(grid_.centre(x, y)) + grid_.texel_m > radius_m) open_.at(x, y) = false;
    });
}

bool CountingArea::contains(dvec2 position) const {
    const dvec2 index = grid_.index(position) + 0.5;
    const ivec2 cell(floor_int(index.x), floor_int(index.y));
    return open_.window().contains(cell.x, cell.y) && open_.at(cell.x, cell.y);
}

double CountingArea::area_m2() const {
    double cells = 0;
    for_each_texel(open_.window(), [&](int x, int y) { cells += open_.at(x, y) ? 1 : 0; });
    return cells * square(grid_.texel_m);
}

void CountingArea::avoid(dvec2 centre, double radius_m) {
    for_each_texel(grid_.covering(Bounds::around(centre, radius_m)).clipped(open_.window()),
                   [&](int x, int y) { open_.at(x, y) = false; });
}

}  // namespace moonsite

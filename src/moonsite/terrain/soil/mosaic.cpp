#include "moonsite/terrain/soil/mosaic.h"

#include "moonsite/terrain/soil/albedo.h"

namespace moonsite {
namespace {

/// Seen from a dark mare, the brightest highlands pass the most that soil may have. This rolls them off, so
/// that they keep their markings.
double below_limit(double albedo) {
    constexpr double shoulder = 2;
    constexpr double room = most_albedo - shoulder;
    const double excess = albedo - shoulder;
    return excess > 0 ? shoulder + room * excess / (excess + room) : albedo;
}

}  // namespace

AlbedoMosaic::AlbedoMosaic(const StoredDem& stored) : stored_(&stored) {
    // The median over a few pixels, and over more than any one small crater; further if that has no data.
    constexpr double least_radius_m = 500;
    constexpr double radius_texels = 8;
    const int first =
        std::clamp(std::ilogb(least_radius_m / radius_texels), stored.finest_octave(), stored.top_octave());
    for (int octave = first; octave <= stored.top_octave(); ++octave) {
        const Grid grid = Grid::of_octave(octave);
        const Bounds near = Bounds::around(stored.nearest_to_site(), radius_texels * grid.texel_m);
        std::vector<float> values;
        for_each_texel(octave < stored.top_octave() ? grid.covering(near) : stored.stored_window(octave),
                       [&](int x, int y) {
                           if (const float value = stored.height(octave, x, y); value > 0)
                               values.push_back(value);
                       });
        if (values.empty()) continue;
        const auto middle = values.begin() + std::ssize(values) / 2;
        std::ranges::nth_element(values, middle);
        at_site_ = *middle;
        return;
    }
}

AlbedoMosaic::Reading AlbedoMosaic::read(int octave, dvec2 position) const {
    const auto index = [&] { return Grid::of_octave(octave).index(position); };
    const auto taps = [&] { return Window{floor_int(index().x), floor_int(index().y), 2, 2}; };
    while (octave < stored_->top_octave() && !stored_->is_stored(octave, taps())) ++octave;

    const auto value = [&](int x, int y) { return stored_->height(octave, x, y); };
    if (const double whole = bilinear(index(), value); !std::isnan(whole)) return {whole, 1};
    const double coverage = bilinear(index(), [&](int x, int y) { return std::isnan(value(x, y)) ? 0 : 1; });
    const double sum =
        bilinear(index(), [&](int x, int y) { return std::isnan(value(x, y)) ? 0 : value(x, y); });
    return {coverage > 0 ? sum / coverage : 0, coverage};
}

void AlbedoMosaic::lay_over(const Grid& grid, double gain, Raster<float>& albedo) const {
    constexpr int fading_octaves = 3;  // so the edge is about eight pixels wide
    const int octave = std::clamp(std::ilogb(grid.texel_m), stored_->finest_octave(), stored_->top_octave());
    const int edge_octave =
        std::max(octave, std::min(stored_->finest_octave() + fading_octaves, stored_->top_octave()));
    for_each_texel(albedo.window().clipped(grid.covering(stored_->facts().footprint)), [&](int x, int y) {
        const Reading here = read(octave, grid.centre(x, y));
        const double coverage = std::min(here.coverage, read(edge_octave, grid.centre(x, y)).coverage);
        albedo.at(x, y) = static_cast<float>(std::lerp(double{albedo.at(x, y)},
                                                       gain * below_limit(here.brightness / at_site_),
                                                       smooth_step(2 * coverage - 1)));
    });
}

double AlbedoMosaic::on_globe(Place place) const {
    return stored_->is_global() ? below_limit(stored_->globe_height_m(place) / at_site_) : std::nan("");
}

}  // namespace moonsite

#include "moonsite/export/layers.h"

namespace moonsite {
namespace {

template <class Value>
Raster<double> tabulate(const Window& window, Value value) {
    Raster<double> result(window);
    for_each_texel(window, [&](int x, int y) { result.at(x, y) = value(x, y); });
    return result;
}

Raster<double> height(const Terrain& terrain, const Grid& grid, const Window& window) {
    Sample sample = terrain.sample(grid, window, surface_channels);
    for_each_texel(window, [&](int x, int y) { sample.ground.at(x, y) = sample.height(x, y); });
    return std::move(sample.ground);
}

Raster<double> slope(const Terrain& terrain, const Grid& grid, const Window& window) {
    const Raster<double> h = height(terrain, grid, window.grown(1));
    return tabulate(window, [&](int x, int y) {
        const dvec2 rise(h.at(x + 1, y) - h.at(x - 1, y), h.at(x, y + 1) - h.at(x, y - 1));
        return degrees(std::atan(glm::length(rise) / (2 * grid.texel_m)));
    });
}

Raster<double> albedo(const Terrain& terrain, const Grid& grid, const Window& window) {
    const Sample sample = terrain.sample(grid, window, {.albedo = true});
    return tabulate(window, [&](int x, int y) { return sample.albedo.at(x, y); });
}

Raster<double> rock_mask(const Terrain& terrain, const Grid& grid, const Window& window) {
    const Sample sample = terrain.sample(grid, window, {.rock_height = true});
    return tabulate(window, [&](int x, int y) { return sample.rock_height.at(x, y) > 0 ? 1 : 0; });
}

Raster<double> provenance(const Terrain& terrain, const Grid& grid, const Window& window) {
    const Sample sample = terrain.sample(grid, window, {.provenance = true});
    return tabulate(window, [&](int x, int y) { return sample.provenance.at(x, y); });
}

}  // namespace

const std::vector<RasterLayer>& raster_layers() {
    static const std::vector<RasterLayer> layers{{"height", "m", false, height},
                                                 {"slope", "degree", false, slope},
                                                 {"albedo", "", false, albedo},
                                                 {"rock-mask", "", true, rock_mask},
                                                 {"provenance", "", true, provenance}};
    return layers;
}

}  // namespace moonsite

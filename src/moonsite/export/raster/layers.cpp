#include "moonsite/export/raster/layers.h"

#include <numeric>

#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

template <class Value>
Raster<double> tabulate(const Window& window, Value value) {
    Raster<double> result(window);
    for_each_texel(window, [&](int x, int y) { result.at(x, y) = value(x, y); });
    return result;
}

/// The field of `value(sample, x, y)`.
template <class Value>
Field field_of(const Terrain& terrain, Filter filter, Channels channels, Value value) {
    return {filter, [&terrain, channels, value](const Grid& grid, const Window& window) {
                const Sample sample = terrain.sample(grid, window, channels);
                return tabulate(window, [&](int x, int y) { return value(sample, x, y); });
            }};
}

double interpolate(Filter filter, const Raster<double>& values, dvec2 index) {
    if (filter == Filter::nearest) return values.at(round_int(index.x), round_int(index.y));
    if (filter == Filter::bilinear) return bilinear(index, [&](int x, int y) { return values.at(x, y); });
    const ivec2 whole(floor_int(index.x), floor_int(index.y));
    const auto across = lagrange_weights<6>(index.x - whole.x);
    const auto along = lagrange_weights<6>(index.y - whole.y);
    double sum = 0;
    for (int j = 0; j < 6; ++j) {
        const double* row = &values.at(whole.x - 2, whole.y - 2 + j);
        sum += along[j] * std::inner_product(across.begin(), across.end(), row, 0.0);
    }
    return sum;
}

}  // namespace

Raster<double> RasterLayer::sample(const Grid& grid, const Window& window) const {
    if (whole) return whole(grid, window);
    Raster<double> sum = fields.front().sample(grid, window);
    for (const Field& field : std::span(fields).subspan(1)) {
        const Raster<double> term = field.sample(grid, window);
        for_each_texel(window, [&](int x, int y) { sum.at(x, y) += term.at(x, y); });
    }
    return sum;
}

RasterLayer height_layer(const Terrain& terrain, bool rocks) {
    const auto ground = [&terrain](const Grid& grid, const Window& window) {
        return terrain.sample(grid, window, {.ground = true}).ground;
    };
    RasterLayer layer{"height", "m", {}, {{Filter::lagrange, ground}}, rocks ? "" : "without rocks"};
    if (rocks) {
        layer.fields.push_back(
            field_of(terrain, Filter::bilinear, {.rock_height = true},
                     [](const Sample& s, int x, int y) { return s.rock_height.at(x, y); }));
        layer.whole = [&terrain](const Grid& grid, const Window& window) {
            Sample sample = terrain.sample(grid, window, surface_channels);
            for_each_texel(window, [&](int x, int y) { sample.ground.at(x, y) = sample.height(x, y); });
            return std::move(sample.ground);
        };
    }
    return layer;
}

RasterLayer slope_layer(const Terrain& terrain, bool rocks) {
    const RasterLayer height = height_layer(terrain, rocks);
    const auto slope = [height](const Grid& grid, const Window& window) {
        const Raster<double> h = height.sample(grid, window.grown(1));
        return tabulate(window, [&](int x, int y) {
            const dvec2 rise(h.at(x + 1, y) - h.at(x - 1, y), h.at(x, y + 1) - h.at(x, y - 1));
            return degrees(std::atan(glm::length(rise) / (2 * grid.texel_m)));
        });
    };
    return {"slope", "degree", 90, {{Filter::bilinear, slope}}, height.settings};
}

RasterLayer albedo_layer(const Terrain& terrain) {
    const auto albedo = [](const Sample& s, int x, int y) { return s.albedo.at(x, y); };
    return {"albedo", "", {}, {field_of(terrain, Filter::bilinear, {.albedo = true}, albedo)}};
}

RasterLayer rock_mask_layer(const Terrain& terrain) {
    const auto mask = [](const Sample& s, int x, int y) { return s.rock_height.at(x, y) > 0 ? 1 : 0; };
    return {"rock-mask", "", 1, {field_of(terrain, Filter::nearest, {.rock_height = true}, mask)}};
}

RasterLayer provenance_layer(const Terrain& terrain) {
    const auto source = [](const Sample& s, int x, int y) { return s.provenance.at(x, y); };
    return {"provenance", "", 65535, {field_of(terrain, Filter::nearest, {.provenance = true}, source)}};
}

Patch::Patch(const RasterLayer& layer, const Grid& grid, const Bounds& area) : grid_(grid) {
    const Window window = grid.covering(area).grown(4);
    for (const Field& field : layer.fields) fields_.emplace_back(field.filter, field.sample(grid, window));
}

double Patch::at(dvec2 position) const {
    double sum = 0;
    for (const auto& [filter, values] : fields_) sum += interpolate(filter, values, grid_.index(position));
    return sum;
}

}  // namespace moonsite

// What a raster can hold, on any lattice of the map and between its texels.
#pragma once

#include "moonsite/terrain/terrain.h"

namespace moonsite {

enum class Filter : std::uint8_t {
    nearest,   ///< For labels, which are whole numbers from 0 to 255.
    bilinear,  ///< For what has edges, round which a longer filter would ring.
    lagrange,  ///< For band-limited ground.
};

struct Field {
    Filter filter;
    std::function<Raster<double>(const Grid&, const Window&)> sample;
};

/// A sum of fields. It refers to its terrain, which must outlive it.
struct RasterLayer {
    std::string name;
    std::string unit;
    std::optional<double> most;  ///< What a 16-bit image shows as white, if that is fixed; black is then 0.
    std::vector<Field> fields;
    std::string settings{};  ///< Whatever else decides the values.

    /// A quicker way to the sum of the fields, if there is one.
    std::function<Raster<double>(const Grid&, const Window&)> whole{};

    bool is_labels() const { return fields.front().filter == Filter::nearest; }
    Raster<double> sample(const Grid& grid, const Window& window) const;
};

RasterLayer height_layer(const Terrain& terrain, bool rocks);
RasterLayer slope_layer(const Terrain& terrain, bool rocks);
RasterLayer albedo_layer(const Terrain& terrain);
RasterLayer rock_mask_layer(const Terrain& terrain);
RasterLayer provenance_layer(const Terrain& terrain);

/// A layer at any position in an area. The value at a position does not depend on the area.
class Patch {
public:
    Patch(const RasterLayer& layer, const Grid& grid, const Bounds& area);

    double at(dvec2 position) const;

private:
    Grid grid_;
    std::vector<std::pair<Filter, Raster<double>>> fields_;
};

}  // namespace moonsite

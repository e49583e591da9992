#pragma once

#include "moonsite/terrain/terrain.h"

namespace moonsite {

struct RasterLayer {
    std::string_view name;
    std::string_view unit;
    bool whole_numbers;  ///< From 0 to 255.
    Raster<double> (*sample)(const Terrain&, const Grid&, const Window&);
};

const std::vector<RasterLayer>& raster_layers();

}  // namespace moonsite

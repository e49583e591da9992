#pragma once

#include "moonsite/export/layers.h"
#include "moonsite/export/region.h"

namespace moonsite {

enum class Precision : std::uint8_t {
    automatic,  ///< Float32, unless its rounding at the site's height would tilt a pixel by more than 0.3
                ///< degrees.
    float32,
    float64,
};

/// Streams a tiled, uncompressed GeoTIFF in the site's CRS, in memory that does not grow with the region.
/// Returns the name of the pixel type.
std::string export_geotiff(const Terrain& terrain, const RasterLayer& layer, const Region& region,
                           Precision precision, const fs::path& path);

}  // namespace moonsite

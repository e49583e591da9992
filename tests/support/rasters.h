// Rasters made and read through GDAL alone, as an outside view of our own reprojection.
#pragma once

#include <functional>

#include "moonsite/core/raster.h"
#include "moonsite/dem/gdal.h"
#include "moonsite/io/files.h"

namespace moonsite::testing {

GDALDatasetUniquePtr open_raster(const fs::path& path);

/// Band 1, with rows as in the file.
Raster<double> pixels_of(GDALDataset& dataset);

/// `source` on the grid of `like`, by GDAL's cubic warp.
Raster<double> warped_like(GDALDataset& source, GDALDataset& like);

/// A Float32 raster in memory, in a PROJ projection on the lunar sphere, holding `height` of each pixel's
/// direction. It is centred on `centre`; a negative `pixel.y` makes it north-up.
GDALDatasetUniquePtr draw_raster(const std::string& projection, Place centre, ivec2 size, dvec2 pixel,
                                 const std::function<double(const dvec3&)>& height);

/// `gdal_translate` with those options. Returns the path.
fs::path save_raster(GDALDataset& dataset, const fs::path& path, const std::string& options = "");

}  // namespace moonsite::testing

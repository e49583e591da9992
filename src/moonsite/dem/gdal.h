// What every use of GDAL needs.
#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <span>

#include "moonsite/geo/frame.h"

namespace moonsite {

/// Registers the drivers, bounds the block cache, and silences messages: callers report `CPLGetLastErrorMsg`
/// themselves. It also cuts GDAL and PROJ off from the network, for the whole process.
void start_gdal();

/// Whether GDAL would go to the network for this name.
bool is_remote(std::string_view path);

/// Orthographic about the site, on the 1737.4 km sphere.
OGRSpatialReference site_crs(Place site);

/// In place. A point that has no answer becomes NaN.
void transform_points(OGRCoordinateTransformation& transformation, std::span<dvec2> points);

}  // namespace moonsite

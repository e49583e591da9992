// What every use of GDAL needs.
#pragma once

#include <gdal_priv.h>
#include <ogr_spatialref.h>

#include <span>

#include "moonsite/geo/frame.h"

namespace moonsite {

/// Registers the drivers, bounds the block cache, and silences messages: callers report `CPLGetLastErrorMsg`
/// themselves.
void start_gdal();

/// Orthographic about the site, on the 1737.4 km sphere.
OGRSpatialReference site_crs(Place site);

/// In place. A point that has no answer becomes NaN.
void transform_points(OGRCoordinateTransformation& transformation, std::span<dvec2> points);

}  // namespace moonsite

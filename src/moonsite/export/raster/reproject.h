// Rasters on grids other than the site's. The layer is sampled at the size of their pixels and interpolated.
#pragma once

#include "moonsite/export/raster/raster_plan.h"

namespace moonsite {

/// Anything that GDAL's `-t_srs` takes, short of a URL. Throws InputError unless it is a map of the Moon.
std::shared_ptr<const OGRSpatialReference> lunar_crs(const std::string& text);

std::string wkt_of(const OGRSpatialReference& crs);

/// North-up pixels in `crs`, at whole multiples of their size, that cover a window of the site's map.
RasterPlan plan_in_crs(const SiteFrame& frame, const RasterLayer& layer, const Bounds& window,
                       double resolution_m, const std::string& crs);

/// The pixels of an existing raster.
RasterPlan plan_like(const SiteFrame& frame, const RasterLayer& layer, const fs::path& raster);

}  // namespace moonsite

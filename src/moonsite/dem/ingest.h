#pragma once

#include "moonsite/config/config.h"
#include "moonsite/core/files.h"

namespace moonsite {

/// A `DemIngest`: reads each DEM that is not yet stored through GDAL, and writes its pyramid at the matching
/// path. Its name is not mangled, because gen-terrain loads it, and GDAL with it, only when there is a DEM.
extern "C" void moonsite_ingest_dems(Config& config, const std::vector<fs::path>& stores);

}  // namespace moonsite

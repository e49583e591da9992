#pragma once

#include "moonsite/config/config.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Settles the site's place, reads each DEM that is not yet stored through GDAL, and writes its pyramid at
/// the matching path. Its name is not mangled, because it is loaded, with GDAL, only when there is a DEM.
extern "C" void moonsite_ingest_dems(Config& config, const std::vector<fs::path>& stores);

}  // namespace moonsite

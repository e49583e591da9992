#pragma once

#include "moonsite/config/config.h"
#include "moonsite/dem/gdal.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Opens a DEM by its data file or by its label. One of Moonsite's own arrays is read as its sidecar
/// describes it; any other `.npy` array is placed on `site`. Throws InputError.
GDALDatasetUniquePtr open_dataset(const DemConfig& dem, Place site);

bool is_npy(const DemConfig& dem);

}  // namespace moonsite

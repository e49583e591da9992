#pragma once

#include "moonsite/config/config.h"
#include "moonsite/dem/gdal.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Opens a DEM by its data file or by its label. A `.npy` array is placed on `site`. Throws InputError.
GDALDatasetUniquePtr open_dataset(const DemConfig& dem, Place site);

bool is_npy(const DemConfig& dem);

}  // namespace moonsite

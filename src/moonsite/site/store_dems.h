#pragma once

#include "moonsite/config/config.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Puts the store of every DEM and albedo mosaic into `folder`, from its file or from an earlier site, and
/// points the configuration at them. Throws InputError if one is unusable, or two DEMs disagree in scale.
void store_dems(Config& config, const fs::path& folder);

}  // namespace moonsite

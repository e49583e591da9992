#pragma once

#include <functional>

#include "moonsite/config/config.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Puts every DEM's store into `folder`, from its file or from an earlier site, and points the configuration
/// at them. Throws InputError if two DEMs disagree in
/// scale.
void store_dems(Config& config, const fs::path& folder);

}  // namespace moonsite

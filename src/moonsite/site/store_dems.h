#pragma once

#include <functional>

#include "moonsite/config/config.h"
#include "moonsite/core/files.h"

namespace moonsite {

/// Stores each DEM that has only a `file` at the path given for it, after settling the site's place.
using DemIngest = std::function<void(Config&, const std::vector<fs::path>& stores)>;

/// Puts every DEM's store into `folder`, from its file or from an earlier site, and points the configuration
/// at them. `ingest` is called only if there are files to read. Throws InputError if two DEMs disagree in
/// scale.
void store_dems(Config& config, const fs::path& folder, const DemIngest& ingest);

}  // namespace moonsite

#pragma once

#include <functional>

#include "moonsite/config/config.h"
#include "moonsite/core/files.h"

namespace moonsite {

/// Stores each DEM that has a `file` to read at the path given for it. If the user chose no site, it first
/// moves the site to the centre of the finest.
using DemIngest = std::function<void(Config&, const std::vector<fs::path>& stores)>;

/// Writes a whole site folder, or leaves the previous one as it was. Returns a summary for the user.
/// `ingest` is called only if there are DEM files to read.
std::string generate_site(Config config, const fs::path& folder, const DemIngest& ingest = {});

}  // namespace moonsite

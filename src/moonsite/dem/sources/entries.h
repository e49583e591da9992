// The plugin `sources`, which brings GDAL and libcurl, and is loaded only for work that needs them. The names
// are not mangled, so that they can be looked up.
#pragma once

#include <functional>

#include "moonsite/config/config.h"
#include "moonsite/config/public_maps.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// `place_site`: settles the site's place and path from the DEMs' files.
extern "C" void moonsite_locate_site(Config& config);

struct PlannedDownload {
    std::string address;
    std::int64_t bytes;
};

struct DownloadWatcher {
    /// Before the bulk of any download; not called if the cache has it all.
    std::function<void(const std::vector<PlannedDownload>&)> on_plan;
    std::function<void(std::int64_t)> on_bytes;
};

/// Gives a file in `cache` for each raster, or an empty path for one that has nothing round its place.
/// Touches the network only for what the cache lacks. Throws MachineError, naming the address.
extern "C" void moonsite_download(const std::vector<RemoteRaster>& rasters, const fs::path& cache,
                                  const DownloadWatcher& watcher, std::vector<fs::path>& files);

}  // namespace moonsite

#pragma once

#include "moonsite/config/config.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// The file in a site folder that stores the DEM or mosaic with that index in its list.
inline std::string store_name(Content content, std::size_t index) {
    return (content == Content::albedo ? "albedo-" : "dem-") + std::to_string(index + 1) + ".bin";
}

/// Settles the site's place, reads each DEM and mosaic that is not yet stored through GDAL, writes its
/// pyramid into `folder`, and points the configuration at that. Tiles of one raster get one store. Its name
/// is not mangled, because it is loaded, with GDAL, only when there is such a file.
extern "C" void moonsite_ingest_dems(Config& config, const fs::path& folder);

}  // namespace moonsite

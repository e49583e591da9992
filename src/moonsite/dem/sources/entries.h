// The plugin `sources`, which brings GDAL and libcurl, and is loaded only for work that needs them. The names
// are not mangled, so that they can be looked up.
#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// `place_site`: settles the site's place and path from the DEMs' files.
extern "C" void moonsite_locate_site(Config& config);

}  // namespace moonsite

#pragma once

#include "moonsite/api/moonsite.h"
#include "moonsite/site/loaded_site.h"

namespace moonsite {

/// `api::Site::export_to`. Its name is not mangled, because it is loaded, with GDAL, only for an export.
extern "C" void moonsite_export(const LoadedSite& site, const fs::path& out, const api::Keys& options,
                                Overwrite overwrite, std::string& summary);

}  // namespace moonsite

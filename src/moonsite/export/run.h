// From what the user asks for to the writer that does it.
#pragma once

#include "moonsite/export/result.h"
#include "moonsite/site/loaded_site.h"

namespace moonsite {

/// Throws InputError, before any work, for an option that would have no effect, a file that may not be
/// replaced, or illumination under a horizon that is invented where a measured one is wanted.
ExportResult run_export(const LoadedSite& site, const ExportRequest& request);

}  // namespace moonsite

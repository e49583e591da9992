#pragma once

#include "moonsite/site/summary.h"

namespace moonsite {

/// Writes a whole site folder, or leaves the previous one as it was.
SiteSummary generate_site(Config asked, const fs::path& folder);

}  // namespace moonsite

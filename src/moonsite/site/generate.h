#pragma once

#include "moonsite/site/store_dems.h"

namespace moonsite {

/// Writes a whole site folder, or leaves the previous one as it was. Returns a summary for the user.
std::string generate_site(Config config, const fs::path& folder, const DemIngest& ingest = {});

}  // namespace moonsite

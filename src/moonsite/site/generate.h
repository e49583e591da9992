#pragma once

#include "moonsite/site/summary.h"

namespace moonsite {

/// Writes a whole site folder, or leaves the previous one as it was. Files of that one which were edited are
/// kept beside the new ones. Throws InputError, before any work, if the folder holds files but no site, or a
/// file of the user's is in the way.
SiteSummary generate_site(Config asked, const fs::path& folder, Overwrite overwrite = Overwrite::only_ours,
                          const DownloadNotice& notice = {});

}  // namespace moonsite

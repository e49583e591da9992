// The folder that a new site goes into, which may hold an earlier site and files of the user's.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/io/output_folder.h"

namespace moonsite {

/// Where stats-check writes, in the site's folder.
inline constexpr const char* report_name = "report.html";

/// Throws InputError if the folder holds files but no site, or if a file that no site wrote has the name of
/// one of the new site's.
void require_room_for_site(const Config& config, const fs::path& folder, Overwrite overwrite);

/// Puts the new site in place of the earlier one, whose report goes with it unless it was edited.
std::vector<KeptEdit> commit_site(OutputFolder& staging, const fs::path& folder);

}  // namespace moonsite

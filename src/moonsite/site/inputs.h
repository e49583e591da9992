// What the user named, made ready for a new site: downloads, the soil of the place, and lists of features.
#pragma once

#include "moonsite/site/downloads.h"
#include "moonsite/terrain/features/feature_list.h"

namespace moonsite {

/// Turns each URL and `auto` into files in the user's cache, lets the user's DEMs place the site, and then
/// lets the place choose the soil. Throws MachineError if a download fails.
void gather_inputs(Config& config, const DownloadNotice& notice = {});

/// Reads the user's lists, writes plain copies into `folder`, and points the configuration at those.
std::vector<ListSummary> store_lists(Config& config, const fs::path& folder);

/// For the summary: the soil if the place chose it, and what was understood of each list.
std::string input_lines(const Config& config, const std::vector<ListSummary>& lists);

}  // namespace moonsite

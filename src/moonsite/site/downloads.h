// DEMs and albedo mosaics that are named by a URL, or asked for with `auto`, into files in the user's cache.
#pragma once

#include <functional>

#include "moonsite/config/config.h"

namespace moonsite {

/// Told what is about to be downloaded, and how large it is, as lines for the user.
using DownloadNotice = std::function<void(const std::string& lines)>;

/// These throw MachineError, naming the address, if a download fails.
void download_urls(Config& config, const DownloadNotice& notice);

/// Puts the public products for the site's place, which this fixes, in place of `auto`.
void download_public_maps(Config& config, const DownloadNotice& notice);

}  // namespace moonsite

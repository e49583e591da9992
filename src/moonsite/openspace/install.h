// Putting a bundle into an OpenSpace user folder, and taking it out. A record of hashes tells our files from
// the user's.
#pragma once

#include "moonsite/openspace/bundle.h"

namespace moonsite {

/// `given`, or else output/openspace_user. OpenSpace's own folder stands for its `user`.
fs::path user_folder(const std::string& given);

/// Replaces an earlier bundle of the same name. A file that the user edited is kept under another name.
/// Returns a line for each such file.
std::string install(const Bundle& bundle, const fs::path& user_dir);

/// Removes only what was installed and is unchanged. Returns a line for each file that was kept.
std::string uninstall(const BundleNames& names, const fs::path& user_dir);

}  // namespace moonsite

// Putting a bundle into an OpenSpace user folder, and taking it out. A record of hashes tells our files from
// the user's.
#pragma once

#include "moonsite/io/output_folder.h"
#include "moonsite/openspace/bundle.h"

namespace moonsite {

/// `given`, or else output/openspace_user. OpenSpace's own folder stands for its `user`.
fs::path user_folder(const std::string& given);

/// Replaces an earlier bundle of the same name. A file that the user edited is kept under another name.
/// Throws InputError, before any work, if a file that was never installed is in the way.
std::vector<KeptEdit> install(const Bundle& bundle, const fs::path& user_dir,
                              Overwrite overwrite = Overwrite::only_ours);

/// Removes only what was installed, and keeps what was edited under another name.
std::vector<KeptEdit> uninstall(const BundleNames& names, const fs::path& user_dir);

}  // namespace moonsite

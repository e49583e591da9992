// A set of files that belong together, such as a site, replaced as one inside a folder that stays what it is:
// its mode, its group, the user's files and subfolders, and any shell that stands in it.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "moonsite/io/atomic_output.h"
#include "moonsite/io/folder_lock.h"
#include "moonsite/io/ownership.h"

namespace moonsite {

/// By name, as a manifest lists them.
using FileHashes = std::map<std::string, std::string>;

/// A file that the user had changed, and where that version now is.
struct KeptEdit {
    fs::path file;
    fs::path copy;
};

/// A line for each.
std::string describe(const std::vector<KeptEdit>& edits);

/// Copies a file to NAME.edited-HASH, unless it is absent or has that hash.
std::optional<KeptEdit> keep_if_edited(const fs::path& file, std::string_view listed_hash);

class OutputFolder {
public:
    /// Throws MachineError if nothing can be written there.
    explicit OutputFolder(const fs::path& target);

    /// Where to write the new files, with no subfolders.
    fs::path path() const { return staging_.path(); }

    /// Moves the new files in, and removes the old ones that `listed_in(target)` names. Whatever is edited or
    /// in the way is first kept under another name.
    std::vector<KeptEdit> commit(const std::function<FileHashes(const fs::path&)>& listed_in);

private:
    fs::path target_;
    AtomicOutput staging_;
};

/// Call it before reading the folder. It completes a `commit` that was killed while it moved its files, and
/// keeps others out for as long as the result is held.
[[nodiscard]] FolderLock lock_for_reading(const fs::path& folder);

}  // namespace moonsite

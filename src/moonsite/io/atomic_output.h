// Results are written beside their target and renamed, so a failure or a kill leaves the previous one whole.
#pragma once

#include <optional>
#include <string>

#include "moonsite/io/files.h"
#include "moonsite/io/folder_lock.h"

namespace moonsite {

/// A hidden folder next to `target`, removed with all it holds on destruction. It stays locked while in use,
/// which lets a later run recognise and clear away the folder of one that was killed.
class AtomicOutput {
public:
    /// A `recipe` is a hash of all that decides the result. The folder of a killed run with the same one is
    /// taken over as it is.
    explicit AtomicOutput(const fs::path& target, const std::string& recipe = "");
    AtomicOutput(const AtomicOutput&) = delete;
    AtomicOutput& operator=(const AtomicOutput&) = delete;
    ~AtomicOutput();

    /// The disk space that a killed run with this recipe already holds.
    static double bytes_left_by(const fs::path& target, const std::string& recipe);

    /// Absolute, with links followed.
    const fs::path& target() const { return target_; }

    /// Where to write the file or folder that will become the target.
    fs::path path() const { return folder_ / target_.filename(); }

    /// Replaces whatever file is there, and takes its mode and group. See `publish` for a user's outputs.
    void commit_file();

private:
    fs::path target_;
    fs::path folder_;
    std::optional<FolderLock> lock_;
};

/// For files that can only be ours, such as a cache's. Others go through `OutputFiles`.
void replace_file(const fs::path& target, const ByteChunks& pieces);

}  // namespace moonsite

// Pictures, frames and reports: files that are written one by one, among whatever else their folders hold.
#pragma once

#include <functional>
#include <map>

#include "moonsite/io/atomic_output.h"
#include "moonsite/io/ownership.h"

namespace moonsite {

/// Any thread may write. Files that are not named, such as another shard's, are never touched.
class OutputFiles {
public:
    /// Call it before the work starts, with every file that this process may write. Throws InputError, having
    /// made nothing, if one of them may not be replaced; then makes their folders, and throws MachineError if
    /// those cannot be written.
    OutputFiles(const std::vector<fs::path>& files, Overwrite overwrite);

    /// Has the ledger of `root` serve the folders up to three deep in it. Programs that read a data set list
    /// those, and expect nothing but its own files.
    void keep_one_ledger(const fs::path& root) const;

    /// The file appears whole or not at all. `is_made_by(file, recipe)` then holds until it is changed.
    void write(const fs::path& file, const ByteChunks& pieces, const std::string& recipe = "") const;

    /// The same for a writer that needs a path: `write_at` is given one with the same extension.
    void write_with(const fs::path& file, const std::function<void(const fs::path&)>& write_at,
                    const std::string& recipe = "") const;

private:
    fs::path scratch_for(const fs::path& file) const;

    Overwrite overwrite_;
    std::map<fs::path, AtomicOutput> scratch_;  ///< By the folder that it serves.
};

}  // namespace moonsite

#include "moonsite/io/output_files.h"

#include <cassert>

namespace moonsite {

OutputFiles::OutputFiles(const std::vector<fs::path>& files, Overwrite overwrite) : overwrite_(overwrite) {
    std::map<fs::path, std::string> names_by_folder;
    for (const fs::path& file : files) {
        require_folders_above(file);
        require_replaceable(file, overwrite);
        const fs::path target = resolved(file);
        names_by_folder[target.parent_path()] += target.filename().string();
    }
    // A scratch folder is named for its job. A run clears away what the same job left when it was killed, and
    // never the folder of another shard, whose lock may not be visible from this machine.
    for (const auto& [folder, names] : names_by_folder)
        scratch_.try_emplace(folder, folder / hash_of({bytes_of(names)}));
}

fs::path OutputFiles::scratch_for(const fs::path& file) const {
    const fs::path target = resolved(file);
    assert(scratch_.contains(target.parent_path()));
    return scratch_.at(target.parent_path()).path().replace_filename(target.filename());
}

void OutputFiles::write(const fs::path& file, const ByteChunks& pieces, const std::string& recipe) const {
    const fs::path scratch = scratch_for(file);
    write_file(scratch, pieces);
    const Digest digest{hash_of(pieces)};
    publish({scratch, digest, recipe}, file, overwrite_);
}

void OutputFiles::write_with(const fs::path& file, const std::function<void(const fs::path&)>& write_at,
                             const std::string& recipe) const {
    const fs::path scratch = scratch_for(file);
    write_at(scratch);
    const Digest digest{hash_of_file(scratch)};
    publish({scratch, digest, recipe}, file, overwrite_);
}

}  // namespace moonsite

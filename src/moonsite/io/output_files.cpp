#include "moonsite/io/output_files.h"

#include <sys/utsname.h>

#include <cassert>
#include <set>

namespace moonsite {

OutputFiles::OutputFiles(const std::vector<fs::path>& files, Overwrite overwrite) : overwrite_(overwrite) {
    std::set<fs::path> folders;
    for (const fs::path& file : files) {
        require_folders_above(file);
        require_replaceable(file, overwrite);
        folders.insert(resolved(file).parent_path());
    }
    // A scratch folder is named for this machine. A run clears away what killed ones left here, and never the
    // folder of a shard on another node, whose lock it may not see.
    utsname machine{};
    uname(&machine);
    const std::string name = hash_of({bytes_of(std::string_view(machine.nodename))});
    for (const fs::path& folder : folders) scratch_.try_emplace(folder, folder / name);
}

void OutputFiles::keep_one_ledger(const fs::path& root) const {
    const fs::path top = resolved(root);
    for (const auto& [folder, scratch] : scratch_) {
        const fs::path within = folder.lexically_relative(top);
        if (*within.begin() == "." || *within.begin() == "..") continue;
        fs::path ledger = top;
        for (const fs::path& part : ledger_name / within) {
            ledger /= part;
            if (fs::create_directory(ledger)) copy_access(top, ledger);
        }
    }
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

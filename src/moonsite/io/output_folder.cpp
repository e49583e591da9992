#include "moonsite/io/output_folder.h"

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

/// A whole result that is being moved in. Giving it this name is the one step that commits it.
constexpr const char* incoming_name = ".moonsite_incoming";

std::vector<fs::path> names_in(const fs::path& folder) {
    std::vector<fs::path> names;
    for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

/// In a folder that the caller has locked.
void move_incoming_files(const fs::path& folder) {
    const fs::path incoming = folder / incoming_name;
    if (!fs::exists(incoming)) return;
    for (const fs::path& name : names_in(incoming)) {
        // Renaming over a file makes ext4 write the new one out at once.
        fs::remove(folder / name);
        fs::rename(incoming / name, folder / name);
    }
    fs::remove(incoming);
}

}  // namespace

std::string describe(const std::vector<KeptEdit>& edits) {
    std::string text;
    for (const auto& [file, copy] : edits)
        text += fmt::format("You had edited {}; your version is now {}\n", file.filename().string(),
                            copy.string());
    return text;
}

std::optional<KeptEdit> keep_if_edited(const fs::path& file, std::string_view listed_hash) {
    require_replaceable(file, Overwrite::any_file);
    if (!fs::exists(file)) return std::nullopt;
    const std::string hash = hash_of_file(file);
    if (hash == listed_hash) return std::nullopt;
    // An earlier copy may itself have been edited.
    fs::path copy = fmt::format("{}.edited-{:.8}", file.string(), hash);
    while (fs::exists(copy) && hash_of_file(copy) != hash) copy += "+";
    if (fs::copy_file(file, copy, fs::copy_options::skip_existing)) copy_access(file, copy);
    return KeptEdit{file, copy};
}

// Inside the target, new files take its group and are as private as it is, and it may be a mount point.
OutputFolder::OutputFolder(const fs::path& target)
    : target_(resolved(target)), staging_(fs::is_directory(target_) ? target_ / "new" : target_) {
    fs::create_directory(path());
}

std::vector<KeptEdit> OutputFolder::commit(const std::function<FileHashes(const fs::path&)>& listed_in) {
    std::error_code is_taken;
    if (!fs::exists(target_)) {
        fs::rename(path(), target_, is_taken);
        if (!is_taken) return {};
    }
    const FolderLock turn(target_, LOCK_EX);
    move_incoming_files(target_);

    // Keep what would be lost. A file in the way that equals the new one is no loss.
    FileHashes stale = listed_in(target_);
    std::vector<KeptEdit> edits;
    const auto keep = [&](const std::string& name, const std::string& hash) {
        if (const auto edit = keep_if_edited(target_ / name, hash)) edits.push_back(*edit);
    };
    for (const auto& [name, hash] : stale) keep(name, hash);
    for (const fs::path& name : names_in(path())) {
        if (stale.erase(name) == 0 && fs::exists(target_ / name)) keep(name, hash_of_file(path() / name));
        copy_access(target_ / name, path() / name);
    }

    fs::rename(path(), target_ / incoming_name);
    move_incoming_files(target_);
    for (const auto& [name, hash] : stale) fs::remove(target_ / name);
    return edits;
}

FolderLock lock_for_reading(const fs::path& folder) {
    std::error_code unreadable;
    if (fs::exists(folder / incoming_name, unreadable)) {
        const FolderLock turn(folder, LOCK_EX);
        move_incoming_files(folder);
    }
    return {folder, LOCK_SH};
}

}  // namespace moonsite

#include "moonsite/site/destination.h"

#include <fnmatch.h>

#include "moonsite/core/error.h"
#include "moonsite/site/manifest.h"

namespace moonsite {
namespace {

bool may_be_written(const std::string& name, const Config& config) {
    if (name == "own_craters.csv") return !config.features.craters.empty();
    if (name == "own_rocks.csv") return !config.features.rocks.empty();
    if (std::ranges::count(std::array{"atlas.png", "craters.csv", "derived.yaml", "globe.glb", "params.glsl",
                                      "preview.png", "rocks.csv", "rover_path.csv", "site.glb", "site.yaml"},
                           name) > 0)
        return true;
    // How many of these there will be is known only after the downloads.
    const auto is_like = [&](const char* pattern) { return fnmatch(pattern, name.c_str(), 0) == 0; };
    return is_like("dem-[1-9]*.bin") || is_like("albedo-[1-9]*.bin") || is_like("prop-[1-9]*.cbor");
}

/// Those of the site in the folder; none if it has no manifest that can be read.
FileHashes files_of_site(const fs::path& folder) {
    const fs::path manifest = folder / "manifest.json";
    try {
        FileHashes files = read_manifest(manifest).files;
        if (!is_manifest_edited(manifest)) files[manifest.filename()] = hash_of_file(manifest);
        return files;
    } catch (const InputError&) {
        return {};
    }
}

/// Hidden files, such as a killed run's or a file manager's, do not make a folder somebody else's.
bool has_visible_files(const fs::path& folder) {
    return std::any_of(fs::directory_iterator(folder), fs::directory_iterator(),
                       [](const auto& entry) { return !entry.path().filename().string().starts_with('.'); });
}

}  // namespace

void require_room_for_site(const Config& config, const fs::path& folder, Overwrite overwrite) {
    if (!fs::exists(folder)) return;
    if (!fs::is_directory(folder)) throw InputError("{} is a file; a site needs a folder", folder.string());
    const FolderLock reading = lock_for_reading(folder);

    const FileHashes earlier = files_of_site(folder);
    const fs::path manifest = folder / "manifest.json";
    const bool careful = overwrite == Overwrite::only_ours;
    if (earlier.empty() && careful && fs::exists(manifest)) {
        try {
            read_manifest(manifest);
        } catch (const InputError& error) {
            throw InputError("{}. That site is left as it is; name another folder, or give --force",
                             error.what());
        }
    }

    // An edited file of the earlier site is not in the way, for it will be kept.
    for (const fs::path& file : fs::directory_iterator(folder)) {
        if (may_be_written(file.filename(), config))
            require_replaceable(file, earlier.contains(file.filename()) ? Overwrite::any_file : overwrite);
    }
    if (careful && !fs::exists(manifest) && has_visible_files(folder)) {
        throw InputError(
            "{} holds other files and no site; name a new or empty folder, or give --force to write "
            "among them",
            folder.string());
    }
}

std::vector<KeptEdit> commit_site(OutputFolder& staging, const fs::path& folder) {
    std::vector<KeptEdit> edits = staging.commit(files_of_site);
    remove_if_ours(folder / report_name);
    return edits;
}

}  // namespace moonsite

#include "moonsite/site/destination.h"

#include "moonsite/core/error.h"
#include "moonsite/site/manifest.h"

namespace moonsite {
namespace {

std::vector<std::string> file_names_for(const Config& config) {
    std::vector<std::string> names{"atlas.png",   "craters.csv", "derived.yaml",   "globe.glb", "params.glsl",
                                   "preview.png", "rocks.csv",   "rover_path.csv", "site.glb",  "site.yaml"};
    if (!config.features.craters.empty()) names.emplace_back("own_craters.csv");
    if (!config.features.rocks.empty()) names.emplace_back("own_rocks.csv");
    for (std::size_t i = 1; i <= config.dems.size(); ++i) names.push_back(fmt::format("dem-{}.bin", i));
    for (std::size_t i = 1; i <= config.props.size(); ++i) names.push_back(fmt::format("prop-{}.cbor", i));
    return names;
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
    finish_commit(folder);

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
    for (const std::string& name : file_names_for(config))
        require_replaceable(folder / name, earlier.contains(name) ? Overwrite::any_file : overwrite);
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

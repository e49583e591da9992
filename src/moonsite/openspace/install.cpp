#include "moonsite/openspace/install.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"

namespace moonsite {
namespace {

constexpr const char* record_name = "installed.json";

/// Hashes, by path within the user folder.
using Record = std::map<std::string, std::string>;

bool is_asset(const BundleNames& names, const fs::path& path) {
    return path.parent_path() == names.asset_folder();
}

bool is_profile(const fs::path& path) {
    return path.parent_path() == BundleNames::profile_file("").parent_path();
}

std::string record_text(const Record& record) {
    return json_text(record, 1) + "\n";
}

/// Empty if nothing is installed, or if the record is damaged and may be replaced.
Record read_record(const BundleNames& names, const fs::path& user_dir, Overwrite overwrite) {
    const fs::path path = user_dir / names.asset_folder() / record_name;
    if (!fs::exists(path)) return {};
    try {
        auto record = Json::parse(MappedFile(path).text()).get<Record>();
        std::erase_if(record, [&](const auto& entry) {
            return !is_asset(names, entry.first) && !is_profile(entry.first);
        });
        return record;
    } catch (const Json::exception&) {
        if (overwrite == Overwrite::any_file) return {};
        throw InputError(
            "{} is damaged, so Moonsite cannot tell its files from yours; install again with --force",
            path.string());
    }
}

Record installed_record(const BundleNames& names, const fs::path& user_dir, Overwrite overwrite) {
    const FolderLock reading = lock_for_reading(user_dir / names.asset_folder());
    return read_record(names, user_dir, overwrite);
}

/// What the record says of the asset folder, itself included.
FileHashes assets_in(const Record& record, const BundleNames& names) {
    const std::string text = record_text(record);
    FileHashes assets{{record_name, hash_of({bytes_of(text)})}};
    for (const auto& [path, hash] : record) {
        if (is_asset(names, path)) assets[fs::path(path).filename()] = hash;
    }
    return assets;
}

/// Profiles lie among the user's own, so they are replaced one by one.
void install_profiles(const Bundle& bundle, const fs::path& user_dir, Record previous,
                      std::vector<KeptEdit>& edits) {
    for (const auto& [path, text] : bundle.texts) previous.try_emplace(path, hash_of({bytes_of(text)}));
    for (const auto& [path, hash] : previous) {
        if (!is_profile(path)) continue;
        if (const auto edit = keep_if_edited(user_dir / path, hash)) edits.push_back(*edit);
        if (bundle.texts.contains(path)) {
            replace_file(user_dir / path, {bytes_of(bundle.texts.at(path))});
        } else {
            fs::remove(user_dir / path);
        }
    }
}

}  // namespace

fs::path user_folder(const std::string& given) {
    const fs::path folder = given.empty() ? "output/openspace_user" : given;
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw InputError("{} is a file, not an OpenSpace user folder", folder.string());
    return fs::exists(folder / "openspace.cfg") ? folder / "user" : folder;
}

std::vector<KeptEdit> install(const Bundle& bundle, const fs::path& user_dir, Overwrite overwrite) {
    const BundleNames& names = bundle.names;
    const fs::path folder = user_dir / names.asset_folder();

    const Record previous = installed_record(names, user_dir, overwrite);
    Record record;
    for (const auto& [path, text] : bundle.texts) record[path] = hash_of({bytes_of(text)});
    double size = 0;
    for (const auto& [path, source] : bundle.models) {
        record[path] = hash_of_file(source);
        size += static_cast<double>(fs::file_size(source));
    }
    // An edited file of the earlier bundle is not in the way, for it will be kept.
    for (const auto& [path, hash] : record) {
        const bool is_new = !previous.contains(path) && overwrite == Overwrite::only_ours;
        const Ownership ownership = is_new ? ownership_of(user_dir / path, hash) : Ownership::ours;
        if (ownership == Ownership::edited || ownership == Ownership::foreign) {
            throw InputError(
                "{} exists and was not installed by Moonsite; choose another --name, or give --force",
                (user_dir / path).string());
        }
    }
    require_free_space(user_dir, size);

    OutputFolder staging(folder);
    const auto stage = [&](const fs::path& path, ByteView bytes) {
        write_file(staging.path() / path.filename(), {bytes});
    };
    for (const auto& [path, source] : bundle.models) stage(path, MappedFile(source).bytes());
    for (const auto& [path, text] : bundle.texts) {
        if (is_asset(names, path)) stage(path, bytes_of(text));
    }
    stage(record_name, bytes_of(record_text(record)));
    std::vector<KeptEdit> edits = staging.commit(
        [&](const fs::path&) { return assets_in(read_record(names, user_dir, overwrite), names); });
    install_profiles(bundle, user_dir, previous, edits);
    return edits;
}

std::vector<KeptEdit> uninstall(const BundleNames& names, const fs::path& user_dir) {
    const fs::path folder = user_dir / names.asset_folder();

    const Record record = installed_record(names, user_dir, Overwrite::only_ours);
    if (record.empty())
        throw InputError("no site named {} is installed in {}", names.name, user_dir.string());
    std::vector<KeptEdit> edits;
    const auto remove = [&](const fs::path& file, const std::string& hash) {
        if (const auto edit = keep_if_edited(file, hash)) edits.push_back(*edit);
        fs::remove(file);
    };
    for (const auto& [path, hash] : record) remove(user_dir / path, hash);
    remove(folder / record_name, assets_in(record, names).at(record_name));
    for (const fs::path& parent : {folder, folder.parent_path()}) {
        if (fs::is_empty(parent)) fs::remove(parent);
    }
    return edits;
}

}  // namespace moonsite

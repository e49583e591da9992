#include "moonsite/openspace/install.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/io/atomic_output.h"

namespace moonsite {
namespace {

constexpr const char* record_name = "installed.json";

/// Hashes, by path within the user folder.
using Record = std::map<std::string, std::string>;

bool is_asset(const BundleNames& names, const fs::path& path) {
    return path.parent_path() == names.asset_folder();
}

Record read_record(const BundleNames& names, const fs::path& user_dir) {
    const fs::path path = user_dir / names.asset_folder() / record_name;
    if (!fs::exists(path)) return {};
    try {
        auto record = Json::parse(MappedFile(path).text()).get<Record>();
        std::erase_if(record, [&](const auto& entry) {
            return !is_asset(names, entry.first) &&
                   fs::path(entry.first).parent_path() != BundleNames::profile_file("").parent_path();
        });
        return record;
    } catch (const Json::exception&) {
        throw InputError(
            "{} is damaged, so Moonsite cannot tell its files from yours; remove that folder and its "
            "profiles",
            path.string());
    }
}

std::string keep_edited(const fs::path& file) {
    const fs::path copy = fmt::format("{}.edited-{:.8}", file.string(), hash_of_file(file));
    fs::copy_file(file, copy, fs::copy_options::skip_existing);
    return fmt::format("You had edited {}; your version is now {}\n", file.filename().string(),
                       copy.string());
}

}  // namespace

fs::path user_folder(const std::string& given) {
    const fs::path folder = given.empty() ? "output/openspace_user" : given;
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw InputError("{} is a file, not an OpenSpace user folder", folder.string());
    return fs::exists(folder / "openspace.cfg") ? folder / "user" : folder;
}

std::string install(const Bundle& bundle, const fs::path& user_dir) {
    const BundleNames& names = bundle.names;
    const Record previous = read_record(names, user_dir);
    Record record;
    double size = 0;
    for (const auto& [path, text] : bundle.texts) {
        record[path] = hash_of({bytes_of(text)});
        if (!previous.contains(path) && fs::exists(user_dir / path) &&
            hash_of_file(user_dir / path) != record[path]) {
            throw InputError("{} exists and was not installed by Moonsite; choose another --name",
                             (user_dir / path).string());
        }
    }
    for (const auto& [path, source] : bundle.models) size += static_cast<double>(fs::file_size(source));
    require_free_space(user_dir, size);

    AtomicOutput staging(user_dir / names.asset_folder());
    const auto staged = [&](const fs::path& path) { return staging.path() / path.filename(); };
    for (const auto& [path, source] : bundle.models) {
        const MappedFile model(source);
        write_file(staged(path), {model.bytes()});
        record[path] = hash_of({model.bytes()});
    }
    for (const auto& [path, text] : bundle.texts) {
        if (is_asset(names, path)) write_file(staged(path), {bytes_of(text)});
    }
    write_file(staged(record_name), {bytes_of(json_text(record, 1) + "\n")});

    std::string notes;
    std::set<std::string> ours{record_name};
    for (const auto& [path, hash] : previous) {
        if (!fs::exists(user_dir / path)) continue;
        if (hash_of_file(user_dir / path) != hash) notes += keep_edited(user_dir / path);
        if (is_asset(names, path)) {
            ours.insert(fs::path(path).filename());
        } else if (!record.contains(path)) {
            fs::remove(user_dir / path);
        }
    }
    for (const auto& [path, hash] : record) {
        if (is_asset(names, path)) ours.insert(fs::path(path).filename());
    }
    staging.commit_folder([&](const fs::path&) { return ours; });
    for (const auto& [path, text] : bundle.texts) {
        if (!is_asset(names, path)) replace_file(user_dir / path, {bytes_of(text)});
    }
    return notes;
}

std::string uninstall(const BundleNames& names, const fs::path& user_dir) {
    const Record record = read_record(names, user_dir);
    if (record.empty())
        throw InputError("no site named {} is installed in {}", names.name, user_dir.string());
    std::string notes;
    for (const auto& [path, hash] : record) {
        if (fs::exists(user_dir / path) && hash_of_file(user_dir / path) != hash)
            notes += keep_edited(user_dir / path);
        fs::remove(user_dir / path);
    }
    const fs::path folder = user_dir / names.asset_folder();
    fs::remove(folder / record_name);
    for (const fs::path& parent : {folder, folder.parent_path()}) {
        if (fs::is_empty(parent)) fs::remove(parent);
    }
    return notes;
}

}  // namespace moonsite

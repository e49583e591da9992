#include "moonsite/site/site.h"

#include "moonsite/config/load.h"
#include "moonsite/core/error.h"
#include "moonsite/io/output_folder.h"
#include "moonsite/io/png.h"

namespace moonsite {
namespace {

Manifest manifest_in(const fs::path& folder) {
    const FolderLock reading = lock_for_reading(folder);
    if (!fs::exists(folder / "manifest.json")) {
        throw InputError("{} is not a site folder: it has no manifest.json. Make one with gen-terrain",
                         folder.string());
    }
    return read_manifest(folder / "manifest.json");
}

std::string remake_command(const fs::path& folder) {
    return fmt::format("gen-terrain --config '{}' --out '{}'", (folder / "site.yaml").string(),
                       folder.string());
}

}  // namespace

Site::Site(fs::path folder)
    : folder_(std::move(folder)),
      manifest_(manifest_in(folder_)),
      config_(load_config(
          {.file = file("site.yaml"),
           .derived = manifest_.files.contains("derived.yaml") ? file("derived.yaml") : fs::path()})) {
    if (manifest_.props.size() != config_.props.size())
        throw InputError("{} is damaged: its props are not those of site.yaml",
                         (folder_ / "manifest.json").string());
}

SiteFrame Site::frame() const {
    return SiteFrame({config_.site.latitude_deg, config_.site.longitude_deg}, manifest_.origin_height_m);
}

fs::path Site::file(const std::string& name) const {
    fs::path path = folder_ / name;
    const auto listed = manifest_.files.find(name);
    if (listed == manifest_.files.end() || !fs::is_regular_file(path) ||
        hash_of_file(path) != listed->second) {
        throw InputError("{} is missing or has changed since the site was made. Remake the site with: {}",
                         path.string(), remake_command(folder_));
    }
    return path;
}

void Site::refuse_as_output(const fs::path& path) const {
    const fs::path target = fs::weakly_canonical(fs::absolute(path));
    const std::string name = target.filename();
    if (target.parent_path() == fs::canonical(folder_) &&
        (manifest_.files.contains(name) || name == "manifest.json")) {
        throw InputError("{} is a part of the site; write somewhere else", path.string());
    }
}

Atlas Site::atlas() const {
    const fs::path path = file("atlas.png");
    Atlas atlas{manifest_.levels, decode_own_png(MappedFile(path).bytes(), path.string())};
    if (ivec2(atlas.image.width, atlas.image.height) != manifest_.atlas_size) {
        throw InputError("{} is not of the size that manifest.json gives", path.string());
    }
    return atlas;
}

std::vector<Prop> Site::props() const {
    std::vector<Prop> result;
    result.reserve(config_.props.size());
    for (const PropConfig& prop : config_.props)
        result.push_back({prop.name, dressed(read_stored_model(file(prop.model.filename())), prop),
                          manifest_.props[result.size()].stance});
    return result;
}

std::vector<StoredDem> Site::dems() const {
    std::vector<DemConfig> sources = config_.dems;
    std::vector<StoredDem> result;
    for (const fs::path& store : open_stores(sources)) result.emplace_back(store);
    return result;
}

std::set<fs::path> Site::open_stores(std::vector<DemConfig>& sources) const {
    std::set<fs::path> stores;
    for (DemConfig& source : sources) {
        source.stored = folder_ / source.stored.filename();
        if (stores.insert(source.stored).second) file(source.stored.filename());
    }
    return stores;
}

Terrain Site::terrain() const {
    if (manifest_.terrain != terrain_version) {
        throw InputError(
            "{} was made with terrain version {}, and version {} would give other ground. Upgrade it with: "
            "{}",
            folder_.string(), manifest_.terrain, terrain_version, remake_command(folder_));
    }
    Config config = config_;
    open_stores(config.dems);
    open_stores(config.albedo.mosaics);
    for (fs::path* list : {&config.features.craters, &config.features.rocks}) {
        if (!list->empty()) *list = file(list->filename());
    }
    return Terrain(config);
}

}  // namespace moonsite

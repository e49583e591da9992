#include "moonsite/site/generate.h"

#include <mutex>

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/gpu/params_glsl.h"
#include "moonsite/gpu/site_model.h"
#include "moonsite/io/png.h"
#include "moonsite/levels/bake.h"
#include "moonsite/levels/preview.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/site/cautions.h"
#include "moonsite/site/course.h"
#include "moonsite/site/destination.h"
#include "moonsite/site/draft.h"
#include "moonsite/site/manifest.h"
#include "moonsite/site/summary.h"

namespace moonsite {
namespace {

/// The files of a site in the making, and their hashes. Any thread may add one.
class Folder {
public:
    explicit Folder(fs::path path) : path_(std::move(path)) {}

    const fs::path& path() const { return path_; }
    const std::map<std::string, std::string>& hashes() const { return hashes_; }

    void write(const std::string& name, const ByteChunks& pieces) {
        write_file(path_ / name, pieces);
        record(name, hash_of(pieces));
    }

    void record(const std::string& name, const std::string& hash) {
        const std::scoped_lock lock(mutex_);
        hashes_[name] = hash;
    }

private:
    fs::path path_;
    std::mutex mutex_;
    std::map<std::string, std::string> hashes_;
};

/// The rock that looks largest from the rover's start, or else the ground ahead of it.
dvec3 rock_near_start(const Terrain& terrain, const Atlas& atlas, const RoverStop& start) {
    const dvec2 eye = start.position;
    dvec2 best = eye + 3.0 * dvec2(bearing(start.heading_deg, 0));
    double largest = 0;
    terrain.rocks().for_each(Bounds::around(eye, 7), 0, [&](const Rock& rock) {
        const double distance = glm::distance(rock.position, eye);
        if (distance < 1.5 || rock.diameter_m / distance <= largest) return;
        largest = rock.diameter_m / distance;
        best = rock.position;
    });
    return {best, atlas.height_m(best).value_or(0)};
}

ModelLayout write_site_model(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props,
                             Folder& folder) {
    const SiteModel model(terrain, atlas, props);
    in_parallel({[&] { folder.write("atlas.png", model.atlas_png()); },
                 [&] { folder.write("site.glb", model.glb()); }});
    folder.write("params.glsl",
                 {bytes_of(params_glsl(terrain.config(), terrain.frame(), atlas.levels, model.layout()))});
    return model.layout();
}

RoverPath write_rover(const Terrain& terrain, const Atlas& atlas, Folder& folder, Manifest& manifest) {
    RoverPath path = drive(terrain.config().rover, atlas);
    folder.write("rover_path.csv", {bytes_of(rover_csv(path))});
    manifest.skyline = rover_skyline(terrain, atlas, path);
    manifest.near_rock = rock_near_start(terrain, atlas, path.front());
    return path;
}

std::size_t write_catalogue(const Terrain& terrain, const Atlas& atlas, FeatureKind kind, Folder& folder) {
    const std::vector<std::string> parts = site_catalogue(terrain, atlas.levels, kind);
    ByteChunks pieces;
    std::size_t lines = 0;
    for (const std::string& part : parts) {
        pieces.push_back(bytes_of(part));
        lines += std::ranges::count(part, '\n');
    }
    folder.write(catalogue_name(kind), pieces);
    return lines - 1;
}

}  // namespace

SiteSummary generate_site(Config asked, const fs::path& folder, Overwrite overwrite,
                          const DownloadNotice& notice) {
    Stopwatch watch;
    check_times(asked);
    require_room_for_site(asked, folder, overwrite);
    const std::size_t dems_named = asked.dems.size();
    gather_inputs(asked, notice);
    // `auto` may have become several DEMs, each with a file in the site.
    if (asked.dems.size() > dems_named) require_room_for_site(asked, folder, overwrite);
    OutputFolder staging(folder);
    Folder files(staging.path());
    Draft draft = draft_site(std::move(asked), files.path());
    const Config& config = draft.config;
    StagedProps& hardware = draft.hardware;
    for (const fs::path& stored : fs::directory_iterator(files.path()))
        files.record(stored.filename(), hash_of_file(stored));
    if (!config.dems.empty()) watch.lap("DEMs");

    const Layout layout = plan_layout(config, viewpoints_of(config));
    require_free_space(folder, 4.0 * layout.atlas_size.x * layout.atlas_size.y + 8e6);
    const Terrain terrain(config);
    const Atlas atlas = bake_atlas(terrain, layout);
    watch.lap("levels");

    Manifest manifest;
    manifest.props = settle_props(hardware.props, config, terrain.frame(), atlas);
    SiteSummary summary = summarise(terrain);
    summary.lists = std::move(draft.lists);

    in_parallel({[&] { manifest.model = write_site_model(terrain, atlas, hardware.props, files); },
                 [&] { files.write("globe.glb", GlobeModel(terrain, atlas).glb()); },
                 [&] {
                     summary.cautions =
                         find_cautions(terrain, write_rover(terrain, atlas, files, manifest), hardware.props);
                 },
                 [&] { summary.craters = write_catalogue(terrain, atlas, FeatureKind::craters, files); },
                 [&] { summary.rocks = write_catalogue(terrain, atlas, FeatureKind::rocks, files); },
                 [&] {
                     files.write("preview.png",
                                 Png(shaded_relief(atlas, preview_level(atlas), 1024)).pieces());
                 }});
    files.write("site.yaml", {bytes_of(config_yaml(draft.asked))});
    files.write("derived.yaml", {bytes_of(derived_yaml(draft.asked, config))});
    watch.lap("images, models and catalogues");

    manifest.origin_height_m = terrain.frame().origin_height_m();
    manifest.atlas_size = layout.atlas_size;
    manifest.levels = atlas.levels;
    for (const StoredDem& dem : terrain.dems())
        manifest.dems.push_back({dem.facts().name, dem.facts().hash, dem.facts().footprint});
    manifest.files = files.hashes();
    write_file(files.path() / "manifest.json", {bytes_of(manifest_json(manifest))});
    summary.kept_edits = commit_site(staging, folder);
    watch.lap("manifest");

    summary.folder = folder;
    summary.layout = layout;
    summary.props = hardware.summaries;
    summary.times = watch.laps();
    return summary;
}

}  // namespace moonsite

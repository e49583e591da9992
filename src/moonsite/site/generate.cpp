#include "moonsite/site/generate.h"

#include <mutex>

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/png.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/staging.h"
#include "moonsite/site/bake.h"
#include "moonsite/site/catalogues.h"
#include "moonsite/site/lane.h"
#include "moonsite/site/manifest.h"
#include "moonsite/site/meshes.h"
#include "moonsite/site/params_glsl.h"
#include "moonsite/site/preview.h"
#include "moonsite/site/rover.h"
#include "moonsite/site/staged_props.h"
#include "moonsite/site/summary.h"
#include "moonsite/site/times.h"
#include "moonsite/terrain/survey.h"

namespace moonsite {
namespace {

/// The files of a site in the making, and their hashes. Any thread may add one.
class Folder {
public:
    explicit Folder(fs::path path) : path_(std::move(path)) { fs::create_directory(path_); }

    const fs::path& path() const { return path_; }
    const std::map<std::string, std::string>& hashes() const { return hashes_; }

    void write(const std::string& name, const Pieces& pieces) {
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

/// What a new site may replace: the files that Moonsite wrote for the previous one.
std::set<std::string> replaceable_files(const fs::path& folder) {
    if (!fs::exists(folder)) return {};
    if (!fs::is_directory(folder)) throw InputError("{} is a file; a site needs a folder", folder.string());
    if (fs::is_empty(folder)) return {};
    if (!fs::exists(folder / "manifest.json")) {
        throw InputError("{} holds other files and no site; name a new or empty folder", folder.string());
    }
    std::set<std::string> names{"manifest.json", "report.html"};
    try {
        for (const auto& [name, hash] : read_manifest(folder / "manifest.json").files) names.insert(name);
    } catch (const InputError& error) {
        throw InputError("{}. That site is left as it is; remove it, or name another folder", error.what());
    }
    return names;
}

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

void write_site_model(const Terrain& terrain, const Atlas& atlas, std::span<const Prop> props, Folder& folder,
                      Manifest& manifest) {
    const Tables tables = build_tables(terrain, atlas, props);
    const Png atlas_png(atlas.image);
    const Png table_png(tables.image);
    double highest_m = tables.highest_m;
    for (const PropRecord& prop : manifest.props)
        highest_m = std::max(highest_m, prop.stance.origin.z + glm::length(prop.size_m));
    const Mesh proxy = site_proxy(terrain.frame(), atlas.levels.back().bounds(), tables.lowest_m, highest_m);
    in_parallel({[&] { folder.write("atlas.png", atlas_png.pieces()); },
                 [&] {
                     folder.write("site.glb", Glb(proxy, {atlas_png.pieces(), table_png.pieces()}).pieces());
                 }});
    folder.write("params.glsl", {bytes_of(params_glsl(terrain.config(), terrain.frame(), atlas, tables))});
    manifest.tables = tables.sections;
    manifest.table_size = {tables.image.width, tables.image.height};
}

void write_globe(const Terrain& terrain, const Atlas& atlas, Folder& folder) {
    const Globe globe = make_globe(terrain, atlas);
    folder.write("globe.glb", Glb(globe.mesh, {Png(globe.map).pieces()}).pieces());
}

/// Copies the user's lists of features into the site, and points `features` at the copies.
void store_features(FeatureConfig& features, Folder& folder) {
    for (auto [file, name] :
         {std::pair(&features.craters, "own_craters.csv"), std::pair(&features.rocks, "own_rocks.csv")}) {
        if (file->empty()) continue;
        folder.write(name, {MappedFile(*file).bytes()});
        *file = name;
    }
}

void write_rover(const Terrain& terrain, const Atlas& atlas, Folder& folder, Manifest& manifest) {
    const RoverPath path = drive(terrain.config().rover, atlas);
    folder.write("rover_path.csv", {bytes_of(rover_csv(path))});
    const dvec3 eye =
        rover_at(path, view_delay_s).position + dvec3(0, 0, terrain.config().rover.eye_height_m);
    manifest.skyline = trace_skyline(terrain.frame(), atlas.height_field(), eye);
    manifest.near_rock = rock_near_start(terrain, atlas, path.front());
}

std::size_t write_catalogue(const Terrain& terrain, const Atlas& atlas, FeatureKind kind, Folder& folder) {
    const std::vector<std::string> parts = site_catalogue(terrain, atlas.levels, kind);
    Pieces pieces;
    std::size_t lines = 0;
    for (const std::string& part : parts) {
        pieces.push_back(bytes_of(part));
        lines += std::ranges::count(part, '\n');
    }
    folder.write(catalogue_name(kind), pieces);
    return lines - 1;
}

}  // namespace

std::string generate_site(Config config, const fs::path& folder, const DemIngest& ingest) {
    Stopwatch watch;
    parse_utc(config.light.date);
    for (const ViewConfig& view : config.views) TimesOfDay().named(view.time);
    replaceable_files(folder);
    Staging staging(folder);
    Folder files(staging.path());
    store_dems(config, files.path(), ingest);
    for (const DemConfig& dem : config.dems) files.record(dem.stored.filename(), hash_of_file(dem.stored));
    if (!config.dems.empty()) watch.lap("DEMs");

    fit_slope(config);
    if (std::exchange(config.rover.path, "waypoints") == "auto")
        config.rover.waypoints_m = find_lane(Terrain(config));
    StagedProps hardware = stage_props(config);
    for (std::size_t i = 0; i < config.props.size(); ++i)
        files.write(config.props[i].model, {hardware.stored_models[i]});
    const Layout layout = plan_layout(config);
    require_free_space(folder, 4.0 * layout.atlas_size.x * layout.atlas_size.y + 8e6);
    const Terrain terrain(config);
    const Atlas atlas = bake_atlas(terrain, layout);
    watch.lap("levels");

    Manifest manifest;
    manifest.props = settle_props(hardware.props, config, terrain.frame(), atlas);
    FeatureCounts counts;
    in_parallel(
        {[&] { write_site_model(terrain, atlas, hardware.props, files, manifest); },
         [&] { write_globe(terrain, atlas, files); }, [&] { write_rover(terrain, atlas, files, manifest); },
         [&] { counts.craters = write_catalogue(terrain, atlas, FeatureKind::craters, files); },
         [&] { counts.rocks = write_catalogue(terrain, atlas, FeatureKind::rocks, files); },
         [&] {
             files.write("preview.png", Png(shaded_relief(atlas, preview_level(atlas), 1024)).pieces());
         }});
    store_features(config.features, files);
    files.write("site.yaml", {bytes_of(config_yaml(config))});
    watch.lap("images, models and catalogues");

    manifest.origin_height_m = terrain.frame().origin_height_m();
    manifest.atlas_size = layout.atlas_size;
    manifest.levels = atlas.levels;
    for (const StoredDem& dem : terrain.dems())
        manifest.dems.push_back({dem.facts().name, dem.facts().hash, dem.facts().footprint});
    manifest.files = files.hashes();
    write_file(files.path() / "manifest.json", {bytes_of(manifest_json(manifest))});
    staging.commit_folder(replaceable_files);
    watch.lap("manifest");
    return site_summary(terrain, layout, counts) + hardware.summary +
           fmt::format("Time     {}\nWrote    {}\n", watch.summary(), folder.string());
}

}  // namespace moonsite

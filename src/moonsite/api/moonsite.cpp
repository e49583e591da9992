#include "moonsite/api/moonsite.h"

#include "moonsite/api/export_plugin.h"
#include "moonsite/api/site_state.h"
#include "moonsite/config/load.h"
#include "moonsite/core/error.h"
#include "moonsite/core/interrupt.h"
#include "moonsite/core/parallel.h"
#include "moonsite/export/region.h"
#include "moonsite/export/surface_points.h"
#include "moonsite/io/program.h"
#include "moonsite/scene/sky_table.h"

namespace moonsite::api {
namespace {

Bounds bounds_of(const Window& window) {
    return {{window.west, window.south}, {window.east, window.north}};
}

Bounds catalogue_bounds(const Terrain& terrain, FeatureKind kind, const Window& window, double min_diameter) {
    if (!(min_diameter >= 0)) throw InputError("the least diameter must not be negative");
    expected_rows(terrain.config(), {kind, bounds_of(window), min_diameter});
    return bounds_of(window);
}

Body body_of(const dvec3& toward, double visible) {
    return {azimuth_deg(toward), elevation_deg(toward), glm::length(toward) / 1000, visible};
}

}  // namespace

Key::Key(std::string key_name, std::string text) : name(std::move(key_name)), value(std::move(text)) {}
Key::Key(std::string key_name, double number) : Key(std::move(key_name), fmt::format("{}", number)) {}

// Some of its files are read later, when the working directory may be another.
Site::Site(const std::filesystem::path& folder)
    : Site(std::make_shared<State>(moonsite::Site(fs::current_path() / folder))) {}

Site Site::create(const SiteOptions& options) {
    ConfigSources sources{.preset = options.preset,
                          .file = options.config,
                          .seed = options.seed,
                          .site = options.site,
                          .dems = options.dems,
                          .albedo = options.albedo};
    for (const Key& setting : options.settings)
        sources.settings.push_back(setting.name + "=" + setting.value);
    return Site(std::make_shared<State>(load_config(sources)));
}

double Site::latitude_deg() const {
    return state_->frame().place().latitude_deg;
}

double Site::longitude_deg() const {
    return state_->frame().place().longitude_deg;
}

double Site::origin_height() const {
    return state_->frame().origin_height_m();
}

Heights Site::heights(const Window& window, double resolution) const {
    const Region region = region_of(bounds_of(window), resolution);
    const moonsite::Window& all = region.window;
    if (std::max(all.width, all.height) > max_image_side)
        throw InputError("that is {} x {} heights; the limit on a side is {}", all.width, all.height,
                         max_image_side);
    const Bounds edges = region.grid.bounds(all);
    Heights result{all.width,
                   all.height,
                   {edges.min.x, edges.min.y, edges.max.x, edges.max.y},
                   std::vector<double>(static_cast<std::size_t>(all.width) * all.height)};
    const auto pieces = all.split(Terrain::good_side);
    parallel_for_each(pieces, [&](const moonsite::Window& piece) {
        const Sample sample = state_->terrain().sample(region.grid, piece, surface_channels);
        for_each_texel(piece, [&](int x, int y) {
            result.values[static_cast<std::size_t>(all.y_end() - 1 - y) * all.width + (x - all.x)] =
                sample.height(x, y);
        });
    });
    return result;
}

bool Site::needs_float64(double resolution) const {
    return moonsite::needs_float64(state_->frame(), resolution);
}

SurfacePoint Site::at(double x, double y, double resolution) const {
    return at(&x, &y, 1, resolution).front();
}

std::vector<SurfacePoint> Site::at(const double* x, const double* y, std::size_t count,
                                   double resolution) const {
    std::vector<dvec2> positions(count);
    for (std::size_t i = 0; i < count; ++i) positions[i] = {x[i], y[i]};
    std::vector<SurfacePoint> points;
    points.reserve(count);
    for (const auto& [height, normal] : surface_at(state_->terrain(), positions, resolution))
        points.push_back({height, {normal.x, normal.y, normal.z}});
    return points;
}

std::vector<Crater> Site::craters(const Window& window, double min_diameter) const {
    const Terrain& terrain = state_->terrain();
    std::vector<Crater> list;
    terrain.craters().for_each(
        catalogue_bounds(terrain, FeatureKind::craters, window, min_diameter), min_diameter,
        [&](const moonsite::Crater& c) {
            stop_if_interrupted();
            list.push_back({c.id, c.position.x, c.position.y, c.diameter_m, c.depth_m, c.age_myr, c.wear});
        });
    return list;
}

std::vector<Rock> Site::rocks(const Window& window, double min_diameter) const {
    const Terrain& terrain = state_->terrain();
    std::vector<Rock> list;
    terrain.rocks().for_each(catalogue_bounds(terrain, FeatureKind::rocks, window, min_diameter),
                             min_diameter, [&](const moonsite::Rock& r) {
                                 stop_if_interrupted();
                                 list.push_back({r.id, r.position.x, r.position.y, r.diameter_m, r.height_m});
                             });
    return list;
}

std::vector<Sky> Site::sky(const std::vector<std::string>& times) const {
    std::vector<Instant> instants;
    for (const std::string& when : times) {
        const std::vector<Instant> range = parse_time_range(when);
        instants.insert(instants.end(), range.begin(), range.end());
        if (range.empty()) instants.push_back(state_->instant(when));
    }
    const Skyline& skyline = state_->skyline();
    std::vector<Sky> skies(instants.size());
    parallel_for(instants.size(), [&](std::size_t i) {
        const SkyRow row = sky_row(state_->frame(), state_->config().light, skyline, instants[i]);
        skies[i] = {format_utc(row.time, 6), body_of(row.sky.sun, row.sun_visible),
                    body_of(row.sky.earth, row.earth_visible)};
    });
    return skies;
}

std::string Site::save(const std::filesystem::path& folder, bool force) const {
    return summary_text(state_->save(folder, overwrite_of(force)));
}

std::string Site::export_to(const std::filesystem::path& out, const Keys& options, bool force) const {
    std::string summary;
    void* entry = plugin_entry("export", "moonsite_export");
    reinterpret_cast<decltype(&moonsite_export)>(entry)(*state_, out, options, overwrite_of(force), summary);
    return summary;
}

bool is_bad_input(const std::exception& failure) {
    return dynamic_cast<const InputError*>(&failure) != nullptr;
}

void run_watched(int threads, const std::function<void()>& work, const std::function<void()>& watch) {
    moonsite::run_watched(threads, work, watch);
}

}  // namespace moonsite::api

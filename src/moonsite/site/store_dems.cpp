#include "moonsite/site/store_dems.h"

#include <map>

#include "moonsite/config/dem_argument.h"
#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/ingest.h"
#include "moonsite/io/program.h"
#include "moonsite/terrain/dem_scale.h"

namespace moonsite {
namespace {

/// Loading GDAL takes a fifth as long as making a whole site, so it waits for a DEM.
void ingest(Config& config, const fs::path& folder) {
    void* entry = plugin_entry("dem", "moonsite_ingest_dems");
    reinterpret_cast<decltype(&moonsite_ingest_dems)>(entry)(config, folder);
}

/// Throws InputError if the settings ask for something that only the original file could give.
void check_reusable(const DemConfig& source, const Config& config) {
    const StoredDem dem(source.stored);
    if (dem.facts().options != dem_options_text(source)) {
        throw InputError("{} was stored with other options; to change them, give the file again, as in {}",
                         source.file.filename().string(), dem_argument(source));
    }
    for (int octave = dem.finest_octave(); octave <= dem.top_octave(); ++octave) {
        const Window middle = Grid::of_octave(octave).covering(Bounds::around(dem.nearest_to_site(), 0));
        if (dem.is_stored(octave, middle.grown(static_cast<int>(config.dem_stored_texels)))) continue;
        throw InputError(
            "the site stores less of {} than dem_stored_texels asks for; give the file again, as in {}",
            dem.facts().name, dem_argument(source));
    }
}

/// Copies the stores of an earlier site.
void copy_stores(std::vector<DemConfig>& sources, const Config& config, const fs::path& folder) {
    std::map<fs::path, fs::path> copies;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        DemConfig& source = sources[i];
        if (source.stored.empty()) continue;
        check_reusable(source, config);
        const auto [copy, is_new] = copies.try_emplace(source.stored, folder / store_name(source.content, i));
        if (is_new) write_file(copy->second, {MappedFile(source.stored).bytes()});
        source.stored = copy->second;
    }
}

/// `taller` has `ratio` times the relief of `other` over the same ground.
[[noreturn]] void refuse_scale(const DemConfig& taller, const DemConfig& other, double ratio) {
    struct Unit {
        const char* name;
        double metres;
    };
    std::string advice =
        fmt::format("as in {}, where S is its metres per stored unit", dem_argument(taller, "scale=S"));
    for (const Unit unit :
         {Unit{"half-metres", 0.5}, {"feet", 0.3048}, {"decimetres", 0.1}, {"centimetres", 0.01}}) {
        if (std::abs(std::log(ratio * unit.metres)) < 0.24)
            advice = fmt::format("for {} with {}", unit.name,
                                 dem_argument(taller, fmt::format("scale={}", unit.metres)));
    }
    throw InputError(
        "the relief of {} is {:.2f} times that of {} over the same ground, so one has lost its scale. Give "
        "it, {}",
        taller.file.string(), ratio, other.file.filename().string(), advice);
}

void check_scales(const std::vector<DemConfig>& sources) {
    constexpr double most_ratio = 1.65;
    std::vector<std::pair<const DemConfig*, StoredDem>> dems;
    std::set<fs::path> opened;
    for (const DemConfig& source : sources) {
        if (opened.insert(source.stored).second) dems.emplace_back(&source, source.stored);
    }
    for (const auto& [fine_source, fine] : dems) {
        for (const auto& [coarse_source, coarse] : dems) {
            if (fine.facts().pixel_m >= coarse.facts().pixel_m) continue;
            const double ratio = relative_scale(fine, coarse).value_or(1);
            if (ratio > most_ratio && !fine_source->scale) refuse_scale(*fine_source, *coarse_source, ratio);
            if (ratio < 1 / most_ratio && !fine_source->scale && !coarse_source->scale)
                refuse_scale(*coarse_source, *fine_source, 1 / ratio);
        }
    }
}

}  // namespace

void store_dems(Config& config, const fs::path& folder) {
    for (DemConfig& mosaic : config.albedo.mosaics) mosaic.content = Content::albedo;
    copy_stores(config.dems, config, folder);
    copy_stores(config.albedo.mosaics, config, folder);
    const auto is_new = [](const DemConfig& source) { return source.stored.empty(); };
    if (std::ranges::any_of(config.dems, is_new) || std::ranges::any_of(config.albedo.mosaics, is_new))
        ingest(config, folder);
    if (!config.site.dem_position.empty() || !config.rover.dem_waypoints.empty()) {
        throw InputError(
            "site.dem_position and rover.dem_waypoints need the DEM's own file; give it with --dem");
    }
    check_scales(config.dems);
}

}  // namespace moonsite

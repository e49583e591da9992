#include "moonsite/site/store_dems.h"

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/ingest.h"
#include "moonsite/io/program.h"
#include "moonsite/terrain/dem_scale.h"

namespace moonsite {
namespace {

/// Loading GDAL takes a fifth as long as making a whole site, so it waits for a DEM.
void ingest(Config& config, const std::vector<fs::path>& stores) {
    void* entry = plugin_entry("dem", "moonsite_ingest_dems");
    reinterpret_cast<decltype(&moonsite_ingest_dems)>(entry)(config, stores);
}

void check_scales(const std::vector<DemConfig>& sources) {
    for (const DemConfig& source : sources) {
        for (const DemConfig& other : sources) {
            const StoredDem fine(source.stored);
            const StoredDem coarse(other.stored);
            if (source.scale || fine.facts().pixel_m >= coarse.facts().pixel_m) continue;
            const double scale = relative_scale(fine, coarse).value_or(1);
            if (scale > 1.65 || scale < 0.6) {
                throw InputError(
                    "the relief of {0} is {1:.2f} times that of {2} over the same ground, so one has lost "
                    "its scale. Give metres per "
                    "stored unit, as in --dem {0},scale=0.5 for half-metres",
                    source.file.string(), scale, coarse.facts().name);
            }
        }
    }
}

}  // namespace

void store_dems(Config& config, const fs::path& folder) {
    std::vector<fs::path> stores(config.dems.size());
    for (std::size_t i = 0; i < stores.size(); ++i) stores[i] = folder / fmt::format("dem-{}.bin", i + 1);
    if (std::ranges::any_of(config.dems, [](const DemConfig& dem) { return dem.stored.empty(); }))
        ingest(config, stores);
    if (!config.site.dem_position.empty() || !config.rover.dem_waypoints.empty()) {
        throw InputError(
            "site.dem_position and rover.dem_waypoints need the DEM's own file; give it with --dem");
    }
    for (std::size_t i = 0; i < stores.size(); ++i) {
        DemConfig& dem = config.dems[i];
        if (!dem.stored.empty()) {
            if (StoredDem(dem.stored).facts().options != dem_options_text(dem)) {
                throw InputError(
                    "{} was stored with other options; to change them, give the file again with --dem",
                    dem.file.filename().string());
            }
            write_file(stores[i], {MappedFile(dem.stored).bytes()});
        }
        dem.stored = stores[i];
    }
    check_scales(config.dems);
}

}  // namespace moonsite

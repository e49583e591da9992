#include "moonsite/site/downloads.h"

#include "moonsite/config/address.h"
#include "moonsite/core/error.h"
#include "moonsite/core/progress.h"
#include "moonsite/dem/sources/entries.h"
#include "moonsite/io/program.h"

namespace moonsite {
namespace {

fs::path download_cache() {
    const auto folder_in = [](const char* variable) {
        const char* value = std::getenv(variable);
        return value == nullptr ? fs::path() : fs::path(value);
    };
    if (const fs::path cache = folder_in("XDG_CACHE_HOME"); cache.is_absolute())
        return cache / "moonsite/downloads";
    if (const fs::path home = folder_in("HOME"); !home.empty()) return home / ".cache/moonsite/downloads";
    throw InputError("downloads need a cache folder; set XDG_CACHE_HOME or HOME");
}

std::string megabytes(std::int64_t bytes) {
    return fmt::format("{:.1f} MB", static_cast<double>(bytes) / 1e6);
}

std::vector<fs::path> download(const std::vector<RemoteRaster>& rasters, const DownloadNotice& notice) {
    if (rasters.empty()) return {};
    constexpr std::int64_t step_bytes = 1 << 16;
    const fs::path cache = download_cache();
    std::optional<Progress> progress;
    std::int64_t steps_left = 0;
    std::int64_t uncounted = 0;
    const auto on_plan = [&](const std::vector<PlannedDownload>& plan) {
        std::int64_t total = 0;
        std::string lines;
        for (const auto& [address, bytes] : plan) {
            total += bytes;
            lines += fmt::format("         {:>9}  {}\n", megabytes(bytes), address);
        }
        if (notice) notice(fmt::format("Download {} into {}\n{}", megabytes(total), cache.string(), lines));
        steps_left = total / step_bytes + 1;
        progress.emplace("Downloading", steps_left);
    };
    const auto on_bytes = [&](std::int64_t bytes) {
        for (uncounted += bytes; uncounted >= step_bytes && steps_left > 0;
             uncounted -= step_bytes, --steps_left)
            progress->advance();
    };
    std::vector<fs::path> files;
    void* entry = plugin_entry("sources", "moonsite_download");
    reinterpret_cast<decltype(&moonsite_download)>(entry)(rasters, cache, {on_plan, on_bytes}, files);
    return files;
}

}  // namespace

void download_urls(Config& config, const DownloadNotice& notice) {
    std::vector<DemConfig*> named;
    std::vector<RemoteRaster> rasters;
    for (std::vector<DemConfig>* list : {&config.dems, &config.albedo.mosaics}) {
        for (DemConfig& raster : *list) {
            if (!is_url(raster.file) || !raster.stored.empty()) continue;
            named.push_back(&raster);
            rasters.push_back({raster.file});
        }
    }
    const std::vector<fs::path> files = download(rasters, notice);
    for (std::size_t i = 0; i < files.size(); ++i) named[i]->file = files[i];
}

void download_public_maps(Config& config, const DownloadNotice& notice) {
    const auto dem = std::ranges::find_if(config.dems, is_auto, &DemConfig::file);
    const auto mosaic = std::ranges::find_if(config.albedo.mosaics, is_auto, &DemConfig::file);
    std::vector<RemoteRaster> rasters;
    if (dem != config.dems.end()) {
        double path_m = 0;
        for (const dvec2 point : config.rover.waypoints_m) path_m = std::max(path_m, glm::length(point));
        // In whole kilometres, so that a short path reuses what the cache holds.
        rasters = public_dems_for({config.site.latitude_deg, config.site.longitude_deg},
                                  1000 * std::round(path_m / 1000));
        config.site.chosen = true;
    }
    if (mosaic != config.albedo.mosaics.end()) rasters.push_back(public_albedo());
    for (RemoteRaster& raster : rasters) raster.address = mirrored(raster.address, config.download_mirror);

    std::vector<fs::path> files = download(rasters, notice);
    if (mosaic != config.albedo.mosaics.end()) {
        mosaic->file = files.back();
        files.pop_back();
    }
    if (dem == config.dems.end()) return;
    DemConfig each = *dem;
    config.dems.erase(dem);
    for (const fs::path& file : files) {
        each.file = file;
        if (!file.empty()) config.dems.push_back(each);
    }
}

}  // namespace moonsite

#include "moonsite/dem/ingest.h"

#include <fmt/ranges.h>

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/dataset.h"
#include "moonsite/dem/warp.h"
#include "moonsite/terrain/block.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {
namespace {

Place place_of(const Config& config) {
    return {config.site.latitude_deg, config.site.longitude_deg};
}

void centre_site_on_finest(Config& config) {
    double finest_m = std::numeric_limits<double>::infinity();
    const Place preset = place_of(config);
    for (const DemConfig& dem : config.dems) {
        if (!dem.stored.empty()) continue;
        const Georeference georeference(*open_dataset(dem, preset), dem);
        if (georeference.pixel_m() >= finest_m) continue;
        finest_m = georeference.pixel_m();
        const auto tidy = [](double angle) { return std::round(angle * 1e8) / 1e8; };
        config.site = {tidy(georeference.centre().latitude_deg), tidy(georeference.centre().longitude_deg),
                       true};
    }
}

/// Means of four texels, or of the two on a diagonal, which are centred on the same point.
Raster<float> halved(const Raster<float>& fine) {
    Raster<float> coarse(fine.window().coarsened(2));
    const auto at = [&](int x, int y) {
        return fine.window().contains(x, y) ? fine.at(x, y) : std::nanf("");
    };
    for_each_texel(coarse.window(), [&](int x, int y) {
        const float rising = at(2 * x, 2 * y) + at(2 * x + 1, 2 * y + 1);
        const float falling = at(2 * x, 2 * y + 1) + at(2 * x + 1, 2 * y);
        coarse.at(x, y) =
            ((std::isnan(rising) ? falling : rising) + (std::isnan(falling) ? rising : falling)) / 4;
    });
    return coarse;
}

bool has_enough_data(const Raster<float>& heights) {
    int count = 0;
    for_each_texel(heights.window(), [&](int x, int y) { count += std::isnan(heights.at(x, y)) ? 0 : 1; });
    return count >= 4;
}

std::string hash_of_dataset(GDALDataset& dataset, const DemConfig& dem) {
    if (is_npy(dem)) return hash_of_file(dem.file);
    const CPLStringList files(dataset.GetFileList());
    std::vector<std::string> hashes;
    for (int i = 0; i < files.size(); ++i) {
        if (fs::is_regular_file(files[i])) hashes.push_back(hash_of_file(files[i]));
    }
    return hashes.size() == 1 ? hashes[0] : hash_of({bytes_of(fmt::format("{}", fmt::join(hashes, "")))});
}

void ingest(const Config& config, const DemConfig& dem, const fs::path& store) {
    const SiteFrame frame(place_of(config));
    const GDALDatasetUniquePtr dataset = open_dataset(dem, frame.place());
    const Georeference georeference(*dataset, dem);
    Heights heights(*dataset, dem, georeference);

    DemFacts facts;
    facts.name = dem.file.filename();
    facts.site = frame.place();
    facts.footprint = footprint_of(georeference, frame);
    const Place centre = georeference.centre();
    if (facts.footprint.area() == 0) {
        throw InputError("{} lies round {:.3f}, {:.3f}, too far from the site to be seen", dem.file.string(),
                         centre.latitude_deg, centre.longitude_deg);
    }
    facts.pixel_m = georeference.pixel_m();
    facts.resolution_m = std::max(dem.detail_below_m.value_or(0), facts.pixel_m);
    facts.datum_m = std::round((heights.lowest_m() + heights.highest_m()) / 2);
    // At most 0.7 pixels a texel: then all that the DEM holds is inside the band that upsamples cleanly.
    facts.finest_octave =
        std::clamp(std::ilogb(0.7 * facts.resolution_m), std::ilogb(config.finest_texel_m), top_dem_octave);

    const dvec2 nearest = glm::clamp(dvec2(0), facts.footprint.min, facts.footprint.max);
    Bounds path{nearest, nearest};
    for (const dvec2 point : config.rover.waypoints_m)
        path = {glm::min(path.min, nearest + point), glm::max(path.max, nearest + point)};
    std::vector<Raster<float>> octaves;
    bool whole = false;
    for (int octave = facts.finest_octave; octave <= top_dem_octave; ++octave) {
        const Grid grid = Grid::of_octave(octave);
        if (whole) {
            Raster<float> next = halved(octaves.back());
            if (!has_enough_data(next)) break;
            octaves.push_back(std::move(next));
            continue;
        }
        const Window all = grid.covering(facts.footprint);
        const Window window =
            all.clipped(grid.covering(path).grown(static_cast<int>(config.dem_stored_texels)));
        octaves.push_back(warp(heights, georeference, frame, grid, window, facts.datum_m));
        whole = window == all;
    }
    if (!has_enough_data(octaves.back()))
        throw InputError("{} has no heights near the site", dem.file.string());

    facts.hash = hash_of_dataset(*dataset, dem);
    facts.options = dem_options_text(dem);
    facts.reading = fmt::format("{}, {} x {}, {} round {:.5f}, {:.5f}; {}",
                                is_npy(dem) ? "NumPy" : dataset->GetDriverName(), georeference.size().x,
                                georeference.size().y, georeference.projection(), centre.latitude_deg,
                                centre.longitude_deg, heights.description());
    facts.lowest_m = heights.lowest_m();
    facts.highest_m = heights.highest_m();
    write_stored_dem(store, facts, octaves);
}

}  // namespace

void moonsite_ingest_dems(Config& config, const std::vector<fs::path>& stores) {
    if (!config.site.chosen) centre_site_on_finest(config);
    for (std::size_t i = 0; i < config.dems.size(); ++i) {
        if (config.dems[i].stored.empty()) ingest(config, config.dems[i], stores[i]);
    }
}

}  // namespace moonsite

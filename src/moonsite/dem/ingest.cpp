#include "moonsite/dem/ingest.h"

#include <fmt/ranges.h>

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/dataset.h"
#include "moonsite/dem/placement.h"
#include "moonsite/dem/resolution.h"
#include "moonsite/dem/warp.h"
#include "moonsite/terrain/relief/block.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {
namespace {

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

/// Each octave is read from the file while the stored window is only a part of it, and halved from the last
/// after that.
std::vector<Raster<float>> build_octaves(const Config& config, const DemFacts& facts, Heights& heights,
                                         const Georeference& georeference) {
    const SiteFrame frame(facts.site);
    const dvec2 nearest = glm::clamp(dvec2(0), facts.footprint.min, facts.footprint.max);
    Bounds path{nearest, nearest};
    for (const dvec2 point : config.rover.waypoints_m)
        path = {glm::min(path.min, nearest + point), glm::max(path.max, nearest + point)};
    std::vector<Raster<float>> octaves;
    bool whole = false;
    for (int octave = facts.finest_octave; octave <= top_dem_octave; ++octave) {
        if (whole) {
            Raster<float> next = halved(octaves.back());
            if (!has_enough_data(next)) break;
            octaves.push_back(std::move(next));
            continue;
        }
        const Grid grid = Grid::of_octave(octave);
        const Window all = grid.covering(facts.footprint);
        const Window window =
            all.clipped(grid.covering(path).grown(static_cast<int>(config.dem_stored_texels)));
        const auto direction = [&](int x, int y) { return frame.direction(grid.centre(x, y)); };
        octaves.push_back(warp(heights, georeference, {window, grid.texel_m, direction}, facts.datum_m));
        whole = window == all;
    }
    return octaves;
}

/// Empty unless the DEM goes round the Moon and covers most of it.
Raster<float> build_globe(const DemFacts& facts, Heights& heights, const Georeference& georeference) {
    if (!georeference.wraps() || georeference.size().y * facts.pixel_m < 2 * moon_radius_m) return {};
    const auto direction = [](int x, int y) {
        return direction_of({(y + 0.5) / globe_per_degree - 90, (x + 0.5) / globe_per_degree - 180});
    };
    return warp(heights, georeference,
                {globe_window, radians(1.0 / globe_per_degree) * moon_radius_m, direction}, facts.datum_m);
}

/// At most 0.7 of it: then all that a DEM of that resolution holds is inside the band that upsamples cleanly.
int octave_for(double resolution_m) {
    return std::ilogb(0.7 * resolution_m);
}

void ingest(const Config& config, const DemConfig& dem, const fs::path& store) {
    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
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
    facts.datum_m = std::round((heights.lowest_m() + heights.highest_m()) / 2);
    facts.finest_octave =
        std::clamp(octave_for(std::max(georeference.narrowest_at_m(frame.place()), facts.pixel_m / 8)),
                   std::ilogb(config.finest_texel_m), top_dem_octave);
    const std::vector<Raster<float>> octaves = build_octaves(config, facts, heights, georeference);
    if (!has_enough_data(octaves.back()))
        throw InputError("{} has no heights near the site", dem.file.string());
    const Raster<float> globe = build_globe(facts, heights, georeference);

    facts.resolution_m =
        dem.detail_below_m
            ? std::max(*dem.detail_below_m, facts.pixel_m)
            : true_resolution_m(octaves[0], std::ldexp(1.0, facts.finest_octave), facts.pixel_m);
    const int top_octave = facts.finest_octave + static_cast<int>(octaves.size()) - 1;
    facts.resolved_octave = std::clamp(octave_for(facts.resolution_m), facts.finest_octave, top_octave);

    facts.hash = hash_of_dataset(*dataset, dem);
    facts.options = dem_options_text(dem);
    facts.reading = fmt::format("{}, {} x {}, {} round {:.5f}, {:.5f}; {}",
                                is_npy(dem) ? "NumPy" : dataset->GetDriverName(), georeference.size().x,
                                georeference.size().y, georeference.projection(), centre.latitude_deg,
                                centre.longitude_deg, heights.description());
    facts.lowest_m = heights.lowest_m();
    facts.highest_m = heights.highest_m();
    write_stored_dem(store, facts, octaves, globe);
}

}  // namespace

void moonsite_ingest_dems(Config& config, const std::vector<fs::path>& stores) {
    place_site(config);
    for (std::size_t i = 0; i < config.dems.size(); ++i) {
        if (config.dems[i].stored.empty()) ingest(config, config.dems[i], stores[i]);
    }
}

}  // namespace moonsite

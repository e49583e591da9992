#include "moonsite/dem/ingest.h"

#include <fmt/ranges.h>

#include "moonsite/config/describe.h"
#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/dem/dataset.h"
#include "moonsite/dem/dequantise.h"
#include "moonsite/dem/moon_picture.h"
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
    constexpr int fewest_texels = 4;
    std::ptrdiff_t count = 0;
    for (int y = heights.window().y; y < heights.window().y_end() && count < fewest_texels; ++y)
        count += std::ranges::count_if(heights.row(y), [](float height) { return !std::isnan(height); });
    return count >= fewest_texels;
}

std::string hash_of_files(const std::vector<fs::path>& paths) {
    std::vector<std::string> hashes(paths.size());
    std::ranges::transform(paths, hashes.begin(), hash_of_file);
    return hashes.size() == 1 ? hashes[0] : hash_of({bytes_of(fmt::format("{}", fmt::join(hashes, "")))});
}

/// The octaves to read from the file: those of which only a part is stored, and the first that fits whole.
std::vector<Warp> plan_octaves(const Config& config, const DemFacts& facts,
                               const Georeference& georeference) {
    const SiteFrame frame(facts.site);
    const dvec2 nearest = glm::clamp(dvec2(0), facts.footprint.min, facts.footprint.max);
    Bounds path{nearest, nearest};
    for (const dvec2 point : config.rover.waypoints_m)
        path = {glm::min(path.min, nearest + point), glm::max(path.max, nearest + point)};
    std::vector<Warp> warps;
    for (int octave = facts.finest_octave; octave <= top_dem_octave; ++octave) {
        const Grid grid = Grid::of_octave(octave);
        const Window all = grid.covering(facts.footprint);
        const bool fits = static_cast<double>(all.width) * all.height <= square(2 * config.dem_stored_texels);
        const Window window =
            fits ? all : all.clipped(grid.covering(path).grown(static_cast<int>(config.dem_stored_texels)));
        const auto direction = [&](int x, int y) { return frame.direction(grid.centre(x, y)); };
        warps.emplace_back(georeference, Target{window, grid.texel_m, direction});
        if (window == all) break;
    }
    return warps;
}

Warp plan_globe(const Georeference& georeference, Content content) {
    // The globe's mesh is coarser than its picture.
    const int per_degree = content == Content::albedo ? 2 * usual_globe_per_degree : usual_globe_per_degree;
    const auto direction = [&](int x, int y) {
        return direction_of({(y + 0.5) / per_degree - 90, (x + 0.5) / per_degree - 180});
    };
    return {georeference, {globe_window(per_degree), radians(1.0 / per_degree) * moon_radius_m, direction}};
}

/// At most 0.7 of it: then all that a DEM of that resolution holds is inside the band that upsamples cleanly.
int octave_for(double resolution_m) {
    return std::ilogb(0.7 * resolution_m);
}

/// The pixel; or less where a cylindrical grid meets a pole, at which it bends sharply, or is a sliver beside
/// one.
double finest_needed_m(const Georeference& georeference, Place site) {
    const double pixel_m = georeference.pixel_m();
    const double to_pole_m = radians(90 - std::abs(site.latitude_deg)) * moon_radius_m;
    if (georeference.wraps() && to_pole_m < 2 * pixel_m) return pixel_m / 4;
    const dvec2 size = georeference.size();
    const double width_m = size.x * pixel_m / georeference.aspect_of_row(size.y / 2);
    return std::clamp(width_m / 4, pixel_m / 8, pixel_m);
}

std::string reading_of(const Tiles& tiles, const Heights& heights) {
    const Georeference& georeference = tiles.georeference();
    const Place centre = georeference.centre();
    std::string text = fmt::format(
        "{}, {} x {}, {} round {:.5f}, {:.5f}{}; {}", tiles.format(), georeference.size().x,
        georeference.size().y, georeference.projection(), centre.latitude_deg, centre.longitude_deg,
        georeference.was_corrected() ? " by its label's bounds" : "", heights.description());
    if (rounding_shows(heights.rounding_step_m(), georeference.pixel_m()))
        text += fmt::format("; rounding to {:.3g} m is smoothed", heights.rounding_step_m());
    return text;
}

/// All that is known before the pixels are read.
DemFacts first_facts(const Config& config, const Tiles& tiles, const Heights& heights) {
    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
    const Georeference& georeference = tiles.georeference();
    DemFacts facts;
    facts.name = tiles.name();
    facts.options = dem_options_text(tiles.dem());
    facts.reading = reading_of(tiles, heights);
    facts.site = frame.place();
    facts.footprint = footprint_of(georeference, frame);
    if (facts.footprint.area() == 0) {
        const Place centre = georeference.centre();
        throw InputError("{} lies round {:.3f}, {:.3f}, too far from the site to be seen",
                         tiles.dem().file.string(), centre.latitude_deg, centre.longitude_deg);
    }
    facts.pixel_m = georeference.pixel_m();
    if (tiles.dem().content == Content::height)
        facts.datum_m = std::round((heights.lowest_m() + heights.highest_m()) / 2);

    const double needed_m = finest_needed_m(georeference, facts.site);
    facts.finest_octave = std::clamp(octave_for(needed_m), std::ilogb(config.finest_texel_m), top_dem_octave);
    return facts;
}

void ingest(const Config& config, const Tiles& tiles, const fs::path& store) {
    const DemConfig& dem = tiles.dem();
    const Georeference& georeference = tiles.georeference();
    Heights heights(tiles);
    DemFacts facts = first_facts(config, tiles, heights);

    // Reproject each octave, and the globe, while the files are hashed.
    const std::vector<Warp> warps = plan_octaves(config, facts, georeference);
    const std::vector<fs::path> paths = tiles.paths();
    std::vector<Raster<float>> octaves(warps.size());
    Raster<float> globe;
    std::vector<std::function<void()>> jobs;
    jobs.reserve(warps.size() + 2);
    for (std::size_t i = 0; i < warps.size(); ++i)
        jobs.emplace_back([&, i] { octaves[i] = warps[i].apply(heights, facts.datum_m); });
    jobs.emplace_back([&] { facts.hash = hash_of_files(paths); });
    if (georeference.is_global())
        jobs.emplace_back(
            [&] { globe = plan_globe(georeference, dem.content).apply(heights, facts.datum_m); });
    in_parallel(jobs);
    if (!has_enough_data(octaves.back())) throw InputError("{} has no data near the site", dem.file.string());
    if (dem.content == Content::albedo && !globe.empty()) {
        if (!georeference.is_from_file() && !dem.west_deg) check_near_side(globe, dem);
        if (tiles.band().encoding().type == GDT_Byte && !dem.scale && undo_stretch(globe, octaves))
            facts.reading += ", with its contrast brought down to the Moon's";
    }

    // The coarser octaves are halved from the last.
    const auto top_octave = [&] { return facts.finest_octave + static_cast<int>(octaves.size()) - 1; };
    while (top_octave() < top_dem_octave) {
        Raster<float> next = halved(octaves.back());
        if (!has_enough_data(next)) break;
        octaves.push_back(std::move(next));
    }

    facts.resolution_m =
        dem.detail_below_m || dem.content == Content::albedo
            ? std::max(dem.detail_below_m.value_or(0), facts.pixel_m)
            : true_resolution_m(octaves[0], std::ldexp(1.0, facts.finest_octave), facts.pixel_m);
    facts.resolved_octave = std::clamp(octave_for(facts.resolution_m), facts.finest_octave, top_octave());
    facts.lowest_m = heights.lowest_m();
    facts.highest_m = heights.highest_m();
    write_stored_dem(store, facts, octaves, globe);
}

}  // namespace

void moonsite_ingest_dems(Config& config, const fs::path& folder) {
    const auto site = [&] { return Place{config.site.latitude_deg, config.site.longitude_deg}; };
    const Place before = site();
    std::vector<Tiles> rasters = Tiles::open(config.dems, before);
    place_site(config, rasters);
    const auto follows_site = [](const Tiles& tiles) {
        return tiles.georeference().is_on_site() || is_npy(tiles.dem());
    };
    if (site() != before && std::ranges::any_of(rasters, follows_site))
        rasters = Tiles::open(config.dems, site());
    std::ranges::move(Tiles::open(config.albedo.mosaics, site()), std::back_inserter(rasters));

    const auto store_of = [&](const Tiles& tiles) {
        return folder / store_name(tiles.dem().content, tiles.indices()[0]);
    };
    parallel_for_each(rasters, [&](const Tiles& tiles) { ingest(config, tiles, store_of(tiles)); });
    for (const Tiles& tiles : rasters) {
        std::vector<DemConfig>& list =
            tiles.dem().content == Content::albedo ? config.albedo.mosaics : config.dems;
        for (const std::size_t index : tiles.indices()) list[index].stored = store_of(tiles);
    }
}

}  // namespace moonsite

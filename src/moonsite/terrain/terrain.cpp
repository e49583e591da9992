#include "moonsite/terrain/terrain.h"

#include "moonsite/core/error.h"
#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

Place place_of(const Config& config) {
    return {config.site.latitude_deg, config.site.longitude_deg};
}

/// Coarsest first. Tiles of one raster share a store, which is opened once.
std::vector<StoredDem> open_stores(const std::vector<DemConfig>& sources, Place site,
                                   std::string_view option) {
    std::vector<StoredDem> dems;
    std::set<fs::path> opened;
    for (const DemConfig& source : sources) {
        if (!opened.insert(source.stored).second) continue;
        const DemFacts& facts = dems.emplace_back(source.stored).facts();
        if (facts.site != site) {
            throw InputError(
                "{} was stored for the site {},{}; for another site, give the file again with {}", facts.name,
                facts.site.latitude_deg, facts.site.longitude_deg, option);
        }
    }
    std::ranges::sort(dems, std::greater(), [](const StoredDem& dem) {
        return std::tie(dem.facts().resolution_m, dem.facts().pixel_m, dem.facts().hash);
    });
    return dems;
}

}  // namespace

Terrain::Terrain(Config config)
    : config_(std::move(config)),
      dems_(open_stores(config_.dems, place_of(config_), "--dem")),
      mosaics_(open_stores(config_.albedo.mosaics, place_of(config_), "--albedo")),
      relief_(config_),
      geography_(config_),
      craters_(config_, geography_, dems_),
      crater_relief_(craters_, dems_),
      rocks_(config_, craters_),
      soil_albedo_(config_.albedo, craters_, mosaics_),
      grain_(config_, soil_albedo_),
      ground_(relief_, crater_relief_, config_.craters, dems_),
      frame_(place_of(config_)) {
    const Raster<double> middle = ground(Grid{config_.finest_texel_m}, {-1, -1, 2, 2});
    const double origin_m = bilinear({-0.5, -0.5}, [&](int x, int y) { return middle.at(x, y); });
    shift_m_ = dems_.empty() ? -origin_m : 0;
    frame_ = SiteFrame(frame_.place(), origin_m + shift_m_);
}

int Terrain::octave_of(const Grid& grid) const {
    return std::clamp(std::ilogb(grid.texel_m), relief_.finest_octave(), top_dem_octave);
}

int Terrain::finest_stored_octave(const Bounds& area) const {
    const auto is_stored = [&](int octave) {
        const Grid grid = Grid::of_octave(octave);
        return ground_.is_stored(octave, resample_source(grid, grid, grid.covering(area)));
    };
    if (dems_.empty()) return relief_.finest_octave();
    int octave = top_dem_octave;
    while (octave > relief_.finest_octave() && is_stored(octave - 1)) --octave;
    return octave;
}

Sample Terrain::sample(const Grid& grid, const Window& window, Channels channels) const {
    channels.rock_height = channels.rock_height || channels.rock_id || channels.albedo;
    Sample result;
    if (channels.ground)
        result.ground = channels.enlarge ? enlarged_ground(grid, window) : ground(grid, window);
    if (channels.provenance) result.provenance = provenance(grid, window);
    if (channels.rock_id) result.rock_id = {window, 0};
    if (channels.rock_height) result.rock_height = {window, 0};

    const RockRasters rasters{grid, window, result.ground, result.rock_height, result.rock_id};
    if (rocks_.are_solid()) {
        result.solids = add_solids(channels, rasters);
    } else if (channels.rock_height) {
        rocks_.draw(grid, result.rock_height, result.rock_id);
    }
    if (channels.grain && grain_.shows_on(grid) && (channels.ground || channels.rock_height)) {
        Swatch grain = grain_.sample(grid, window);
        for_each_texel(window, [&](int x, int y) { rasters.add_soil(x, y, grain.height_m.at(x, y)); });
        result.grain_shade = std::move(grain.shade);
        result.grain_variance = grain.slope_variance;
    }
    if (channels.soil_albedo || channels.albedo) result.soil_albedo = soil_albedo_.sample(grid, window);
    if (channels.albedo) {
        result.albedo = Raster<float>(window);
        const auto rock = static_cast<float>(config_.rocks.albedo_ratio);
        for_each_texel(window, [&](int x, int y) {
            const float soil = result.grain_shade.empty() ? 1 : 1 + result.grain_shade.at(x, y);
            result.albedo.at(x, y) =
                result.soil_albedo.at(x, y) * (result.rock_height.at(x, y) > 0 ? rock : soil);
        });
    }
    return result;
}

SolidRock Terrain::solid_of(const Rock& rock) const {
    assert(rocks_.are_solid());
    SolidRock solid = rocks_.solid_of(rock);
    footings_.stand({&solid, 1}, {}, {});
    return solid;
}

std::vector<SolidRock> Terrain::add_solids(Channels channels, const RockRasters& rasters) const {
    const Grid& grid = rasters.grid;
    const Bounds area = grid.bounds(rasters.window);
    const double least_m = Rocks::least_texels * grid.texel_m;
    const double least_with_fillet_m = 2 * least_m;
    const bool wants_rocks = channels.rock_height || channels.solids;
    if (!wants_rocks && !(channels.ground && channels.fillets)) return {};
    const std::vector<SolidRock> near = rocks_.solids_near(area, wants_rocks ? least_m : least_with_fillet_m);

    // The ground under a rock of a few texels is as good as a plane, so drawing one needs no footing.
    const auto is_narrow = [&](const SolidRock& solid) { return solid.rock.diameter_m < 8 * least_m; };
    std::vector<SolidRock> standing;
    for (const SolidRock& solid : near) {
        if (!wants_rocks || !solid.touches(area)) continue;
        if (channels.rock_height && is_narrow(solid)) add_narrow_rock(solid, rasters);
        if (channels.solids || !is_narrow(solid)) standing.push_back(solid);
    }
    footings_.stand(standing, grid, rasters.ground);
    for (const SolidRock& solid : standing) {
        if (!channels.rock_height || is_narrow(solid)) continue;
        const Window box = grid.covering(solid.area()).clipped(rasters.window);
        Raster<double> beneath =
            channels.ground || box.empty() ? Raster<double>() : enlarged_ground(grid, box);
        add_upper_surface(
            solid, {grid, box, channels.ground ? rasters.ground : beneath, rasters.heights, rasters.ids});
    }

    for (const SolidRock& solid : near) {
        if (channels.fillets && solid.rock.diameter_m >= least_with_fillet_m) add_fillet(solid, rasters);
    }
    return channels.solids ? standing : std::vector<SolidRock>();
}

Raster<double> Terrain::enlarged_ground(const Grid& grid, const Window& window) const {
    const int stored = finest_stored_octave(grid.bounds(window));
    if (stored <= octave_of(grid)) return ground(grid, window);
    const Grid coarse = Grid::of_octave(stored);
    return resample(enlarged_ground(coarse, resample_source(coarse, grid, window)), coarse, grid, window);
}

Raster<double> Terrain::ground(const Grid& grid, const Window& window) const {
    const int octave = octave_of(grid);
    const Grid native = Grid::of_octave(octave);
    Raster<double> heights =
        grid == native
            ? ground_.heights(octave, window)
            : resample(ground_.heights(octave, resample_source(native, grid, window)), native, grid, window);

    const Raster<float> detail = crater_relief_.detail_at_output(
        octave, grid, heights,
        [&](int coarser, const Window& part) { return ground_.heights(coarser, part); });
    const double lift = crater_relief_.output_lift_m(octave, grid) + shift_m_;
    for (int y = window.y; y < window.y_end(); ++y) {
        std::ranges::transform(heights.row(y), detail.row(y), heights.row(y).begin(),
                               [lift](double h, float d) { return h + d + lift; });
    }
    return heights;
}

Raster<std::uint8_t> Terrain::provenance(const Grid& grid, const Window& window) const {
    Raster<std::uint8_t> sources(window, 0);
    std::uint8_t number = 0;
    for (const StoredDem& dem : dems_) {
        number += number < UINT8_MAX ? 1 : 0;
        const int octave = std::clamp(octave_of(grid), dem.finest_octave(), dem.top_octave());
        const Grid lattice = Grid::of_octave(octave);
        const Raster<float> real = dem.heights(octave, lattice.covering(grid.bounds(window)));
        if (real.empty()) continue;
        for_each_texel(window, [&](int x, int y) {
            const dvec2 texel = grid.centre(x, y) / lattice.texel_m;
            if (!std::isnan(real.at(floor_int(texel.x), floor_int(texel.y)))) sources.at(x, y) = number;
        });
    }
    return sources;
}

}  // namespace moonsite

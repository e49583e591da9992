#include "moonsite/terrain/terrain.h"

#include "moonsite/core/error.h"
#include "moonsite/terrain/relief/interpolation.h"
#include "moonsite/terrain/rocks/footing.h"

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
      craters_(config_, dems_),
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
    // A solid shows where it is above the soil.
    channels.ground = channels.ground || (rocks_.are_solid() && (channels.rock_height || channels.solids));

    Sample result;
    if (channels.ground)
        result.ground = channels.enlarge ? enlarged_ground(grid, window) : ground(grid, window);
    if (channels.provenance) result.provenance = provenance(grid, window);
    if (channels.rock_id) result.rock_id = {window, 0};
    if (channels.rock_height) result.rock_height = {window, 0};
    if (channels.ground && rocks_.are_solid()) add_solids(grid, channels, result);
    if (channels.grain && grain_.shows_on(grid) && (channels.ground || channels.albedo)) {
        Swatch grain = grain_.sample(grid, window);
        if (channels.ground)
            for_each_texel(window, [&](int x, int y) { result.ground.at(x, y) += grain.height_m.at(x, y); });
        result.grain_shade = std::move(grain.shade);
        result.grain_variance = grain.slope_variance;
    }
    if (channels.rock_height) {
        if (!rocks_.are_solid()) rocks_.draw(grid, result.rock_height, result.rock_id);
        for (const SolidRock& solid : result.solids)
            add_upper_surface(solid, grid, result.ground, result.rock_height, result.rock_id);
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
    stand({&solid, 1}, {}, {});
    return solid;
}

void Terrain::stand(std::span<SolidRock> solids, const Grid& grid, const Raster<double>& bare_ground) const {
    stand_all(solids, std::bind_front(&Terrain::enlarged_ground, this), grid, bare_ground);
}

void Terrain::add_solids(const Grid& grid, Channels channels, Sample& sample) const {
    const Bounds area = grid.bounds(sample.ground.window());
    const double least_with_fillet_m = 2 * Rocks::least_texels * grid.texel_m;
    const bool are_wanted = channels.rock_height || channels.solids;
    if (!are_wanted && !channels.fillets) return;
    const std::vector<SolidRock> near =
        rocks_.solids_near(area, are_wanted ? Rocks::least_texels * grid.texel_m : least_with_fillet_m);
    if (are_wanted) {
        std::ranges::copy_if(near, std::back_inserter(sample.solids), [&](const SolidRock& solid) {
            return Bounds{area.min - solid.area().size() / 2.0, area.max + solid.area().size() / 2.0}
                .contains(solid.rock.position);
        });
        stand(sample.solids, grid, sample.ground);
    }
    for (const SolidRock& solid : near) {
        if (channels.fillets && solid.rock.diameter_m >= least_with_fillet_m)
            add_fillet(solid, grid, sample.ground);
    }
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

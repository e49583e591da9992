#include "moonsite/terrain/relief/ground.h"

#include <ranges>

#include "moonsite/terrain/craters/ruggedness.h"
#include "moonsite/terrain/relief/creep.h"
#include "moonsite/terrain/relief/extrapolate.h"
#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

constexpr double swell_texels = 6;  // its radius

// Each DEM adds stages that must all be at hand while a block is made, or the work would multiply.
constexpr std::size_t cached_blocks = 400;
constexpr std::size_t cached_blocks_per_dem = 32;

// A coarse block is seldom asked for, but making it again takes every octave above it.
constexpr int blocks_kept_per_octave = 12;

bool has_gaps(const Raster<float>& heights, const Window& window) {
    int gaps = 0;
    for_each_texel(window, [&](int x, int y) { gaps += std::isnan(heights.at(x, y)) ? 1 : 0; });
    return gaps > 0;
}

}  // namespace

Ground::Ground(const Relief& relief, const CraterRelief& craters, const CraterConfig& crater_law,
               std::span<const StoredDem> dems)
    : relief_(&relief),
      craters_(&craters),
      top_octave_(std::max(relief.top_octave(), top_dem_octave)),
      cache_(cached_blocks + cached_blocks_per_dem * dems.size(),
             {[](const BlockName& name) { return name.octave; }, blocks_kept_per_octave}) {
    // The DEMs join one at a time, so that each is measured against the ground that the coarser ones make.
    for (std::size_t i = 0; i < dems.size(); ++i) {
        const StoredDem& dem = dems[i];
        const double offset_m = mean_above_ground(dem);
        offsets_m_.push_back(i == 0 ? 0 : offset_m);
        const dvec2 centre = dem.facts().footprint.centre();
        int changed_below = dem.top_octave();  // in its own top octave it only adds a stage
        if (i == 0) {
            datum_m_ = offset_m;
            changed_below = top_octave_ + 1;
        } else if (const int octave = swell_octave(centre); octave > dem.top_octave()) {
            swells_.push_back({octave, centre, offset_m});
            changed_below = octave + 1;
        }
        dems_ = dems.first(i + 1);
        gains_.emplace_back(dem, relief, crater_law);
        cache_.erase_if([&](const BlockName& name) { return name.octave < changed_below; });
    }
}

/// Between unconnected DEMs a swell may span no more than their separation; under a coarser one, half its
/// texel.
int Ground::swell_octave(dvec2 centre) const {
    int octave = top_octave_;
    for (const StoredDem& other : dems_) {
        const Bounds& covered = other.facts().footprint;
        const double apart_m = glm::distance(centre, glm::clamp(centre, covered.min, covered.max));
        const int fits_between = std::ilogb(apart_m / swell_texels + 1e-9);
        octave = std::min(octave, std::max(other.resolved_octave() - 1, fits_between));
    }
    return octave;
}

double Ground::mean_above_ground(const StoredDem& dem) const {
    const int octave = dem.top_octave();
    const Raster<double> ground = heights(octave, dem.stored_window(octave));
    double sum = 0;
    int count = 0;
    for_each_texel(ground.window(), [&](int x, int y) {
        if (std::isnan(dem.height(octave, x, y))) return;
        sum += dem.facts().datum_m + dem.height(octave, x, y) - ground.at(x, y);
        ++count;
    });
    return sum / std::max(count, 1);
}

Raster<double> Ground::heights(int octave, const Window& window) const {
    Raster<double> result(window);
    gather(octave, finished(), 0, result);
    return result;
}

bool Ground::is_stored(int octave, Window window) const {
    // A block reads this far round itself in its parent, to upsample it and to find its craters' datums.
    constexpr int parent_margin = 13;
    for (; octave <= top_dem_octave; ++octave) {
        window = whole_blocks(window);
        for (const StoredDem& dem : std::views::reverse(dems_)) {
            if (!dem.has_octave(octave)) continue;
            const Window read = window.grown(extrapolation_reach).clipped(dem.extent(octave));
            if (!dem.is_stored(octave, read)) return false;
            window = whole_blocks(window.joined(read));
        }
        window = window.coarsened(2).grown(parent_margin);
    }
    return true;
}

template <class T>
void Ground::gather(int octave, Stage stage, double base_m, Raster<T>& heights) const {
    for_each_texel(blocks_touching(heights.window()), [&](int i, int j) {
        const auto source = block(octave, {i, j}, stage);
        const Window part = heights.window().clipped(source->above_base.window());
        const auto shift = static_cast<T>(source->base_m - base_m);
        for (int y = part.y; y < part.y_end(); ++y) {
            const float* in = &source->above_base.at(part.x, y);
            std::transform(in, in + part.width, &heights.at(part.x, y),
                           [shift](float h) { return shift + h; });
        }
    });
}

std::shared_ptr<const Block> Ground::block(int octave, ivec2 index, Stage stage) const {
    const Window reach = block_window(index).grown(extrapolation_reach);
    const auto matters = [&](const StoredDem& dem) {
        return dem.has_octave(octave) && !reach.clipped(dem.extent(octave)).empty();
    };
    // A DEM that is out of reach changes nothing, so the block beneath it serves.
    while (stage.kind == Stage::Kind::joined && !matters(dems_[stage.dem])) stage = beneath(stage.dem);
    return cache_.get({octave, index.x, index.y, stage}, [&] {
        return stage.kind == Stage::Kind::joined ? joined_block(octave, index, stage.dem)
                                                 : refined_block(octave, index, stage);
    });
}

Block Ground::refined_block(int octave, ivec2 index, Stage stage) const {
    const Window window = block_window(index);
    const bool only_detail = stage.kind == Stage::Kind::detail;
    const int top = only_detail ? dems_[stage.dem].resolved_octave() - 1 : top_octave_;
    const double level_m = only_detail ? 0 : datum_m_;
    const Stage parent_stage = only_detail ? stage : finished();
    assert(octave <= top);

    // Start from the parent, with the height at the block's middle as the base; or at the top, from level.
    Block result;
    Raster<float> parent(upsample_source(window));
    if (octave == top) {
        result = {level_m, Raster<float>(window, 0)};
    } else {
        const ivec2 middle = index * block_side / 2;
        Raster<double> base({middle.x, middle.y, 1, 1});
        gather(octave + 1, parent_stage, 0, base);
        result.base_m = base.at(middle.x, middle.y);
        gather(octave + 1, parent_stage, result.base_m, parent);
        result.above_base = upsample(parent, window);
    }

    add_relief(octave, index, stage, parent, result.above_base);

    // Dig its craters, and put back the mean height that they take away.
    craters_->add_to_ground(octave, result, [&](int coarser, const Window& part) {
        Raster<double> heights(part, level_m);
        if (coarser <= top) gather(coarser, parent_stage, 0, heights);
        return heights;
    });
    result.base_m += craters_->ground_lift_m(octave);
    add_swells(octave, result.above_base);
    if (!only_detail) geography().add_levels(octave, result.above_base);
    return result;
}

void Ground::add_relief(int octave, ivec2 index, Stage stage, const Raster<float>& parent,
                        Raster<float>& heights) const {
    const Window window = heights.window();
    const bool crept = creeps(relief_->law(), octave) && stage.kind != Stage::Kind::detail;
    const std::array gains{dem_gains(octave, window.grown(1), stage),
                           relief_->patches(octave, window.grown(1)),
                           geography().relief_gains(octave, window.grown(1))};
    const double band_slope = relief_->band_slope(octave);
    const Raster<float> rubble =
        band_slope > 0 ? rubble_slopes(craters_->craters(), octave, window) : Raster<float>();
    if (!crept && rubble.empty() && std::ranges::all_of(gains, &Raster<float>::empty)) {
        relief_->add_band(octave, index, heights);
        return;
    }

    // The craters' rubble is the band again, on top of the ground's own share of it.
    Raster<float> band(window.grown(1), 0);
    relief_->add_band(octave, index, band);
    const auto per_slope = static_cast<float>(1 / band_slope);
    for_each_texel(rubble.window(),
                   [&](int x, int y) { heights.at(x, y) += per_slope * rubble.at(x, y) * band.at(x, y); });
    for (const Raster<float>& gain : gains)
        for_each_texel(gain.window(), [&](int x, int y) { band.at(x, y) *= gain.at(x, y); });
    if (crept) {
        add_crept_band(relief_->law(), octave, band, parent, heights);
    } else {
        for_each_texel(window, [&](int x, int y) { heights.at(x, y) += band.at(x, y); });
    }
}

Raster<float> Ground::dem_gains(int octave, const Window& window, Stage stage) const {
    if (stage.kind == Stage::Kind::detail) {
        const float gain = gains_[stage.dem].in_octave(octave);
        return gain == 1 ? Raster<float>() : Raster<float>(window, gain);
    }
    // Below a DEM's finest octave the statistical ground is its detail, and takes its gain where it has data.
    const Grid grid = Grid::of_octave(octave);
    Raster<float> gains;
    for (std::size_t i = 0; i < dems_.size(); ++i) {
        const StoredDem& dem = dems_[i];
        const Window covered = window.clipped(dem.extent(octave));
        if (octave >= dem.finest_octave() || covered.empty()) continue;
        const float gain = gains_[i].in_octave(octave);
        if (gains.empty() && gain == 1) continue;
        if (gains.empty()) gains = {window, 1};
        const Grid finest = Grid::of_octave(dem.finest_octave());
        const auto has_data = [&](int x, int y) {
            return std::isnan(dem.height(dem.finest_octave(), x, y)) ? 0 : 1;
        };

        // Most blocks lie wholly on the DEM.
        int gaps = 0;
        for_each_texel(finest.covering(grid.bounds(covered)).grown(1),
                       [&](int x, int y) { gaps += 1 - has_data(x, y); });
        for_each_texel(covered, [&](int x, int y) {
            const double weight =
                gaps == 0 ? 1 : smooth_step(2 * bilinear(finest.index(grid.centre(x, y)), has_data) - 1);
            gains.at(x, y) =
                weight > 0.999 ? gain : gains.at(x, y) + static_cast<float>(weight) * (gain - gains.at(x, y));
        });
    }
    return gains;
}

void Ground::add_swells(int octave, Raster<float>& heights) const {
    const Grid grid = Grid::of_octave(octave);
    const double radius_m = swell_texels * grid.texel_m;
    for (const Swell& swell : swells_) {
        if (swell.octave != octave) continue;
        const Window reached = grid.covering(Bounds::around(swell.centre, radius_m));
        for_each_texel(reached.clipped(heights.window()), [&](int x, int y) {
            const double inward = 1 - glm::distance(grid.centre(x, y), swell.centre) / radius_m;
            heights.at(x, y) += static_cast<float>(swell.height_m * smooth_step(inward));
        });
    }
}

Raster<float> Ground::detailed_dem(int octave, const Window& window, int dem) const {
    Raster<float> real = dems_[dem].heights(octave, window);
    if (real.empty() || octave >= dems_[dem].resolved_octave()) return real;
    Raster<float> detail(window);
    gather(octave, {Stage::Kind::detail, dem}, 0, detail);
    for_each_texel(window, [&](int x, int y) { real.at(x, y) += detail.at(x, y); });
    return real;
}

Block Ground::joined_block(int octave, ivec2 index, int dem) const {
    const Window window = block_window(index);
    const double dem_datum_m = dems_[dem].facts().datum_m;

    // Where the DEM covers the whole block, nothing beneath it shows.
    Raster<float> real = detailed_dem(octave, window, dem);
    if (!real.empty() && !has_gaps(real, window)) return {dem_datum_m, std::move(real)};

    // Otherwise add its difference from the ground beneath, continued a little way into the gaps.
    Block result{block(octave, index, beneath(dem))->base_m, Raster<float>(window)};
    gather(octave, beneath(dem), result.base_m, result.above_base);
    const Window reach = window.grown(extrapolation_reach);
    real = detailed_dem(octave, reach.clipped(dems_[dem].extent(octave)), dem);
    if (real.empty()) return result;
    Raster<double> under(real.window());
    gather(octave, beneath(dem), dem_datum_m, under);
    Raster<double> difference(reach, std::nan(""));
    for_each_texel(real.window(),
                   [&](int x, int y) { difference.at(x, y) = real.at(x, y) - under.at(x, y); });
    add_extrapolated(difference, result.above_base);
    return result;
}

}  // namespace moonsite

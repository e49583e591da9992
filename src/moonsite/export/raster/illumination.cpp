// Horizons by a cascade. Each lattice, twice as coarse as the last, looks twice as far and hands its horizon
// down, so the whole 250 km costs a third more than the nearest few texels.
//
// Heights here are the site's Cartesian z. That takes in the curvature, and gives the Sun one azimuth and
// one slope for every texel, since the map is orthographic.
#include "moonsite/export/raster/illumination.h"

#include <map>

#include "moonsite/geo/sky.h"
#include "moonsite/io/files.h"
#include "moonsite/site/measured_ground.h"

namespace moonsite {
namespace {

/// How far each lattice looks, in its own texels.
int sight(const Grid& grid) {
    return std::min(48, ceil_int(horizon_reach_m / grid.texel_m));
}

double sight_m(const Grid& grid) {
    return sight(grid) * grid.texel_m;
}

struct SunPosition {
    double slope;
    double strength;        ///< 1, except in an eclipse.
    double light_from = 0;  ///< The strengths of this one and of all higher ones in its sector.
};

/// The Sun's positions within one degree of azimuth.
struct Sector {
    dvec2 heading{0};
    std::vector<SunPosition> suns;  ///< Ascending.

    double light_above(double slope) const {
        const auto first_lit = std::ranges::upper_bound(suns, slope, {}, &SunPosition::slope);
        return first_lit == suns.end() ? 0 : first_lit->light_from;
    }
};

std::vector<Sector> sun_sectors(const Terrain& terrain, std::span<const Instant> times) {
    std::map<int, Sector> by_degree;
    for (const Instant time : times) {
        const Sky sky = sky_from_site(terrain.frame(), time);
        Sector& sector = by_degree[floor_int(azimuth_deg(sky.sun))];
        sector.heading += glm::normalize(dvec2(sky.sun));
        sector.suns.push_back({sky.sun.z / glm::length(dvec2(sky.sun)), sun_strength(terrain, sky)});
    }
    std::vector<Sector> sectors;
    for (auto& [degree, sector] : by_degree) {
        sector.heading = glm::normalize(sector.heading);
        std::ranges::sort(sector.suns, {}, &SunPosition::slope);
        double light = 0;
        for (std::size_t i = sector.suns.size(); i-- > 0;)
            sector.suns[i].light_from = light += sector.suns[i].strength;
        sectors.push_back(std::move(sector));
    }
    return sectors;
}

bool has_eclipse(const Sector& sector) {
    return std::ranges::any_of(sector.suns, [](const SunPosition& sun) { return sun.strength < 1; });
}

/// One lattice of the cascade. An eye at height z has its horizon at the slope `x - y * z` of `horizon`: x
/// and y are the height of the ground that forms it, and 1, over its distance.
struct Stage {
    Grid grid;
    Raster<double> z;
    Raster<dvec2> horizon;

    double slope(int x, int y) const { return horizon.at(x, y).x - horizon.at(x, y).y * z.at(x, y); }
};

/// Finest first.
std::vector<Stage> cascade(const SiteFrame& frame, const RasterLayer& height, Grid grid, Window window) {
    std::vector<Stage> stages;
    do {
        if (!stages.empty()) {
            const Grid coarser = Grid::of_octave(std::ilogb(grid.texel_m * std::numbers::sqrt2) + 1);
            window = coarser.covering(grid.bounds(window)).grown(1);
            grid = coarser;
        }
        Raster<double> z = height.sample(grid, window.grown(sight(grid) + 1));
        for_each_texel(z.window(), [&](int x, int y) {
            z.at(x, y) = frame.cartesian(grid.centre(x, y), z.at(x, y) - frame.origin_height_m()).z;
        });
        stages.push_back({grid, std::move(z), Raster<dvec2>(window)});
    } while (sight_m(grid) < horizon_reach_m);
    return stages;
}

/// Raises `slopes` to those from row `y` to the ground `offset` texels and `distance_m` away. The offset is
/// the same for the whole row, so the loop is over plain vectors.
void look(const Stage& stage, int y, dvec2 offset, double distance_m, std::span<double> slopes) {
    const int first = stage.horizon.window().x;
    const ivec2 whole(floor_int(offset.x), floor_int(offset.y));
    const dvec2 f = offset - dvec2(whole);
    const double* eye = &stage.z.at(first, y);
    const double* south = &stage.z.at(first + whole.x, y + whole.y);
    const double* north = south + stage.z.stride();
    const double nearness = 1 / distance_m;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
        const double ground = (south[i] * (1 - f.x) + south[i + 1] * f.x) * (1 - f.y) +
                              (north[i] * (1 - f.x) + north[i + 1] * f.x) * f.y;
        slopes[i] = std::max(slopes[i], (ground - eye[i]) * nearness);
    }
}

dvec2 horizon_at(const Stage& stage, dvec2 position) {
    const dvec2 index = stage.grid.index(position);
    return {bilinear(index, [&](int x, int y) { return stage.horizon.at(x, y).x; }),
            bilinear(index, [&](int x, int y) { return stage.horizon.at(x, y).y; })};
}

/// Fills a stage's horizons from the ground beyond `nearest_m`, and from those of the `coarser` one.
void find_horizons(Stage& stage, const Stage* coarser, dvec2 heading, double nearest_m) {
    const Window window = stage.horizon.window();
    const double texel_m = stage.grid.texel_m;
    const int first_step = floor_int(nearest_m / texel_m) + 1;
    const int last_step = sight(stage.grid);
    const double nearness = 2 / ((first_step + last_step) * texel_m);
    std::vector<double> slopes(window.width);
    for (int y = window.y; y < window.y_end(); ++y) {
        std::ranges::fill(slopes, -std::numeric_limits<double>::max());
        for (int step = first_step; step <= last_step; ++step)
            look(stage, y, heading * static_cast<double>(step), step * texel_m, slopes);
        for (int x = window.x; x < window.x_end(); ++x) {
            const double slope = slopes[x - window.x];
            dvec2& horizon = stage.horizon.at(x, y);
            if (coarser != nullptr) horizon = horizon_at(*coarser, stage.grid.centre(x, y));
            if (coarser == nullptr || stage.slope(x, y) < slope)
                horizon = {slope + nearness * stage.z.at(x, y), nearness};
        }
    }
}

}  // namespace

double sun_strength(const Terrain& terrain, const Sky& sky) {
    return terrain.config().light.eclipses ? uneclipsed(sky) : 1;
}

RasterLayer illumination_layer(const Terrain& terrain, bool rocks, std::span<const Instant> times) {
    const SiteFrame frame = terrain.frame();
    const std::vector<Sector> sectors = sun_sectors(terrain, times);
    const auto sample = [frame, height = height_layer(terrain, rocks), sectors,
                         count = static_cast<double>(times.size())](const Grid& grid, const Window& window) {
        std::vector<Stage> stages = cascade(frame, height, grid, window);
        Raster<double> lit(window, 0);
        for (const Sector& sector : sectors) {
            for (std::size_t i = stages.size(); i-- > 0;) {
                find_horizons(stages[i], i + 1 < stages.size() ? &stages[i + 1] : nullptr, sector.heading,
                              i > 0 ? sight_m(stages[i - 1].grid) : 0);
            }
            for_each_texel(window,
                           [&](int x, int y) { lit.at(x, y) += sector.light_above(stages[0].slope(x, y)); });
        }
        for_each_texel(window, [&](int x, int y) { lit.at(x, y) /= count; });
        return lit;
    };
    return {"illumination",
            "",
            1,
            {{Filter::bilinear, sample}},
            hash_of({bytes_of(times)}) + (rocks ? "" : " without rocks") +
                (std::ranges::any_of(sectors, has_eclipse) ? " with eclipses" : "")};
}

}  // namespace moonsite

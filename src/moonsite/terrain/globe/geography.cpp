#include "moonsite/terrain/globe/geography.h"

#include "moonsite/geo/frame.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/relief/block.h"
#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

constexpr int marking_octave = 13;
constexpr Grid marking_grid{1U << marking_octave};

/// The site's own law supplies the large craters that are centred this near.
constexpr double own_craters_to_m = 60e3;

bool is_at_home(const Bounds& area) {
    return glm::length(glm::max(glm::abs(area.min), glm::abs(area.max))) <= home_m;
}

/// How much stronger an octave's relief is in the highlands than on the maria, by the laws of their presets.
double highland_over_mare(int octave) {
    constexpr double texels_per_wave = 6.25;
    const double wavelength_m = std::ldexp(texels_per_wave, octave);
    return std::pow(std::max(wavelength_m / 60, 1.0), 1.09 - 0.9) *
           std::pow(std::max(wavelength_m / 45e3, 1.0), 0.9 - 0.3);
}

}  // namespace

Geography::Geography(const Config& config) : on_mare_(is_on_mare(config)) {
    // A slope that the user asked for holds everywhere.
    if (!config.globe.mapped || !config.globe.through_site || config.slope.median_deg > 0) return;
    const Face face(config);
    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
    markings_ = Raster<Marking>(marking_grid.covering(Bounds::around({0, 0}, reach_m)).grown(1));
    const Window& window = markings_.window();
    std::vector<dvec3> directions(window.width);
    for (int y = window.y; y < window.y_end(); ++y) {
        for (int x = window.x; x < window.x_end(); ++x)
            directions[x - window.x] = frame.direction(marking_grid.centre(x, y));
        std::ranges::copy(face.at(directions), markings_.row(y).begin());
    }

    // Ground that was asked to have no relief, or no craters, has none of the globe's either.
    if (config.relief.rms_at_1m_m > 0) step_m_ = on_mare_ ? -lava_level_m : lava_level_m;
    if (craters_wider_than(config.craters, least_impact_m) > 0) map_craters(face, config);
}

void Geography::map_craters(const Face& face, const Config& config) {
    constexpr double ejecta_radii = 2.5;
    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
    for (auto [centre, crater] :
         impacts_on(face, config, 0, frame.axes()[2], std::asin(reach_m / moon_radius_m))) {
        crater.position = frame.map_position(centre);
        const double distance_m = glm::length(crater.position);
        const bool supplied =
            distance_m < own_craters_to_m && crater.diameter_m <= config.craters.max_diameter_m;
        if (!supplied && distance_m > home_m + ejecta_radii * crater.radius_m()) craters_.push_back(crater);
    }
}

Marking Geography::marking(dvec2 position) const {
    const dvec2 index = marking_grid.index(glm::clamp(position, -reach_m, reach_m));
    const ivec2 corner(floor_int(index.x), floor_int(index.y));
    const glm::vec2 past = index - dvec2(corner);
    const auto along_row = [&](int y) {
        const Marking* west = &markings_.at(corner.x, y);
        return glm::mix(glm::vec2(west[0].offshore, west[0].glow), glm::vec2(west[1].offshore, west[1].glow),
                        past.x);
    };
    const glm::vec2 mixed = glm::mix(along_row(corner.y), along_row(corner.y + 1), past.y);
    return {mixed.x, mixed.y};
}

bool Geography::displaces_old_or_large(const Crater& crater) const {
    const double distance_m = glm::length(crater.position);
    if (crater.diameter_m >= least_impact_m && distance_m >= own_craters_to_m) return true;
    return !on_mare_ && crater.age_myr > lava_age_myr && distance_m > home_m &&
           marking(crater.position).mare() > 0.5;
}

double Geography::otherness(int octave, int x, int y) const {
    const Grid grid = Grid::of_octave(octave);
    const dvec2 position = grid.centre(x, y);
    const double away = smooth_step((glm::length(position) - home_m) / grid.texel_m / 2 - 0.75);
    if (away == 0) return 0;
    const double mare = marking(position).mare();
    return away * (on_mare_ ? 1 - mare : mare);
}

Raster<float> Geography::relief_gains(int octave, const Window& window) const {
    constexpr int finest_changed = 5;
    constexpr int finest_nodes = 12;
    const Grid grid = Grid::of_octave(octave);
    if (!is_mapped() || octave < finest_changed || is_at_home(grid.bounds(window))) return {};
    const int nodes = std::max(octave + 1, finest_nodes);
    const double other_gain = on_mare_ ? highland_over_mare(octave) : 1 / highland_over_mare(octave);
    return enlarged(Grid::of_octave(nodes), grid, window,
                    [&](int x, int y) { return 1 + (other_gain - 1) * otherness(nodes, x, y); });
}

void Geography::add_levels(int octave, Raster<float>& heights) const {
    if (octave != top_dem_octave || step_m_ == 0) return;
    for_each_texel(heights.window(), [&](int x, int y) {
        heights.at(x, y) += static_cast<float>(step_m_ * otherness(octave, x, y));
    });
}

Raster<float> Geography::albedo(const Grid& grid, const Window& window) const {
    constexpr double fading_m = 25e3;
    Raster<float> albedo(window, 1);
    if (!is_mapped() || is_at_home(grid.bounds(window))) return albedo;
    const double per_site = on_mare_ ? 1 / mare_albedo : 1;
    for_each_texel(window, [&](int x, int y) {
        const dvec2 position = grid.centre(x, y);
        const double away = smooth_step((glm::length(position) - home_m) / fading_m);
        albedo.at(x, y) = static_cast<float>(1 + away * (per_site * marking(position).albedo() - 1));
    });
    return albedo;
}

}  // namespace moonsite

#include "moonsite/terrain/globe/face.h"

#include "moonsite/config/places.h"
#include "moonsite/core/raster.h"

namespace moonsite {
namespace {

/// Of the samples before, nearest to and after a point that is `offset` past the nearest.
dvec3 quadratic_spline(double offset) {
    return {square(0.5 - offset) / 2, 0.75 - square(offset), square(0.5 + offset) / 2};
}

/// For each square degree, and one more all round: 1 if it is mare, and the share of mare within about 100
/// km.
const Raster<glm::vec2>& map_of_maria() {
    static const Raster<glm::vec2> map = [] {
        constexpr int reach = 4;
        const Window degrees = Window{0, 0, 361, 181}.grown(1);
        const auto blurred = [](auto value) {
            float sum = 0;
            for (int i = -reach; i <= reach; ++i)
                sum += static_cast<float>(reach + 1 - std::abs(i)) * value(i);
            return sum / square(reach + 1);
        };
        Raster<float> mare(degrees.grown(reach));
        for_each_texel(mare.window(), [&](int x, int y) { mare.at(x, y) = is_mapped_as_mare(x, y) ? 1 : 0; });
        Raster<float> rows({degrees.x, mare.window().y, degrees.width, mare.window().height});
        for_each_texel(rows.window(), [&](int x, int y) {
            rows.at(x, y) = blurred([&](int i) { return mare.at(x + i, y); });
        });
        Raster<glm::vec2> both(degrees);
        for_each_texel(degrees, [&](int x, int y) {
            both.at(x, y) = {mare.at(x, y), blurred([&](int j) { return rows.at(x, y + j); })};
        });
        return both;
    }();
    return map;
}

/// That map, with its squares rounded off.
glm::vec2 mapped_mare(const Raster<glm::vec2>& map, const glm::vec3& direction) {
    const dvec2 place = degrees(dvec2(std::atan2(direction.y, direction.x),
                                      std::asin(std::clamp(direction.z, -1.0F, 1.0F)))) +
                        dvec2(180, 90);
    const ivec2 nearest(place);
    const glm::vec3 across = quadratic_spline(place.x - nearest.x - 0.5);
    const glm::vec3 up = quadratic_spline(place.y - nearest.y - 0.5);
    glm::vec2 shares(0);
    for (int j = 0; j < 3; ++j) {
        const glm::vec2* row = &map.at(nearest.x - 1, nearest.y + j - 1);
        shares += up[j] * (across[0] * row[0] + across[1] * row[1] + across[2] * row[2]);
    }
    return shares;
}

}  // namespace

double Marking::albedo() const {
    // The lava is thin near its shore, and the land there is dusted with it.
    const double darkness = 0.3 * mare() + 0.7 * smooth_step(offshore / 1.05 + 0.5);
    return 1 + (mare_albedo - 1) * darkness + glow;
}

Face::Face(const Config& config)
    : site_(direction_of({config.site.latitude_deg, config.site.longitude_deg})),
      on_mare_(is_on_mare(config)),
      shores_(globe_key(config, GlobeTrait::shores), {32, 100, 420, 0.3, 0.12}),
      mottling_(globe_key(config, GlobeTrait::mottling), {56, 10, 380, 0.3, 0.06}) {
    Random random(globe_key(config, GlobeTrait::rays));
    for (const NamedPlace& crater : named_places()) {
        if (crater.rays_m == 0) continue;
        Rays& rays = rays_.emplace_back(
            Rays{SiteFrame(crater.place).axes(), crater.diameter_m / 2, crater.rays_m, {}});
        // A few are long.
        for (float& length : rays.lengths)
            length = static_cast<float>(0.15 + 0.85 * std::pow(random.uniform(), 3.5));
    }
}

double Face::Rays::glow(const dvec3& direction) const {
    constexpr double of_halo = 0.17;
    constexpr double of_rays = 0.16;
    const dvec3 local = direction * axes;
    const double distance_m = moon_radius_m * glm::distance(direction, axes[2]);
    const auto count = static_cast<double>(lengths.size());
    const double azimuth = (std::atan2(local.y, local.x) / (2 * pi) + 1) * count;
    const auto along = [&](std::size_t ray) {
        return smooth_step(1.5 - 1.5 * distance_m / (reach_m * lengths[ray % lengths.size()]));
    };
    const auto ray = static_cast<std::size_t>(azimuth);
    return of_rays * std::lerp(along(ray), along(ray + 1), smooth_step(azimuth - static_cast<double>(ray))) +
           of_halo * smooth_step(1.25 - distance_m / (3 * crater_radius_m));
}

std::vector<Marking> Face::at(std::span<const dvec3> directions) const {
    constexpr double site_matters_to_m = 70e3;
    constexpr double sway_of_site = 1.5;
    const std::vector<float> shores = shores_.at(directions);
    const std::vector<float> mottling = mottling_.at(directions);
    const Raster<glm::vec2>& map = map_of_maria();
    std::vector<Marking> markings(directions.size());
    for (std::size_t i = 0; i < directions.size(); ++i) {
        const dvec3& direction = directions[i];
        const auto is_within = [&](const dvec3& centre, double reach_m) {
            return glm::dot(direction, centre) > 1 - square(reach_m / moon_radius_m) / 2;
        };

        // Noise frays the shores, and leaves the open highlands and maria alone.
        const glm::vec2 shares = mapped_mare(map, direction);
        const double mapped = shares.x;
        double offshore = mapped - 0.5 + shores[i] * (0.3 + 4 * mapped * (1 - mapped));
        if (is_within(site_, site_matters_to_m)) {
            const double inward_m = site_matters_to_m - moon_radius_m * glm::distance(direction, site_);
            offshore += (on_mare_ ? sway_of_site : -sway_of_site) *
                        smooth_step(inward_m / (site_matters_to_m - home_m));
        }

        double rayed = 0;
        for (const Rays& rays : rays_)
            rayed += is_within(rays.axes[2], rays.reach_m) ? rays.glow(direction) : 0;
        constexpr double clumping = 2;
        // Impacts have mixed the two soils, so islands are dark and inlets light.
        const double mixing = (mare_albedo - 1) * (shares.y - mapped) * (0.8 - 0.4 * mapped);
        const double glow = mixing + mottling[i] * (1 - 0.35 * mapped) + rayed * (1 + clumping * shores[i]);
        markings[i] = {static_cast<float>(offshore), static_cast<float>(glow)};
    }
    return markings;
}

}  // namespace moonsite

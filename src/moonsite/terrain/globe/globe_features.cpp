#include "moonsite/terrain/globe/globe_features.h"

#include <glm/vec4.hpp>

#include "moonsite/core/parallel.h"
#include "moonsite/core/random.h"
#include "moonsite/geo/frame.h"
#include "moonsite/terrain/craters/crater_profile.h"
#include "moonsite/terrain/features/laws.h"
#include "moonsite/terrain/globe/globe.h"

namespace moonsite {
namespace {

struct Mare {
    Place centre;
    double diameter_km;
};

// Rounded, and Procellarum and Frigoris as chains of circles.
constexpr std::array<Mare, 24> maria{{
    {{33, -16}, 1150}, {{28, 17}, 680},   {{8, 31}, 780},    {{17, 59}, 520},   {{-6, 52}, 680},
    {{-15, 35}, 340},  {{-24, -39}, 420}, {{-20, -16}, 640}, {{-10, -23}, 380}, {{7, -29}, 520},
    {{13, 4}, 250},    {{2, 1}, 220},     {{18, -55}, 1050}, {{40, -58}, 750},  {{-2, -45}, 700},
    {{56, -30}, 280},  {{58, -8}, 270},   {{57, 12}, 290},   {{55, 32}, 280},   {{-19, -93}, 300},
    {{-1, 87}, 370},   {{13, 86}, 300},   {{27, 148}, 280},  {{-34, 164}, 280},
}};

struct Impact {
    dvec3 centre;
    double diameter_m;
    double age;  ///< From 1 for the oldest to 0.
    double wear;
    double tint;  ///< Of its floor and ejecta.
};

/// Oldest first. Of the 400 over 20 km on each million square kilometres, later ones leave about half.
std::vector<Impact> impacts(const Config& config, double smallest_m) {
    const double count = 400e-12 * 4 * pi * square(moon_radius_m) * std::pow(20e3 / smallest_m, 1.8);
    Random random(Key(config.seed, Layer::globe).hashed_with(1));
    std::vector<Impact> result(static_cast<std::size_t>(count));
    double age = 1;
    for (Impact& impact : result) {
        const Place place{degrees(std::asin(random.uniform(-1, 1))), random.uniform(-180, 180)};
        const double diameter_m = std::min(smallest_m / std::pow(random.uniform(), 1 / 1.8), 900e3);
        age -= 1 / count;
        impact = {direction_of(place), diameter_m, age, 0.0002 + 0.006 * age * age,
                  random.uniform(-0.07, 0.07)};
    }
    return result;
}

/// By radius, in 64ths: how much of the older ground goes, and where the floor's tint, a bright wall and a
/// halo lie.
const std::vector<glm::vec4>& crater_zones() {
    static const std::vector<glm::vec4> zones = [] {
        std::vector<glm::vec4> table;
        for (int i = 0; i <= 7 * 64; ++i) {
            const double r = (i + 0.5) / 64;
            table.emplace_back(0.7 * smooth_step((1.3 - r) / 0.5), smooth_step(1.5 - r),
                               smooth_step(1 - std::abs(r - 0.85) / 0.35),
                               smooth_step(2 - r / 3) / (1 + r * r / 3));
        }
        return table;
    }();
    return zones;
}

void strike(const Impact& impact, const CraterConfig& law, const CraterProfiles& shapes,
            const Graticule& lattice, const Window& rows, double datum_m, GlobeFeatures& globe) {
    const double radius = impact.diameter_m / 2 / moon_radius_m;
    const WornProfile& profile = shapes.worn(impact.wear + square(lattice.step() / radius) / 32);
    const double depth_m = fresh_depth_m(law, impact.diameter_m, 0.5) * (1 - 0.5 * impact.age);
    const double brightness = 0.6 * square(std::max(1 - impact.age / 0.015, 0.0));
    const double reach = brightness > 0 ? 6 : profile.reach;
    const glm::vec4 tones(0, impact.tint, 0.1 * (1 - impact.age), brightness);
    const std::vector<glm::vec4>& zones = crater_zones();
    const double per_radius = 1 / radius;
    const double knots_per_radius = WornProfile::knots / profile.reach;
    lattice.for_each_near(impact.centre, reach * radius, rows, [&](int x, int y, double chord) {
        const double r = chord * per_radius;
        const glm::vec4& zone = zones[std::min(static_cast<int>(64 * r), 7 * 64)];
        float& height = globe.heights_m.at(x, y);
        height += zone.x * (static_cast<float>(datum_m) - height) +
                  static_cast<float>(depth_m) *
                      profile.heights[std::min(static_cast<int>(r * knots_per_radius), WornProfile::knots)];
        globe.albedo.at(x, y) *= 1 + glm::dot(tones, zone);
    });
}

}  // namespace

Graticule::Graticule(int rows) : rows_(rows) {
    const auto unit = [](double angle) { return dvec2(std::cos(angle), std::sin(angle)); };
    for (int x = 0; x < 2 * rows; ++x) meridians_.push_back(unit((x + 0.5) * step() - pi));
    for (int y = 0; y < rows; ++y) parallels_.push_back(unit((y + 0.5) * step() - pi / 2));
}

dvec2 Graticule::index(const dvec3& direction) const {
    return dvec2(std::atan2(direction.y, direction.x) + pi,
                 std::asin(std::clamp(direction.z, -1.0, 1.0)) + pi / 2) /
               step() -
           0.5;
}

Raster<float> rolling_relief(const Config& config, const Graticule& lattice) {
    std::vector<dvec3> directions;
    for_each_texel(lattice.window(), [&](int x, int y) { directions.push_back(lattice.direction(x, y)); });
    const std::vector<float> waves = globe_heights(config, directions);
    Raster<float> heights(lattice.window());
    for_each_texel(lattice.window(),
                   [&](int x, int y) { heights.at(x, y) = waves[y * lattice.window().width + x]; });
    return heights;
}

GlobeFeatures globe_features(const Config& config, const Graticule& lattice, const Raster<float>& real_m) {
    constexpr int coarseness = 4;
    const Graticule coarse(lattice.window().height / coarseness);
    Raster<float> rolling = rolling_relief(config, coarse);

    // On a coarse lattice, sink a basin for each mare into the rolling relief, and shade its lava flows.
    Raster<float> basins(coarse.window(), 0);
    for (const Mare& mare : maria) {
        const double radius = mare.diameter_km * 500 / moon_radius_m;
        coarse.for_each_near(
            direction_of(mare.centre), 1.5 * radius, coarse.window(), [&](int x, int y, double chord) {
                basins.at(x, y) =
                    std::max(basins.at(x, y), static_cast<float>(smooth_step(1.5 - chord / radius)));
            });
    }
    Raster<float> flows(coarse.window());
    for_each_texel(coarse.window(), [&](int x, int y) {
        flows.at(x, y) = 0.95F + 0.12F * std::sin(rolling.at(x, y) / 600);
        rolling.at(x, y) +=
            basins.at(x, y) * (static_cast<float>(1.6 * lava_level_m) - 0.5F * rolling.at(x, y));
    });

    // Then replay history in each band of latitude: the early impacts, the lava, and the late impacts.
    const CraterProfiles simple(config.craters);
    const CraterProfiles complex(config.craters, true);
    const std::vector<Impact> all =
        real_m.empty() ? impacts(config, 2.4 * lattice.step() * moon_radius_m) : std::vector<Impact>();
    const auto before_lava =
        std::ranges::partition_point(all, [](const Impact& impact) { return impact.age > 0.05; });
    GlobeFeatures globe{Raster<float>(lattice.window()), Raster<float>(lattice.window(), 1)};
    constexpr int bands = 8;
    parallel_for(bands, [&](std::size_t band) {
        const Window& whole = lattice.window();
        const Window rows{0, static_cast<int>(band) * whole.height / bands, whole.width,
                          whole.height / bands};
        const auto smooth = [&](const Raster<float>& map, int x, int y) {
            return coarse.at(map, (dvec2(x, y) + 0.5) / double{coarseness} - 0.5);
        };
        const double low = std::sin((rows.y * lattice.step()) - pi / 2);
        const double high = std::sin((rows.y_end() * lattice.step()) - pi / 2);
        const auto strike_all = [&](auto first, auto last) {
            std::for_each(first, last, [&](const Impact& impact) {
                const double reach = 3.5 * impact.diameter_m / moon_radius_m;
                if (impact.centre.z + reach < low || impact.centre.z - reach > high) return;
                const dvec2 at = coarse.index(impact.centre);
                const double flooded_m =
                    first != all.begin() && coarse.at(basins, at) > 0.3 ? lava_level_m : -1e9;
                strike(impact, config.craters, impact.diameter_m > 40e3 ? complex : simple, lattice, rows,
                       std::max(coarse.at(rolling, at), flooded_m), globe);
            });
        };
        for_each_texel(rows, [&](int x, int y) {
            const bool is_real = !real_m.empty() && !std::isnan(real_m.at(x, y));
            globe.heights_m.at(x, y) = is_real ? real_m.at(x, y) : static_cast<float>(smooth(rolling, x, y));
        });
        strike_all(all.begin(), before_lava);
        // Lava drowns the basins, and the shore follows the old craters' contours.
        for_each_texel(rows, [&](int x, int y) {
            const double basin = smooth(basins, x, y);
            if (basin == 0) return;
            float& height = globe.heights_m.at(x, y);
            const double drowned = smooth_step((lava_level_m + 3000 * (basin - 0.55) - height) / 2500 + 0.5) *
                                   smooth_step(4 * basin);
            height += static_cast<float>(0.93 * drowned * (lava_level_m - height));
            float& albedo = globe.albedo.at(x, y);
            albedo *= static_cast<float>(
                std::lerp(1.0, mare_albedo / std::sqrt(albedo) * smooth(flows, x, y), drowned));
        });
        strike_all(before_lava, all.end());
    });
    return globe;
}

}  // namespace moonsite

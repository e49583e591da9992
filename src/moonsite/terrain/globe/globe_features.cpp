#include "moonsite/terrain/globe/globe_features.h"

#include "moonsite/core/parallel.h"
#include "moonsite/geo/frame.h"
#include "moonsite/terrain/craters/crater_profile.h"
#include "moonsite/terrain/globe/impacts.h"
#include "moonsite/terrain/relief/interpolation.h"

namespace moonsite {
namespace {

/// What a crater does at one distance from its centre, each from 0 to 1.
struct Zone {
    static constexpr int per_radius = 64;
    static constexpr int reach_radii = 5;

    float erased;
    float wall;
    float halo;
};

const std::vector<Zone>& crater_zones() {
    static const std::vector<Zone> zones = [] {
        std::vector<Zone> table;
        for (int i = 0; i <= Zone::reach_radii * Zone::per_radius; ++i) {
            const double r = (i + 0.5) / Zone::per_radius;
            table.push_back({static_cast<float>(0.8 * smooth_step((1.45 - r) / 0.65)),
                             static_cast<float>(smooth_step(r / 0.7) * smooth_step((1.3 - r) / 0.5)),
                             static_cast<float>(smooth_step(2 - r / 2.5) / (1 + square(square(r / 1.8))))});
        }
        return table;
    }();
    return zones;
}

/// As the terrain draws a crater, but round.
void strike(const Impact& impact, const AlbedoConfig& tones, const CraterProfiles& shapes,
            const Graticule& lattice, const Window& rows, float datum_m, GlobeFeatures& globe) {
    const Crater& crater = impact.crater;
    const double radius = crater.radius_m() / moon_radius_m;
    const WornProfile& profile = shapes.worn(crater.wear + square(lattice.step() / radius) / 32);
    const auto depth_m = static_cast<float>(crater.depth_m);
    const auto wall = static_cast<float>(tones.wall * crater.freshness(0.03));
    const auto halo = static_cast<float>(tones.halo * std::exp(-crater.age_myr / 500));
    const double reach = halo > 0.01F ? Zone::reach_radii : profile.reach;
    const std::vector<Zone>& zones = crater_zones();
    const double per_radius = 1 / radius;
    const double knots_per_radius = WornProfile::knots / profile.reach;
    lattice.for_each_near(impact.centre, reach * radius, rows, [&](int x, int y, double chord) {
        const double r = chord * per_radius;
        const Zone& zone = zones[std::min(static_cast<std::size_t>(Zone::per_radius * r), zones.size() - 1)];
        float& height = globe.heights_m.at(x, y);
        height +=
            zone.erased * (datum_m - height) +
            depth_m * profile.heights[std::min(static_cast<int>(r * knots_per_radius), WornProfile::knots)];
        globe.albedo.at(x, y) *= 1 + wall * zone.wall + halo * zone.halo;
    });
}

/// Mountainous highlands and nearly level maria, without craters.
GlobeFeatures bare_globe(const Config& config, const Face& face, const Graticule& lattice) {
    constexpr double left_on_maria = 0.15;
    const Graticule coarse(lattice.window().height / 2);
    const Waves mountains(globe_key(config, GlobeTrait::mountains),
                          {64, 50, 380, 0.85, config.globe.rms_relief_m});
    GlobeFeatures globe{coarse.doubled(rolling_relief(config, coarse)), Raster<float>(lattice.window())};
    parallel_for(lattice.window().height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        const std::vector<dvec3> directions = lattice.directions_of_row(y);
        const std::vector<Marking> markings = face.at(directions);
        const std::vector<float> peaks = mountains.at(directions);
        for (int x = 0; x < lattice.window().width; ++x) {
            const double land_m = globe.heights_m.at(x, y) + peaks[x];
            const double lava_m = lava_level_m + left_on_maria * land_m;
            globe.heights_m.at(x, y) = static_cast<float>(land_m + markings[x].mare() * (lava_m - land_m));
            globe.albedo.at(x, y) = static_cast<float>(markings[x].albedo());
        }
    });
    return globe;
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

std::vector<dvec3> Graticule::directions_of_row(int y) const {
    std::vector<dvec3> directions(meridians_.size());
    for (int x = 0; x < 2 * rows_; ++x) directions[x] = direction(x, y);
    return directions;
}

double Graticule::at(const Raster<float>& map, dvec2 index) const {
    return bilinear(index, [&](int x, int y) { return at(map, x, y); });
}

Raster<float> Graticule::doubled(const Raster<float>& map) const {
    return enlarged(Grid{2}, Grid{1}, {0, 0, 4 * rows_, 2 * rows_},
                    [&](int x, int y) { return at(map, x, y); });
}

Raster<float> rolling_relief(const Config& config, const Graticule& lattice) {
    const Waves waves(Key(config.seed, Layer::globe), {600, 2, 300, 0.76, config.globe.rms_relief_m});
    Raster<float> heights(lattice.window());
    parallel_for(lattice.window().height, [&](std::size_t row) {
        const int y = static_cast<int>(row);
        std::ranges::copy(waves.at(lattice.directions_of_row(y)), heights.row(y).begin());
    });
    return heights;
}

GlobeFeatures globe_features(const Config& config, const Graticule& lattice, bool with_craters) {
    const Face face(config);
    const Graticule coarse(lattice.window().height / 2);
    const GlobeFeatures bare = bare_globe(config, face, coarse);
    GlobeFeatures globe{coarse.doubled(bare.heights_m), coarse.doubled(bare.albedo)};
    if (!with_craters) return globe;

    // Replay the impacts in each band of latitude.
    constexpr double least_texels = 2.4;
    constexpr int bands = 8;
    const CraterProfiles simple(config.craters);
    const CraterProfiles complex(config.craters, true);
    const std::vector<Impact> impacts =
        impacts_on(face, config, least_texels * lattice.step() * moon_radius_m, {0, 0, 1}, pi);
    parallel_for(bands, [&](std::size_t band) {
        const Window& whole = lattice.window();
        const Window rows{0, static_cast<int>(band) * whole.height / bands, whole.width,
                          whole.height / bands};
        const double low = std::sin((rows.y * lattice.step()) - pi / 2);
        const double high = std::sin((rows.y_end() * lattice.step()) - pi / 2);
        for (const Impact& impact : impacts) {
            const double reach = Zone::reach_radii * impact.crater.radius_m() / moon_radius_m;
            if (impact.centre.z + reach < low || impact.centre.z - reach > high) continue;
            const auto datum_m = static_cast<float>(coarse.at(bare.heights_m, coarse.index(impact.centre)));
            strike(impact, config.albedo, impact.crater.diameter_m >= least_complex_m ? complex : simple,
                   lattice, rows, datum_m, globe);
        }
    });
    return globe;
}

}  // namespace moonsite

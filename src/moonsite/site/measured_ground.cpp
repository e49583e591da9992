#include "moonsite/site/measured_ground.h"

#include <fmt/ranges.h>

#include "moonsite/core/json.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

constexpr double unmeasured = std::numeric_limits<double>::infinity();

// Relief that a DEM cannot resolve is about a twentieth as high as it is wide. From ten times its width it
// spans 0.3 degrees, the Sun's radius.
constexpr double distance_per_resolution = 10;

// Close by no DEM meets that, so near ground may be as coarse as this, or as a few pixels of the result. A
// skyline that is a degree out matters little under a Sun that climbs high, and much under one that never
// does.
constexpr double near_resolution_m = 250;
constexpr double polar_near_resolution_m = 160;
constexpr double polar_latitude_deg = 80;
constexpr double near_resolution_pixels = 4;

/// That of the finest DEM with data within `slack_m` of a point. The slack bridges small holes and seams.
double resolution_at(std::span<const StoredDem> dems, dvec2 point, double slack_m) {
    double finest = unmeasured;
    for (const StoredDem& dem : dems) {
        if (dem.facts().resolution_m < finest && dem.touches(point, slack_m))
            finest = dem.facts().resolution_m;
    }
    return finest;
}

double coarsest_inside(std::span<const StoredDem> dems, const Bounds& area) {
    constexpr int probes = 32;
    const double slack_m = std::min(area.size().x, area.size().y) / probes;
    double coarsest = 0;
    for_each_texel({0, 0, probes, probes}, [&](int i, int j) {
        const dvec2 point = area.min + area.size() * (dvec2(i, j) + 0.5) / double{probes};
        coarsest = std::max(coarsest, resolution_at(dems, point, slack_m));
    });
    return coarsest;
}

double coarsest_round(std::span<const StoredDem> dems, const Bounds& area, double distance_m) {
    constexpr int probes = 72;
    const double slack_m = distance_m / 100;
    double coarsest = 0;
    for (int i = 0; i < probes; ++i) {
        // Out from the area's edge: the nearest point of it to one that is well outside.
        const dvec2 outside = area.centre() + dvec2(bearing(360.0 * i / probes, 0)) *
                                                  (glm::length(area.size()) / 2 + distance_m);
        const dvec2 edge = glm::clamp(outside, area.min, area.max);
        const dvec2 point = edge + glm::normalize(outside - edge) * distance_m;
        coarsest = std::max(coarsest, resolution_at(dems, point, slack_m));
    }
    return coarsest;
}

/// To two figures, which is all that the probes or a DEM's estimated resolution justify.
double rounded(double metres) {
    return std::stod(fmt::format("{:.2g}", metres));
}

}  // namespace

MeasuredGround measured_ground(std::span<const StoredDem> dems, const Bounds& area) {
    if (dems.empty()) return {};
    std::vector<MeasuredZone> zones;
    double last_m = 0;
    const auto add_ring = [&](double distance_m, double resolution_m) {
        const double from_m = std::exchange(last_m, rounded(distance_m));
        if (resolution_m == unmeasured) return;
        const double shown_m = rounded(resolution_m);
        if (zones.empty() || zones.back().to_m != from_m || zones.back().resolution_m != shown_m)
            zones.push_back({from_m, last_m, shown_m});
        zones.back().to_m = last_m;
    };

    // Probe rings that grow by a few percent, and join those that agree.
    constexpr double growth = 1.03;
    constexpr int rings = 380;  // the first is about 3 m out
    const double inside = coarsest_inside(dems, area);
    for (int ring = rings; ring >= 0; --ring) {
        const double distance_m = horizon_reach_m / std::pow(growth, ring);
        if (rounded(distance_m) == last_m) continue;
        const double round = coarsest_round(dems, area, rounded(distance_m));
        add_ring(distance_m, ring == rings ? std::max(inside, round) : round);
    }
    return {zones, std::abs(dems.front().facts().site.latitude_deg) >= polar_latitude_deg};
}

std::string describe(const MeasuredGround& ground) {
    if (ground.zones.empty()) return "all statistical";
    std::vector<std::string> parts;
    double reached_m = 0;
    for (const auto& [from_m, to_m, resolution_m] : ground.zones) {
        parts.push_back(fmt::format("at {} {} to {}", format_length(resolution_m),
                                    from_m == reached_m ? "out" : "from " + format_length(from_m),
                                    format_length(to_m)));
        reached_m = to_m;
    }
    return fmt::format("measured {}{}", fmt::join(parts, ", "),
                       reached_m < horizon_reach_m ? ", and statistical beyond" : "");
}

Json zones_json(const MeasuredGround& ground) {
    Json zones = Json::array();
    for (const auto& [from_m, to_m, resolution_m] : ground.zones)
        zones.push_back({{"from_m", from_m}, {"to_m", to_m}, {"resolution_m", resolution_m}});
    return zones;
}

std::optional<Shortfall> horizon_shortfall(const MeasuredGround& ground, double pixel_m) {
    const auto needed_at = [&](double distance_m) {
        return std::max({distance_m / distance_per_resolution,
                         ground.is_polar ? polar_near_resolution_m : near_resolution_m,
                         near_resolution_pixels * pixel_m});
    };
    double reached_m = 0;
    for (const MeasuredZone& zone : ground.zones) {
        if (zone.from_m > reached_m || zone.resolution_m > needed_at(zone.from_m)) break;
        reached_m = zone.to_m;
    }
    if (reached_m >= horizon_reach_m) return std::nullopt;
    return Shortfall{reached_m, needed_at(reached_m)};
}

std::optional<double> pixel_for_measured_horizon(const MeasuredGround& ground) {
    std::optional<double> least;
    for (const MeasuredZone& zone : ground.zones) {
        const double pixel_m = zone.resolution_m / near_resolution_pixels;
        if (!horizon_shortfall(ground, pixel_m)) least = std::min(pixel_m, least.value_or(pixel_m));
    }
    return least;
}

Horizon horizon_of(const MeasuredGround& ground, double pixel_m) {
    return horizon_shortfall(ground, pixel_m) ? Horizon::statistical : Horizon::measured;
}

const char* name_of(Horizon horizon) {
    return horizon == Horizon::measured ? "measured" : "statistical";
}

}  // namespace moonsite

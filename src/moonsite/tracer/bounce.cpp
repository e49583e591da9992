#include "moonsite/tracer/bounce.h"

#include "moonsite/tracer/far_ground.h"
#include "moonsite/tracer/sampling.h"

namespace moonsite {
namespace {

/// A bounce ray sees the ground at this part of its length.
constexpr float bounce_spread = 1.0F / 32;

/// Light that has come further than this many footprints is from afar.
constexpr float near_footprints = 200;

/// Hardware reflects bounced light as if it were at least this rough, and passes light on as if it were matt.
constexpr double receiving_roughness = 0.4;
constexpr double passing_roughness = 1;

/// Ground gathers round the vertical, so that neighbours share directions whatever their normals. Most of it
/// is no steeper than this, and needs no direction further below the horizon.
constexpr double gentle_slope = radians(20.0);

/// Light comes mostly from near the horizon. The sines of the elevations are spread as the sinh of an even
/// variate, times this, which puts half of them within 13 degrees of it.
constexpr double horizon_band = 0.12;

Ray leaving(const SurfacePoint& point, const vec3& direction) {
    return {.origin = point.position,
            .direction = direction,
            .footprint_m = point.footprint_m,
            .spread = bounce_spread};
}

float luminance(const vec3& colour) {
    return (colour.r + colour.g + colour.b) / 3;
}

}  // namespace

BouncePattern::BouncePattern(int rays_per_pixel, double lowest, double highest)
    : rays_(rays_per_pixel), directions_(rays_ * square(bounce_period)) {
    // A Fibonacci spiral from the lowest elevation to the highest. Each pixel takes every 64th point, so that
    // it has one in each band of elevation, and pixels that are neighbours take points far apart.
    const double first = std::asinh(std::sin(lowest) / horizon_band);
    const double range = std::asinh(std::sin(highest) / horizon_band) - first;
    constexpr std::size_t pixels = square(bounce_period);
    for (std::size_t n = 0; n < directions_.size(); ++n) {
        const double spread =
            first + range * (static_cast<double>(n) + 0.5) / static_cast<double>(directions_.size());
        const double z = horizon_band * std::sinh(spread);
        const double azimuth = 2 * pi * golden(n);
        const std::size_t pixel = n * 27 % pixels;
        directions_[pixel * rays_ + n / pixels] = {
            {std::sqrt(1 - z * z) * dvec2(std::cos(azimuth), std::sin(azimuth)), z},
            static_cast<float>(2 * pi * range * horizon_band * std::cosh(spread) /
                               static_cast<double>(rays_))};
    }
}

std::span<const BouncePattern::Direction> BouncePattern::of(ivec2 pixel) const {
    const ivec2 place = pixel & (bounce_period - 1);
    return std::span(directions_).subspan((place.y * bounce_period + place.x) * rays_, rays_);
}

BouncePatterns::BouncePatterns(int samples)
    : in_light(std::max(samples / 8, 2), -gentle_slope, pi / 2),
      in_shadow(std::max(samples, 16), -gentle_slope, pi / 2),
      downward(std::max(samples / 4, 4), -pi / 2, -gentle_slope) {}

void BouncedLight::gather(const PointBatch& lit, std::span<const ivec2> pixels,
                          std::span<ByRange<Gathered>> results) {
    const std::vector<SurfacePoint>& points = lit.points;
    Legs& legs = paths_[0];
    legs.rays.clear();
    legs.starts.clear();
    axes_.clear();
    for (const SurfacePoint& point : points)
        axes_.push_back(axes_round(point.prop.number > 0 ? point.normal : point.up));
    const FarGround far(world_->tiles, world_->anchor, points, bounce_spread, std::nullopt);
    const auto send = [&](std::size_t i, const BouncePattern& pattern, std::size_t band) {
        if (band >= pattern.rays_per_pixel()) return;
        const auto& [along, solid_angle] = pattern.of(pixels[i])[band];
        const vec3 direction = axes_[i] * along;
        if (glm::dot(direction, points[i].normal) <= 0) return;
        legs.rays.push_back(leaving(points[i], direction));
        legs.rays.back().end_m = far.reach_m(glm::dot(direction, points[i].up));
        legs.starts.push_back({i, solid_angle / float{pi}});
    };

    // Band by band of elevation, so that the rays of a vector go about equally far.
    const bool by_hardware =
        !points.empty() &&
        world_->hardware.is_beside(world_->anchor, points.front().position, points.back().position);
    well_lit_.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        well_lit_[i] = !by_hardware && direct_->is_well_lit(lit, i);
    for (std::size_t band = 0; band < patterns_->downward.rays_per_pixel(); ++band) {
        for (std::size_t i = 0; i < points.size(); ++i) send(i, patterns_->downward, band);
    }
    for (std::size_t band = 0; band < patterns_->in_shadow.rays_per_pixel(); ++band) {
        for (std::size_t i = 0; i < points.size(); ++i)
            send(i, well_lit_[i] ? patterns_->in_light : patterns_->in_shadow, band);
    }
    follow(0);

    for (const LightRange range : {from_near, from_afar}) {
        arrivals_.clear();
        for (std::size_t end = 0; end < legs.arrivals.size(); ++end) {
            const Arrival& arrival = legs.arrivals[end];
            const SurfacePoint& point = points[arrival.point];
            const bool is_far = legs.ends.points[end].distance_m > near_footprints * point.footprint_m &&
                                point.prop.number == 0;
            if (is_far == (range == from_afar) && arrival.irradiance != vec3(0)) arrivals_.push_back(arrival);
        }
        radiances_.assign(points.size(), vec3(0));
        materials_->reflect(points, arrivals_, receiving_roughness, radiances_);
        for (std::size_t i = 0; i < points.size(); ++i)
            results[i][range] = {.radiance = radiances_[i] / materials_->tint(points[i]),
                                 .normal = points[i].normal};
        for (const auto& [i, direction, irradiance] : arrivals_) {
            Gathered& sum = results[i][range];
            sum.light_vector += direction * luminance(irradiance);
            sum.light += luminance(irradiance);
            sum.irradiance += luminance(irradiance) * glm::dot(direction, points[i].normal);
        }
    }
}

void BouncedLight::follow(std::size_t depth) {
    Legs& legs = paths_[depth];
    legs.distances_m.resize(legs.rays.size());
    march(world_->tiles, world_->anchor, Query::distance, coarsest_rough_m, legs.rays, legs.distances_m);
    world_->meet(legs.rays, legs.distances_m, coarsest_rough_m, legs.ends.points);
    legs.ends.shadows.assign(legs.ends.points.size(), {});
    direct_->illuminate(legs.ends, {.disk_samples = 1, .least_roughness = passing_roughness});

    // Each path goes on in one direction, chosen by the cosine about the normal.
    if (depth + 1 < paths_.size()) {
        Legs& next = paths_[depth + 1];
        next.rays.clear();
        next.starts.clear();
        for (std::size_t i = 0; i < legs.ends.points.size(); ++i) {
            const SurfacePoint& point = legs.ends.points[i];
            const vec2 disk =
                disk_point(i + depth) * std::sqrt(static_cast<float>(1 + (golden(i) - 0.5) / 16));
            const float cosine = std::sqrt(std::max(1 - glm::dot(disk, disk), 1e-4F));
            const vec3 direction = glm::normalize(axes_round(point.normal) * vec3(disk, cosine));
            next.rays.push_back(leaving(point, direction));
            next.starts.push_back({i, 1 / cosine});
        }
        follow(depth + 1);
        materials_->reflect(legs.ends.points, next.arrivals, passing_roughness, legs.ends.radiances);
    }

    legs.arrivals.clear();
    for (std::size_t i = 0; i < legs.ends.points.size(); ++i) {
        const std::uint32_t ray = legs.ends.points[i].ray;
        legs.arrivals.push_back({legs.starts[ray].point, legs.rays[ray].direction,
                                 legs.starts[ray].weight * legs.ends.radiances[i]});
    }
}

}  // namespace moonsite

#include "moonsite/tracer/direct_light.h"

#include "moonsite/photometry/opaque_surface.h"
#include "moonsite/tracer/far_ground.h"
#include "moonsite/tracer/sampling.h"

namespace moonsite {
namespace {

enum LightNumber : std::uint8_t { sun_light, earth_light, first_lamp };

/// A shadow ray sees distant ground at about the width of the Sun's penumbra there, which hides finer detail.
constexpr float shadow_spread = 1.0F / 64;

/// Earthshine is left out where the Sun gives this many times as much.
constexpr float drowned_by = 500;

/// The part of a disk that a straight horizon leaves, when it hides a part `hidden` of the disk's height.
float disk_left(float hidden) {
    return static_cast<float>(disk_above(1 - 2 * hidden));
}

/// Where levels step, soil is shadowed from a disk in its own level and in the next, which has this share.
float next_levels_share(const TileCache& cache, const SurfacePoint& point, float light_radius) {
    if (cache.source().detail == Detail::blended || light_radius == 0 || point.prop.number > 0 ||
        point.rock_id != 0)
        return 0;
    return cache.blend(point.level, point.footprint_m);
}

SurfacePoint in_next_level(World& world, SurfacePoint point) {
    const TileCache& cache = world.tiles.cache();
    const MapPoint place = world.anchor.on_map(point.position);
    const CellPoint at = cache.locate(++point.level, place.map);
    const double clear_m = 0.01 * cache.lattice(point.level).texel_m + 1e-6 * glm::length(point.position);
    const double ground_m = world.tiles.geometry(at.tile)->height_m(at.cell, at.within, 0);
    point.position += point.up * static_cast<float>(ground_m + clear_m - place.height_m);
    return point;
}

}  // namespace

double sunlight(const Scene& scene) {
    return scene.sun.brightness * square(astronomical_unit_m / scene.sun.distance_m);
}

double earthlight(const Scene& scene, const LightConfig& config) {
    const double phase = angle_between(scene.sun.direction, -scene.earth.direction);
    return scene.earth.brightness *
           std::max(earthshine(config.earth_albedo, phase, scene.earth.distance_m), 0.0);
}

DirectLight::DirectLight(World& world, Materials& materials, const Scene& scene, const LightConfig& config)
    : world_(&world),
      materials_(&materials),
      scene_(&scene),
      earthlight_(earthlight(scene, config)),
      eclipse_is_near_(config.eclipses &&
                       angle_between(scene.sun.direction, scene.earth.direction) < radians(2.0)) {}

void DirectLight::illuminate(PointBatch& batch, const Care& care) {
    batch.radiances.assign(batch.points.size(), vec3(0));
    batch.sunlit.assign(batch.points.size(), 0);
    const Scene& scene = *scene_;
    const dvec3& eye = world_->anchor.eye();

    const Source sun{scene.sun.direction, static_cast<float>(sunlight(scene)),
                     static_cast<float>(radians(sun_radius_deg) * astronomical_unit_m / scene.sun.distance_m),
                     never};
    add_light(sun_light, batch, care, [&](std::size_t i, Source& here) {
        here = sun;
        if (eclipse_is_near_) {
            const dvec3 point = eye + dvec3(batch.points[i].position);
            here.uncovered =
                static_cast<float>(sun_past_earth(scene.sun.position(), scene.earth.position() - point));
        }
    });

    const Source earth{scene.earth.direction, static_cast<float>(earthlight_),
                       static_cast<float>(earth_radius_m / scene.earth.distance_m), never};
    add_light(earth_light, batch, care, [&](std::size_t i, Source& here) {
        here = earth;
        const float from_sun =
            batch.sunlit[i] * sun.irradiance * glm::dot(batch.points[i].normal, sun.direction);
        if (from_sun > drowned_by * earth.irradiance) here.irradiance = 0;
    });

    for (int light = first_lamp; const Lamp& lamp : scene.lamps) {
        add_light(light++, batch, care, [&](std::size_t i, Source& here) {
            const dvec3 to_lamp = lamp.position - eye - dvec3(batch.points[i].position);
            const double distance_m = std::max(glm::length(to_lamp), 1e-6);
            const double irradiance =
                lamplight(lamp.intensity_cd, lamp.beam_deg, angle_between(-to_lamp, lamp.axis), distance_m);
            here = {to_lamp / distance_m, static_cast<float>(irradiance), 0, static_cast<float>(distance_m)};
        });
    }
}

bool DirectLight::is_well_lit(const PointBatch& batch, std::size_t i) const {
    constexpr double night_from = -0.15;  // the sine of the Sun's elevation, below which no peak is lit
    if (glm::dot(dvec3(batch.points[i].up), scene_->sun.direction) > night_from)
        return batch.sunlit[i] > 0.5F;
    const bool has_every_lamp = batch.shadows[i].hidden >> first_lamp == 0;
    return has_every_lamp && batch.radiances[i].g > 0;
}

template <class SourceAt>
void DirectLight::add_light(int light, PointBatch& batch, const Care& care, SourceAt source_at) {
    const auto bit = static_cast<std::uint16_t>(light < 16 ? 1 << light : 0);
    const TileCache& cache = world_->tiles.cache();

    // Find the points that the light may reach, and make a ray for each whose shadow is not known.
    facing_.clear();
    sources_.resize(batch.points.size());
    rays_.clear();
    for (std::size_t i = 0; i < batch.points.size(); ++i) {
        KnownShadows& known = batch.shadows[i];
        if ((known.hidden & bit) != 0) continue;
        Source& source = sources_[i];
        source_at(i, source);
        if (source.irradiance == 0) continue;
        if (glm::dot(batch.points[i].normal, source.direction) <= 0) {
            known.hidden |= bit;
            continue;
        }
        facing_.push_back(i);
        if ((known.clear & bit) != 0) continue;
        aim(batch.points[i], source, rays_.emplace_back());
        if (next_levels_share(cache, batch.points[i], source.radius) > 0)
            aim(in_next_level(*world_, batch.points[i]), source, rays_.emplace_back());
    }
    if (!rays_.empty() && light < first_lamp) {
        const FarGround far(world_->tiles, world_->anchor, batch.points, shadow_spread, rays_[0].direction);
        const auto sine = [&](std::size_t i) { return glm::dot(batch.points[i].up, rays_[0].direction); };
        const float reach_m = far.reach_m(sine(std::ranges::min(facing_, {}, sine)));
        for (Ray& ray : rays_) ray.end_m = reach_m;
    }
    lifts_.resize(rays_.size());
    march(world_->tiles, world_->anchor, Query::horizon, coarsest_rough_m, rays_, lifts_);

    // Turn each horizon into a part of the disk, and reflect what gets through.
    const auto left_by = [&](std::size_t ray) {
        if (lifts_[ray] == 0) return 1.0F;
        return lifts_[ray] > rays_[ray].lift ? 0 : disk_left(lifts_[ray] / rays_[ray].lift);
    };
    arrivals_.clear();
    for (std::size_t ray = 0; const std::size_t i : facing_) {
        const Source& source = sources_[i];
        KnownShadows& known = batch.shadows[i];
        float visible = 1;
        if ((known.clear & bit) == 0) {
            visible = left_by(ray++);
            if (const float share = next_levels_share(cache, batch.points[i], source.radius); share > 0)
                visible = std::lerp(visible, left_by(ray++), share);
            if (visible == 0) {
                known.hidden |= bit;
                continue;
            }
            if (visible == 1) known.clear |= bit;
        }
        if (!world_->hardware.empty())
            visible *= clear_of_hardware(batch.points[i], source, care.disk_samples, i);
        visible *= source.uncovered;
        if (light == sun_light) batch.sunlit[i] = visible;
        if (visible > 0) arrivals_.emplace_back(i, source.direction, vec3(source.irradiance * visible));
    }
    materials_->reflect(batch.points, arrivals_, care.least_roughness, batch.radiances);
}

void DirectLight::aim(const SurfacePoint& point, const Source& source, Ray& ray) const {
    // It aims at the bottom of the disk, and may be lifted as far as the top.
    const vec3 upward = point.up - source.direction * glm::dot(point.up, source.direction);
    const float per_lift = source.radius / std::max(glm::length(upward), 1e-3F);
    // The shaders' shadow rays enter no finer level than their point's, and toward a lamp no coarser.
    const TileCache& cache = world_->tiles.cache();
    const bool stepped = cache.source().detail == Detail::stepped;
    const double finest_m = stepped ? cache.lattice(point.level).texel_m : 0;
    ray = {.origin = point.position,
           .direction = glm::normalize(source.direction - upward * per_lift),
           .end_m = source.distance_m,
           .footprint_m = std::max(point.footprint_m, static_cast<float>(finest_m)),
           .spread = stepped && source.radius == 0 ? 1e-12F : shadow_spread,
           .lift = 2 * per_lift};
}

float DirectLight::clear_of_hardware(const SurfacePoint& point, const Source& source, int samples,
                                     std::size_t first_sample) const {
    Ray ray{.origin = point.position, .direction = source.direction, .end_m = source.distance_m};
    if (!world_->hardware.is_near(world_->anchor, ray, source.radius)) return 1;
    if (source.radius == 0) samples = 1;
    const glm::mat3 axes = axes_round(source.direction);
    int clear = 0;
    for (int i = 0; i < samples; ++i) {
        ray.direction =
            glm::normalize(axes * vec3(source.radius * disk_point(first_sample * samples + i), 1));
        clear += world_->hardware.blocks(world_->anchor, ray) ? 0 : 1;
    }
    return static_cast<float>(clear) / static_cast<float>(samples);
}

}  // namespace moonsite

#include "moonsite/tracer/sky.h"

#include "moonsite/tracer/direct_light.h"

namespace moonsite {

namespace {

/// A smaller disk is spread this wide, or its light would depend on where it fell among the pixels.
constexpr double least_radius_px = 1.5;

}  // namespace

SkyDisks::SkyDisks(const Scene& scene, const LightConfig& config)
    : sun_{scene.sun.direction, radians(sun_radius_deg) * astronomical_unit_m / scene.sun.distance_m},
      earth_{glm::normalize(scene.earth.position() - scene.camera.eye),
             earth_radius_m / scene.earth.distance_m},
      sun_radiance_(sunlight(scene) / square(sun_.radius)),
      // A Lambert sphere's geometric albedo is two thirds of its surface's.
      earth_radiance_(scene.earth.brightness * 1.5 * config.earth_albedo),
      eclipses_(config.eclipses) {}

double SkyDisks::Disk::part_of_pixel(const dvec3& ray, double pixel_angle) const {
    const double drawn = std::max(radius, least_radius_px * pixel_angle);
    const dvec3 apart = ray - direction;
    if (glm::dot(apart, apart) > square(drawn + pixel_angle)) return 0;
    // The edge is a ramp one pixel wide, which adds a little to the area.
    const double area = square(drawn) + square(pixel_angle) / 12;
    return std::clamp((drawn - glm::length(apart)) / pixel_angle + 0.5, 0.0, 1.0) * square(radius) / area;
}

double SkyDisks::radiance(const dvec3& direction, double pixel_angle) const {
    const double sun = sun_radiance_ * sun_.part_of_pixel(direction, pixel_angle);
    const double earth = earth_.part_of_pixel(direction, pixel_angle);
    if (earth == 0) return sun;
    dvec3 across = (direction - earth_.direction) / std::max(earth_.radius, least_radius_px * pixel_angle);
    across /= std::max(glm::length(across), 1.0);
    const dvec3 normal = across - earth_.direction * std::sqrt(std::max(1 - glm::dot(across, across), 0.0));
    const bool hides_sun =
        eclipses_ && glm::distance(sun_.direction, earth_.direction) + sun_.radius < earth_.radius;
    return earth * earth_radiance_ * std::max(glm::dot(normal, sun_.direction), 0.0) +
           (hides_sun ? 0 : sun * (eclipses_ ? 1 - earth : 1));
}

}  // namespace moonsite

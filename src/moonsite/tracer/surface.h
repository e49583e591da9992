// What a ray has met, ready to be lit.
#pragma once

#include "moonsite/tracer/ray.h"
#include "moonsite/tracer/tile_cache.h"

namespace moonsite {

/// The values of the `class` layer.
enum class SurfaceClass : std::uint8_t { sky, soil, rock, prop };

struct SoilPoint {
    float albedo = 0;     ///< Of the soil, relative to its Hapke set's.
    float rock = 0;       ///< From 0 on soil and dust to 1 on bare rock.
    float tan_theta = 0;  ///< The roughness that is not drawn.
    float grain = 0;      ///< The variance of the slopes that the drawn grain has.
};

/// The values of an `OpaqueSurface`, after its textures.
struct PropPoint {
    int number = 0;  ///< From 1 in the configuration's order; 0 on the ground.
    vec3 colour{0};
    float metallic = 0;
    float roughness = 0;
    float ior = 0;
};

struct SurfacePoint {
    std::uint32_t ray = 0;  ///< That met it, in its list.
    float distance_m;       ///< Along that ray.
    vec3 position;          ///< From the eye, and just clear of the surface, so that rays may start there.
    vec3 normal;            ///< For shading; it always faces `view`.
    vec3 view;              ///< Back along the ray.
    vec3 up;
    float height_m;  ///< Above the sphere, rounded down.
    float footprint_m;
    int level = 0;
    SoilPoint soil{};
    PropPoint prop{};
    std::uint64_t rock_id = 0;  ///< Of a solid rock.

    SurfaceClass kind() const {
        if (prop.number > 0) return SurfaceClass::prop;
        return rock_id != 0 || soil.rock >= 0.5F ? SurfaceClass::rock : SurfaceClass::soil;
    }
};

/// A smooth normal can face away from an eye that sees its facet. Reflectance is finite at grazing emission.
inline constexpr float least_view_cosine = 1e-3F;

inline vec3 facing(const vec3& normal, const vec3& view) {
    const float short_by = least_view_cosine - glm::dot(normal, view);
    return short_by > 0 ? glm::normalize(normal + view * short_by) : normal;
}

/// Adds the ground that `march` found along each ray, at a distance that is not `never`.
void add_ground_points(TileReader& tiles, const Anchor& anchor, float widest_m, std::span<const Ray> rays,
                       std::span<const float> distances_m, std::vector<SurfacePoint>& points);

}  // namespace moonsite

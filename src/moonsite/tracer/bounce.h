// Light that has met the ground or a prop before. The pixels of each 8 x 8 block share out one large set of
// directions, and a filter of that size gathers their results again (Keller and Heidrich 2001), so a few rays
// a pixel show no noise.
#pragma once

#include "moonsite/tracer/direct_light.h"

namespace moonsite {

inline constexpr int bounce_period = 8;

/// The filter reads this many pixels to each side.
inline constexpr int bounce_margin = bounce_period - 1;

/// What one pixel's rays found.
struct Gathered {
    vec3 radiance{0};      ///< Sent to the eye; before the point's tint.
    vec3 light_vector{0};  ///< The sum of each arrival's irradiance times its direction.
    float light = 0;       ///< The sum of their irradiances.
    float irradiance = 0;  ///< The same, each times its cosine.
    vec3 normal{0};        ///< That it was gathered for.
};

/// Light from close by depends on the way that a surface faces, so only like surfaces share it. Light from
/// afar is much the same for a pebble as for the soil round it, which has far more pixels to find it with.
enum LightRange : std::uint8_t { from_near, from_afar };

template <class T>
using ByRange = std::array<T, 2>;

/// The directions of every pixel of a block.
class BouncePattern {
public:
    /// Between two elevations, in radians.
    BouncePattern(int rays_per_pixel, double lowest, double highest);

    struct Direction {
        vec3 along;         ///< About the z axis.
        float solid_angle;  ///< That it stands for among its pixel's.
    };

    std::size_t rays_per_pixel() const { return rays_; }
    std::span<const Direction> of(ivec2 pixel) const;

private:
    std::size_t rays_;
    std::vector<Direction> directions_;
};

/// Bounced light is all that a shadow has, and a hundredth of what well lit ground has.
struct BouncePatterns {
    explicit BouncePatterns(int samples);

    BouncePattern in_light;
    BouncePattern in_shadow;
    BouncePattern downward;  ///< The rest of the sphere, which only steep ground can face.
};

/// For one thread. The references must outlive it.
class BouncedLight {
public:
    BouncedLight(World& world, Materials& materials, DirectLight& direct, const BouncePatterns& patterns,
                 int bounces)
        : world_(&world), materials_(&materials), direct_(&direct), patterns_(&patterns), paths_(bounces) {}

    /// For each point, which has had its direct light and is seen in the matching pixel.
    void gather(const PointBatch& lit, std::span<const ivec2> pixels, std::span<ByRange<Gathered>> results);

private:
    struct Start {
        std::size_t point;
        float weight;  ///< The irradiance that unit radiance along the ray stands for.
    };

    /// One leg of each path.
    struct Legs {
        std::vector<Ray> rays;
        std::vector<Start> starts;  ///< Of each ray.
        std::vector<float> distances_m;
        PointBatch ends;
        std::vector<Arrival> arrivals;  ///< At the starts, one for each end.
    };

    /// Traces the legs of one depth.
    void follow(std::size_t depth);

    World* world_;
    Materials* materials_;
    DirectLight* direct_;
    const BouncePatterns* patterns_;
    std::vector<Legs> paths_;
    std::vector<glm::mat3> axes_;
    std::vector<bool> well_lit_;
    std::vector<Arrival> arrivals_;
    std::vector<vec3> radiances_;
};

/// What the filter needs to tell one surface from another.
struct FilterGuide {
    float distance_m;  ///< `never` in the sky.
    int prop;
    bool is_well_lit = false;  ///< A shadow does not borrow from its noisier surroundings.
};

/// Replaces each pixel's result with a mean over its neighbours on the same surface.
void filter_bounce(const Raster<FilterGuide>& guides, double pixel_angle,
                   ByRange<Raster<Gathered>>& gathered);

/// The radiance that a filtered result gives a surface with its own normal, which restores the relief that
/// the filter blurred (after Ward and Heckbert 1992).
vec3 bounced_radiance(const Gathered& filtered, const vec3& normal);

}  // namespace moonsite

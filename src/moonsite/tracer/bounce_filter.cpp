#include "moonsite/core/parallel.h"
#include "moonsite/tracer/bounce.h"

namespace moonsite {
namespace {

void add(Gathered& sum, const Gathered& more, float weight) {
    sum.radiance += more.radiance * weight;
    sum.light_vector += more.light_vector * weight;
    sum.light += more.light * weight;
    sum.irradiance += more.irradiance * weight;
    sum.normal += more.normal * weight;
}

/// A tent along one axis. It is twice the pattern's period wide, so it weighs every direction alike.
void filter_along(ivec2 axis, LightRange range, const Raster<FilterGuide>& guides, float pixel_angle,
                  const Raster<Gathered>& in, Raster<Gathered>& out) {
    // Level ground recedes by many footprints from one pixel to the next, so only a leap parts two surfaces.
    const float most_leap = std::clamp(100 * pixel_angle, 0.02F, 0.5F);
    const float least_cosine = range == from_near ? 0.75F : -1;
    const Window& window = in.window();
    parallel_for(window.height, [&](std::size_t row) {
        const int y = window.y + static_cast<int>(row);
        for (int x = window.x; x < window.x_end(); ++x) {
            const FilterGuide& own = guides.at(x, y);
            Gathered sum;
            float weights = 0;
            const vec3& normal = in.at(x, y).normal;
            for (int step = -bounce_margin; step <= bounce_margin && own.distance_m != never; ++step) {
                const ivec2 at = ivec2(x, y) + axis * step;
                if (!window.contains(at.x, at.y)) continue;
                const FilterGuide& other = guides.at(at.x, at.y);
                const bool alike = other.prop == own.prop && other.is_well_lit == own.is_well_lit &&
                                   std::abs(other.distance_m - own.distance_m) < most_leap * own.distance_m &&
                                   glm::dot(normal, in.at(at.x, at.y).normal) > least_cosine;
                if (!alike && step != 0) continue;
                const auto weight = static_cast<float>(bounce_period - std::abs(step));
                add(sum, in.at(at.x, at.y), weight);
                weights += weight;
            }
            out.at(x, y) = {};
            if (weights > 0) add(out.at(x, y), sum, 1 / weights);
        }
    });
}

}  // namespace

void filter_bounce(const Raster<FilterGuide>& guides, double pixel_angle,
                   ByRange<Raster<Gathered>>& gathered) {
    Raster<Gathered> rows(guides.window());
    for (const LightRange range : {from_near, from_afar}) {
        filter_along({1, 0}, range, guides, static_cast<float>(pixel_angle), gathered[range], rows);
        filter_along({0, 1}, range, guides, static_cast<float>(pixel_angle), rows, gathered[range]);
    }
}

vec3 bounced_radiance(const Gathered& filtered, const vec3& normal) {
    if (filtered.irradiance <= 0) return vec3(0);
    // Light from one side follows the cosine. Light from all round adds more to tilted facets than their mean
    // normal would get; from one side, that excess is only noise.
    const float one_sided =
        glm::dot(filtered.light_vector / filtered.light, filtered.light_vector / filtered.light);
    const float excess = filtered.irradiance - glm::dot(filtered.normal, filtered.light_vector);
    const float irradiance = glm::dot(normal, filtered.light_vector) + (1 - one_sided) * excess;
    constexpr float most_gain = 8;
    return filtered.radiance * std::clamp(irradiance / filtered.irradiance, 0.0F, most_gain);
}

}  // namespace moonsite

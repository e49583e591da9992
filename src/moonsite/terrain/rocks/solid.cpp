#include "moonsite/terrain/rocks/solid.h"

#include <glm/matrix.hpp>

#include "moonsite/terrain/rocks/random_direction.h"

namespace moonsite {
namespace {

/// A rock rests at least this part of its thickness deep, and has at most this part under the soil. Assumed.
constexpr double least_burial = 0.12;
constexpr double most_burial = 0.7;

/// It is also this much deeper than its height needs, so that no dip in the soil's grain leaves it in the
/// air, and dust reaches half as far up its sides.
constexpr double grain_m = 0.008;

/// Roughly normal, and within 2.45 deviations of its mean.
double about(Random& random, double mean, double deviation) {
    return mean + deviation * std::sqrt(6.0) * (random.uniform() + random.uniform() - 1);
}

}  // namespace

SolidRock random_solid(const Rock& rock, Random random) {
    // The proportions are those of scanned Apollo samples. The catalogue's diameter is the geometric mean of
    // length and width, and whatever thickness its height does not show is buried.
    const double width_over_length = std::clamp(about(random, 0.75, 0.11), 0.55, 1.0);
    const double height_m = std::max(rock.height_m, 1e-3 * rock.diameter_m);
    const double thickness_m = std::min(
        std::max(about(random, 0.72, 0.15) * rock.diameter_m, height_m / (1 - least_burial) + grain_m),
        height_m / (1 - most_burial));
    const double burial = 1 - height_m / thickness_m;
    const double age = (burial - least_burial) / (0.6 - least_burial);
    const int number = std::clamp(floor_int(about(random, 0.2 + 0.7 * age, 0.2) * rock_shape_count), 0,
                                  rock_shape_count - 1);
    const RadialShape& shape = rock_shape(number);

    // One that is buried past its girth is wider below, so that what shows has its diameter.
    const double girth_m = rock.diameter_m / std::sqrt(1 - square(std::max(2 * burial - 1, 0.0)));
    const double stretch = std::sqrt(width_over_length);
    dvec3 unit_m = dvec3(girth_m / stretch, girth_m * stretch, thickness_m) / shape.extent.size();
    const dvec2 along = random_direction<2>(random);
    const dvec2 across = dvec2(-along.y, along.x) * (random.bits() % 2 == 0 ? 1.0 : -1.0);
    const dvec2 half_m = glm::min(glm::sqrt(square(along * unit_m.x) + square(across * unit_m.y)),
                                  SolidRock::reach * rock.diameter_m / 2);

    // Old rocks have fillets of up to half their height.
    const double fillet_m =
        smooth_step(2 * age) * random.uniform(0.15, 0.5) * std::min(height_m, rock.diameter_m);
    const double centre_m = height_m - shape.extent.max.z * unit_m.z;
    return {.rock = rock,
            .shape_number = number,
            .shape = &shape,
            .centre = {rock.position, centre_m},
            .to_shape = glm::transpose(
                dmat3(dvec3(along / unit_m.x, 0), dvec3(across / unit_m.y, 0), dvec3(0, 0, 1 / unit_m.z))),
            .bounds = {{rock.position - half_m, height_m - thickness_m}, {rock.position + half_m, height_m}},
            .unit_m = static_cast<float>(unit_m.z),
            .foot = static_cast<float>((fillet_m + grain_m / 2 - centre_m) / unit_m.z),
            .fillet_m = static_cast<float>(fillet_m),
            .albedo = static_cast<float>(about(random, 1.05 - 0.25 * age, 0.14))};
}

void stand_on(SolidRock& solid, double height_m, dvec2 gradient) {
    // A shear, and not a rotation, so that the rock keeps its outline on the map and its height.
    constexpr double steepest = 0.7;
    gradient *= steepest / std::max(glm::length(gradient), steepest);
    for (const int axis : {0, 1}) solid.to_shape[axis].z = static_cast<float>(-gradient[axis] / solid.unit_m);
    const double rise_m = glm::dot(glm::abs(gradient), solid.area().size() / 2.0);
    solid.centre.z += height_m;
    solid.bounds.min.z += height_m - rise_m;
    solid.bounds.max.z += height_m + rise_m;
}

void add_fillet(const SolidRock& solid, const RockRasters& rasters) {
    if (solid.fillet_m == 0) return;
    // In half-widths of the rock. The bank is a ring, so the soil under the rock's middle keeps its height.
    constexpr double starts = 0.35;
    constexpr double crest = 0.7;
    constexpr double ends = 1.6;
    const glm::dmat2 to_shape(solid.to_shape);
    const dvec2 per_half_width = 2.0 / dvec2(solid.shape->extent.size());
    const Bounds area = Bounds::around(solid.rock.position, SolidRock::reach * solid.rock.diameter_m / 2);
    const Grid& grid = rasters.grid;
    for_each_texel(grid.covering(area).clipped(rasters.window), [&](int x, int y) {
        const dvec2 offset = to_shape * (grid.centre(x, y) - solid.rock.position) * per_half_width;
        if (glm::dot(offset, offset) >= square(ends)) return;
        const double r = glm::length(offset);
        const double part =
            r < crest ? smooth_step((r - starts) / (crest - starts)) : square((ends - r) / (ends - crest));
        rasters.add_soil(x, y, solid.fillet_m * static_cast<float>(part));
    });
}

}  // namespace moonsite

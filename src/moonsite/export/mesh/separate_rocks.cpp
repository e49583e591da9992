#include "moonsite/export/mesh/separate_rocks.h"

#include "moonsite/core/error.h"
#include "moonsite/export/mesh/rock_solid.h"

namespace moonsite {
namespace {

/// An icosahedron with each edge cut into n lies within this over n of a rock's surface, in diameters.
constexpr double facet_error = 0.22;

/// Fewer would lose the rock's outline, and more find no more detail.
constexpr double least_divisions = 4;
constexpr double most_divisions = 40;

Mesh true_solid(const SiteFrame& frame, const SolidRock& solid, const dvec3& origin, double max_error_m) {
    const double wanted =
        max_error_m > 0 ? facet_error * solid.rock.diameter_m / max_error_m : most_divisions;
    Mesh mesh = solid_mesh(solid, ceil_int(std::clamp(wanted, least_divisions, most_divisions)));
    for (glm::vec3& position : mesh.positions) {
        const dvec3 point = solid.centre + dvec3(position);
        position = frame.cartesian(point, point.z - frame.origin_height_m()) - origin;
    }
    return mesh;
}

double soil_albedo_at(const Terrain& terrain, const Grid& grid, dvec2 map) {
    const ivec2 texel = glm::round(grid.index(map));
    return terrain.sample(grid, {texel.x, texel.y, 1, 1}, {.soil_albedo = true})
        .soil_albedo.at(texel.x, texel.y);
}

}  // namespace

RockSplit::RockSplit(const Terrain& terrain, RockStyle style, const Bounds& area, double min_diameter_m,
                     double most)
    : style_(style) {
    if (style != RockStyle::separate) return;
    const double expected =
        expected_per_m2(terrain.config(), FeatureKind::rocks, min_diameter_m) * area.area();
    if (expected > most) {
        throw InputError(
            "that would be about {:.0f} separate rocks, and the limit is {}; raise --min-diameter or shrink "
            "--window",
            expected, most);
    }
    terrain.rocks().for_each(area, min_diameter_m, [&](const Rock& rock) {
        separate_.push_back(rock);
        separate_ids_.insert(rock.id);
    });
}

Sample RockSplit::sample(const Terrain& terrain, const Grid& grid, const Window& window,
                         Channels channels) const {
    if (style_ == RockStyle::surface) return terrain.sample(grid, window, channels);
    channels.rock_height = channels.rock_id = true;
    channels.soil_albedo = channels.albedo;
    Sample sample = terrain.sample(grid, window, channels);
    for_each_texel(window, [&](int x, int y) {
        const std::uint64_t id = sample.rock_id.at(x, y);
        if (id == 0 || (style_ == RockStyle::separate && !separate_ids_.contains(id))) return;
        sample.rock_height.at(x, y) = 0;
        if (channels.albedo) sample.albedo.at(x, y) = sample.soil_albedo.at(x, y);
    });
    return sample;
}

RockMesh rock_mesh(const Terrain& terrain, const Rock& rock, const Grid& grid, const dvec3& origin,
                   double max_error_m) {
    const double albedo = terrain.config().rocks.albedo_ratio * soil_albedo_at(terrain, grid, rock.position);
    if (terrain.config().rocks.shape == RockForm::solid) {
        const SolidRock solid = terrain.solid_of(rock);
        return {true_solid(terrain.frame(), solid, origin, max_error_m), albedo * solid.albedo};
    }
    constexpr int octaves_below_diameter = 3;
    const bool is_shown = rock.diameter_m >= Rocks::least_texels * grid.texel_m;
    const Grid top = is_shown ? grid : Grid::of_octave(std::ilogb(rock.diameter_m) - octaves_below_diameter);
    return {rock_solid(terrain, top, rock, origin, max_error_m), albedo};
}

}  // namespace moonsite

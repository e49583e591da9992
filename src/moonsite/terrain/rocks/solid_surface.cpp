// A solid rock's surface, as heights and as triangles.
#include <glm/matrix.hpp>

#include "moonsite/geometry/icosphere.h"
#include "moonsite/terrain/rocks/solid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/rocks/solid_surface.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/terrain/rocks/shapes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// How far the upper surface is below the top of the bounds, at offsets from the centre; infinite if it is
/// not within `deepest_m`.
void depths_at(const SolidRock& solid, float footprint_m, float deepest_m, std::span<const glm::vec2> offsets,
               std::span<float> depths_m) {
    const auto top_m = static_cast<float>(solid.bounds.max.z - solid.centre.z);
    const Points down = transformed(solid.to_shape, {0, 0, -1});
    for (std::size_t first = 0; first < offsets.size(); first += lanes) {
        const Transposed<glm::vec2> offset(offsets.subspan(first));
        const Passage rays(transformed(solid.to_shape, {offset.at(0), offset.at(sizeof(float)), top_m}), down,
                           deepest_m, 1);
        store(first_hit(*solid.shape, rays, footprint_m, rays.exists()), depths_m.subspan(first));
    }
}

void radii_along(const RadialShape& shape, std::span<const glm::vec3> directions, std::span<float> radii) {
    for (std::size_t first = 0; first < directions.size(); first += lanes)
        store(radius_along(shape, triple_at(Transposed<glm::vec3>(directions.subspan(first)), 0)),
              radii.subspan(first));
}

}  // namespace moonsite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace moonsite {

HWY_EXPORT(depths_at);
HWY_EXPORT(radii_along);

void add_upper_surface(const SolidRock& solid, Datum datum, const RockRasters& rasters) {
    const auto footprint_m = static_cast<float>(rasters.grid.texel_m / 2);
    const auto deepest_m =
        static_cast<float>(datum == Datum::soil ? solid.bounds.max.z : solid.bounds.size().z);

    // Most rocks cover a few texels, so those of several rows share a vector.
    constexpr std::size_t batch = 64;
    std::array<ivec2, batch> texels;
    std::array<glm::vec2, batch> offsets;
    std::array<float, batch> depths_m;
    std::size_t count = 0;
    const auto draw = [&] {
        HWY_DYNAMIC_DISPATCH(depths_at)(solid, footprint_m, deepest_m, std::span(offsets).first(count),
                                        depths_m);
        for (std::size_t i = 0; i < count; ++i) {
            const ivec2 at = texels[i];
            const double soil_m = datum == Datum::soil ? 0 : rasters.ground.at(at.x, at.y);
            const auto height_m = static_cast<float>(solid.bounds.max.z - depths_m[i] - soil_m);
            if (height_m <= rasters.heights.at(at.x, at.y)) continue;
            rasters.heights.at(at.x, at.y) = height_m;
            if (!rasters.ids.empty()) rasters.ids.at(at.x, at.y) = solid.rock.id;
        }
        count = 0;
    };
    const glm::mat2 to_shape(solid.to_shape);
    for_each_texel(rasters.grid.covering(solid.area()).clipped(rasters.window), [&](int x, int y) {
        texels[count] = {x, y};
        offsets[count] = rasters.grid.centre(x, y) - solid.rock.position;
        const glm::vec2 in_shape = to_shape * offsets[count];
        if (glm::dot(in_shape, in_shape) < 1 && ++count == batch) draw();
    });
    draw();
}

double top_at(const SolidRock& solid, dvec2 map) {
    const glm::vec2 offset = map - solid.rock.position;
    float depth_m = 0;
    HWY_DYNAMIC_DISPATCH(depths_at)(solid, 0, static_cast<float>(solid.bounds.size().z), {&offset, 1},
                                    {&depth_m, 1});
    return solid.bounds.max.z - depth_m;
}

Mesh solid_mesh(const SolidRock& solid, int divisions) {
    const Icosphere sphere = icosphere(divisions);
    Mesh mesh{.positions = {sphere.directions.begin(), sphere.directions.end()},
              .normals = {},
              .triangles = sphere.triangles};
    std::vector<float> radii(mesh.positions.size());
    HWY_DYNAMIC_DISPATCH(radii_along)(*solid.shape, mesh.positions, radii);
    const glm::mat3 to_map = glm::inverse(solid.to_shape);
    for (std::size_t i = 0; i < radii.size(); ++i)
        mesh.positions[i] = to_map * (mesh.positions[i] * radii[i]);
    if (glm::determinant(to_map) < 0) {
        for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
    }
    add_smooth_normals(mesh);
    return mesh;
}

}  // namespace moonsite
#endif

// A solid rock's surface, as heights and as triangles.
#include <glm/matrix.hpp>
#include <mutex>

#include "moonsite/geometry/icosphere.h"
#include "moonsite/terrain/rocks/solid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "moonsite/terrain/rocks/solid_surface.cpp"
#include <hwy/foreach_target.h>

#include "moonsite/terrain/rocks/shapes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace moonsite::HWY_NAMESPACE {

/// How far the upper surface is below the top of the bounds, at offsets from the centre; infinite beside the
/// rock.
void depths_at(const SolidRock& solid, float footprint_m, std::span<const glm::vec2> offsets,
               std::span<float> depths_m) {
    const auto top_m = static_cast<float>(solid.bounds.max.z - solid.centre.z);
    const Points down = transformed(solid.to_shape, {0, 0, -1});
    for (std::size_t first = 0; first < offsets.size(); first += lanes) {
        const Transposed<glm::vec2> offset(offsets.subspan(first));
        const Passage rays(transformed(solid.to_shape, {offset.at(0), offset.at(sizeof(float)), top_m}), down,
                           static_cast<float>(solid.bounds.size().z), 1);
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

namespace {

/// A shape seen from above: the z of its upper surface over the square round the unit ball, or minus
/// infinity.
class TopView {
public:
    static const TopView& of(int shape_number) {
        static std::array<TopView, rock_shape_count> views;
        static std::array<std::once_flag, rock_shape_count> made;
        std::call_once(made.at(shape_number), [&] { views[shape_number].trace(rock_shape(shape_number)); });
        return views[shape_number];
    }

    /// Of the nearest cell. The point must be within the ball.
    float at(glm::vec2 point) const {
        const ivec2 cell = glm::min(ivec2((point + 1.0F) * (side / 2.0F)), side - 1);
        return tops_[cell.y * side + cell.x];
    }

private:
    static constexpr int side = 64;

    void trace(const RadialShape& shape) {
        SolidRock unit{};
        unit.shape = &shape;
        unit.to_shape = glm::mat3(1);
        unit.bounds = {dvec3(-1), dvec3(1)};
        std::vector<glm::vec2> points;
        for_each_texel({0, 0, side, side},
                       [&](int x, int y) { points.emplace_back((dvec2(x, y) + 0.5) * (2.0 / side) - 1.0); });
        HWY_DYNAMIC_DISPATCH(depths_at)(unit, 2.0F / side, points, tops_);
        for (float& top : tops_) top = 1 - top;
    }

    std::array<float, std::size_t{side} * side> tops_;
};

}  // namespace

void add_narrow_rock(const SolidRock& solid, const RockRasters& rasters) {
    const TopView& view = TopView::of(solid.shape_number);
    const glm::mat2 to_shape(solid.to_shape);
    for_each_texel(rasters.grid.covering(solid.area()).clipped(rasters.window), [&](int x, int y) {
        const glm::vec2 point = to_shape * glm::vec2(rasters.grid.centre(x, y) - solid.rock.position);
        if (glm::dot(point, point) < 1)
            rasters.add_rock(x, y, solid.centre.z + view.at(point) * solid.unit_m, solid.rock.id);
    });
}

void add_upper_surface(const SolidRock& solid, const RockRasters& rasters) {
    const Window box = rasters.grid.covering(solid.area()).clipped(rasters.window);
    if (box.empty()) return;
    std::vector<glm::vec2> offsets(box.width);
    std::vector<float> depths_m(box.width);
    for (int y = box.y; y < box.y_end(); ++y) {
        for (int i = 0; i < box.width; ++i)
            offsets[i] = rasters.grid.centre(box.x + i, y) - solid.rock.position;
        HWY_DYNAMIC_DISPATCH(depths_at)(solid, static_cast<float>(rasters.grid.texel_m / 2), offsets,
                                        depths_m);
        for (int i = 0, x = box.x; i < box.width; ++i, ++x)
            rasters.add_rock(x, y, solid.bounds.max.z - depths_m[i] - rasters.ground.at(x, y), solid.rock.id);
    }
}

double top_at(const SolidRock& solid, dvec2 map) {
    const glm::vec2 offset = map - solid.rock.position;
    float depth_m = 0;
    HWY_DYNAMIC_DISPATCH(depths_at)(solid, 0, {&offset, 1}, {&depth_m, 1});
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

// Marching triangles. The rim has a vertex on each lattice edge that leaves the rock, and the top and the
// underside share only those, so every edge of the solid has exactly two faces whatever the outline.
#include "moonsite/export/mesh/rock_solid.h"

#include <map>

#include "moonsite/terrain/features/stamp.h"

namespace moonsite {

Mesh rock_solid(const Terrain& terrain, const Grid& grid, const Rock& rock, const dvec3& origin,
                double sink_m) {
    // The unseparated surface comes down to the ground at the next texel; the rim stops just short of it.
    constexpr double rim = 7.0 / 8;
    constexpr double buried_share = 0.25;
    const Window window =
        grid.covering(Bounds::around(rock.position, RockShape::reach * rock.diameter_m / 2)).grown(1);
    const Sample sample =
        terrain.sample(grid, window, {.ground = true, .rock_height = true, .rock_id = true});
    const SiteFrame& frame = terrain.frame();
    const auto inside = [&](ivec2 t) { return sample.rock_id.at(t.x, t.y) == rock.id; };
    const auto point = [&](ivec2 t, double above_m) {
        return frame.cartesian(grid.centre(t.x, t.y),
                               sample.ground.at(t.x, t.y) + above_m - frame.origin_height_m()) -
               origin;
    };

    Mesh mesh;
    std::map<std::array<int, 5>, unsigned> indices;
    /// At the texel `in` if `out` is the same, and otherwise on the rim between them.
    const auto vertex = [&](ivec2 in, ivec2 out, bool top) {
        const auto [entry, fresh] =
            indices.try_emplace({in.x, in.y, out.x, out.y, in == out && top ? 1 : 0}, mesh.positions.size());
        if (fresh) {
            const double height_m = sample.rock_height.at(in.x, in.y);
            mesh.positions.emplace_back(in == out
                                            ? point(in, top ? height_m : -sink_m - buried_share * height_m)
                                            : glm::mix(point(in, -sink_m), point(out, -sink_m), rim));
        }
        return entry->second;
    };
    const auto add_faces = [&](const std::array<ivec2, 3>& corners, bool top) {
        std::vector<unsigned> polygon;
        for (int i = 0; i < 3; ++i) {
            const ivec2 a = corners[i];
            const ivec2 b = corners[(i + 1) % 3];
            if (inside(a)) polygon.push_back(vertex(a, a, top));
            if (inside(a) != inside(b)) polygon.push_back(inside(a) ? vertex(a, b, top) : vertex(b, a, top));
        }
        if (!top) std::ranges::reverse(polygon);
        for (std::size_t i = 2; i < polygon.size(); ++i)
            mesh.triangles.emplace_back(polygon[0], polygon[i - 1], polygon[i]);
    };
    for_each_texel({window.x, window.y, window.width - 1, window.height - 1}, [&](int x, int y) {
        for (const bool top : {true, false}) {
            add_faces({{{x, y}, {x + 1, y}, {x + 1, y + 1}}}, top);
            add_faces({{{x, y}, {x + 1, y + 1}, {x, y + 1}}}, top);
        }
    });
    return mesh;
}

}  // namespace moonsite

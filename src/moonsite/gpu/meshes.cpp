#include "moonsite/gpu/meshes.h"

#include "moonsite/geometry/icosphere.h"
#include "moonsite/gpu/globe_map.h"

namespace moonsite {
namespace {

/// Below everything of the last level that is within `radius_m` of `position`.
double beneath_site(const Atlas& atlas, dvec2 position, double radius_m) {
    const Level& last = atlas.levels.back();
    const Window near = last.grid().covering(Bounds::around(position, radius_m)).clipped(last.texels);
    const int stride = std::max(near.width / 48, 1);
    double lowest = std::numeric_limits<double>::infinity();
    for (int y = near.y; y < near.y_end(); y += stride) {
        for (int x = near.x; x < near.x_end(); x += stride) {
            if (last.has_texel(x, y)) lowest = std::min(lowest, atlas.height_m(last, x, y));
        }
    }
    constexpr double clearance_m = 30;
    return lowest - clearance_m;
}

}  // namespace

Mesh site_proxy(const SiteFrame& frame, const Bounds& map, double lowest_m, double highest_m) {
    // Ray directions are interpolated across the walls, so the floor keeps its distance from any camera.
    const dvec2 far = glm::max(-map.min, map.max);
    const double slack = 0.02 * glm::length(far);
    const dvec3 low(map.min - slack, frame.cartesian(far, lowest_m).z - 5 * slack);
    const dvec3 high(map.max + slack, highest_m + slack);

    constexpr unsigned n = 8;
    Mesh mesh;
    for (int wall = 0; wall < 6; ++wall) {
        const int axis = wall / 2;
        const int upper = wall % 2;
        const auto first = static_cast<unsigned>(mesh.positions.size());
        for_each_texel({0, 0, n + 1, n + 1}, [&](int i, int j) {
            dvec3 fraction(upper);
            fraction[(axis + 1 + upper) % 3] = static_cast<double>(i) / n;
            fraction[(axis + 2 - upper) % 3] = static_cast<double>(j) / n;
            mesh.positions.emplace_back(low + (high - low) * fraction);
            const unsigned corner = first + j * (n + 1) + i;
            if (i == n || j == n) return;
            mesh.triangles.emplace_back(corner, corner + 1, corner + n + 2);
            mesh.triangles.emplace_back(corner, corner + n + 2, corner + n + 1);
        });
    }
    add_smooth_normals(mesh);
    return mesh;
}

Globe make_globe(const Terrain& terrain, const Atlas& atlas) {
    const int divisions = round_int(terrain.config().globe.divisions);
    const double globe_edge_m = 1.4 * moon_radius_m / divisions;  // no edge of its triangles is longer
    Icosphere sphere = icosphere(divisions);
    const SiteFrame& frame = terrain.frame();

    // A site smaller than a few triangles needs those round it lowered too.
    const Bounds site = atlas.levels.back().bounds();
    const Bounds opening = site.grown(-globe_edge_m);
    const Bounds lowered = site.grown(opening.size().x > 2 * globe_edge_m ? 0 : globe_edge_m);
    const Graticule lattice = globe_lattice(terrain.config().globe);
    const GlobeFeatures moon = whole_moon(terrain, lattice, glm::length(site.size()) / 2 + globe_edge_m);

    Mesh mesh;
    mesh.positions.reserve(sphere.directions.size());
    std::vector<bool> open(sphere.directions.size());
    for (std::size_t i = 0; i < open.size(); ++i) {
        const dvec3& direction = sphere.directions[i];
        const dvec2 map = frame.map_position(direction);
        double height = lattice.at(moon.heights_m, lattice.index(direction));
        if (glm::dot(direction, frame.axes()[2]) > 0 && lowered.contains(map)) {
            height = std::min(height, frame.origin_height_m() + beneath_site(atlas, map, globe_edge_m));
            open[i] = opening.contains(map);
        }
        mesh.positions.emplace_back(direction * (moon_radius_m + height));
    }
    mesh.triangles = std::move(sphere.triangles);
    add_smooth_normals(mesh);
    std::erase_if(mesh.triangles, [&](const glm::uvec3& t) { return open[t.x] && open[t.y] && open[t.z]; });
    return {std::move(mesh), globe_image(moon), globe_image(surroundings(terrain, site))};
}

}  // namespace moonsite

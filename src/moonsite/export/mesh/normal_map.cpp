#include "moonsite/export/mesh/normal_map.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"

namespace moonsite {
namespace {

constexpr int map_piece_side = Terrain::good_side;

dvec3 tangent_to(const dvec3& normal) {
    return glm::normalize(dvec3(1, 0, 0) - normal * normal.x);
}

/// A triangle of the ground, on the lattice of the image.
struct Facet {
    Facet(const MeshPart& ground, const Window& image, std::size_t triangle) {
        for (int i = 0; i < 3; ++i) {
            const unsigned vertex = ground.mesh.triangles[triangle][i];
            const dvec2 uv = ground.coordinates[vertex];
            // A vertex is at a texel's centre or corner, but for the rounding of its floats.
            const dvec2 halves = 2.0 * dvec2(uv.x * image.width, (1 - uv.y) * image.height);
            corners[i] = dvec2(image.x, image.y) + glm::round(halves) / 2.0 - 0.5;
            normals[i] = ground.mesh.normals[vertex];
        }
    }

    Window texels() const {
        const dvec2 low = glm::min(corners[0], glm::min(corners[1], corners[2]));
        const dvec2 high = glm::max(corners[0], glm::max(corners[1], corners[2]));
        return Window::between(floor_int(low.x), floor_int(low.y), ceil_int(high.x) + 1,
                               ceil_int(high.y) + 1);
    }

    std::array<dvec2, 3> corners;
    dmat3 normals;
};

/// The normal that a renderer interpolates at each texel; straight up in the margin that the mesh leaves.
Raster<dvec3> mesh_normals(const MeshPart& ground, const Window& image, const Window& piece,
                           std::span<const unsigned> triangles) {
    Raster<dvec3> normals(piece, dvec3(0, 0, 1));
    for (const unsigned triangle : triangles) {
        const Facet facet(ground, image, triangle);
        const auto& [a, b, c] = facet.corners;
        const glm::dmat2 to_weights = glm::inverse(glm::dmat2(b - a, c - a));
        for_each_texel(facet.texels().clipped(piece), [&](int x, int y) {
            const dvec2 along = to_weights * (dvec2(x, y) - a);
            const dvec3 weights(1 - along.x - along.y, along);
            constexpr double on_edge = -1e-6;
            if (std::min({weights.x, weights.y, weights.z}) >= on_edge)
                normals.at(x, y) = glm::normalize(facet.normals * weights);
        });
    }
    return normals;
}

/// By central differences, in the site's Cartesian axes.
Raster<dvec3> surface_normals(const Terrain& terrain, const RockSplit& rocks, const Grid& grid,
                              const Window& piece) {
    const Sample sample = rocks.sample(terrain, grid, piece.grown(1), surface_channels);
    const SiteFrame& frame = terrain.frame();
    Raster<dvec3> points(piece.grown(1));
    for_each_texel(points.window(), [&](int x, int y) {
        points.at(x, y) = frame.cartesian(grid.centre(x, y), sample.height(x, y) - frame.origin_height_m());
    });
    Raster<dvec3> normals(piece);
    for_each_texel(piece, [&](int x, int y) {
        normals.at(x, y) = glm::normalize(
            glm::cross(points.at(x + 1, y) - points.at(x - 1, y), points.at(x, y + 1) - points.at(x, y - 1)));
    });
    return normals;
}

}  // namespace

Region refined(const Region& coarse, double texel_m) {
    if (!(texel_m >= 0.001) || texel_m > coarse.grid.texel_m) {
        throw InputError("--normal-map must be from 0.001 m to the resolution, {} m, not {}",
                         coarse.grid.texel_m, texel_m);
    }
    const double parts = std::ceil(coarse.grid.texel_m / texel_m - 1e-6);
    const Window& window = coarse.window;
    if (parts * std::max(window.width, window.height) > max_image_side) {
        throw InputError(
            "that normal map would be {} x {}, and the limit on a side is {}; raise --normal-map or shrink "
            "--window",
            parts * window.width, parts * window.height, max_image_side);
    }
    const int n = round_int(parts);
    const dvec2 shift = glm::floor(coarse.grid.phase * parts);
    return {{coarse.grid.texel_m / parts, coarse.grid.phase * parts - shift},
            {window.x * n + round_int(shift.x), window.y * n + round_int(shift.y), window.width * n,
             window.height * n}};
}

std::vector<glm::vec4> eastward_tangents(const Mesh& mesh) {
    std::vector<glm::vec4> tangents;
    tangents.reserve(mesh.normals.size());
    for (const glm::vec3& normal : mesh.normals) tangents.emplace_back(tangent_to(normal), 1);
    return tangents;
}

Image bake_normal_map(const Terrain& terrain, const RockSplit& rocks, const Region& fine,
                      const MeshPart& ground) {
    // Sort the triangles into the pieces of the image that they touch.
    const Window& window = fine.window;
    const Window cells = window.coarsened(map_piece_side);
    std::vector<std::vector<unsigned>> triangles(static_cast<std::size_t>(cells.width) * cells.height);
    for (unsigned i = 0; i < ground.mesh.triangles.size(); ++i) {
        for_each_texel(
            Facet(ground, window, i).texels().clipped(window).coarsened(map_piece_side),
            [&](int x, int y) { triangles[(y - cells.y) * cells.width + (x - cells.x)].push_back(i); });
    }

    // In each piece, write the surface's normal in the axes that the mesh's own normal gives.
    Image image(window.width, window.height, 3);
    Progress progress("normal map", triangles.size());
    parallel_for(triangles.size(), [&](std::size_t i) {
        const ivec2 cell(cells.x + static_cast<int>(i) % cells.width,
                         cells.y + static_cast<int>(i) / cells.width);
        const Window piece = window.clipped(
            {cell.x * map_piece_side, cell.y * map_piece_side, map_piece_side, map_piece_side});
        const Raster<dvec3> smooth = mesh_normals(ground, window, piece, triangles[i]);
        const Raster<dvec3> exact = surface_normals(terrain, rocks, fine.grid, piece);
        for_each_texel(piece, [&](int x, int y) {
            const dvec3& up = smooth.at(x, y);
            const dvec3 east = tangent_to(up);
            dvec3 tilted = exact.at(x, y) * dmat3(east, glm::cross(up, east), up);
            constexpr double least_rise = 0.02;  // glTF wants it above the surface.
            tilted = glm::normalize(dvec3(tilted.x, tilted.y, std::max(tilted.z, least_rise)));
            std::uint8_t* pixel = image.pixel(x - window.x, window.y_end() - 1 - y);
            for (int axis = 0; axis < 3; ++axis) pixel[axis] = round_int(127.5 * (tilted[axis] + 1));
        });
        progress.advance();
    });
    return image;
}

}  // namespace moonsite

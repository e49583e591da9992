#include "moonsite/export/mesh/mesh_model.h"

#include <atomic>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/export/mesh/normal_map.h"
#include "moonsite/geometry/triangulate.h"
#include "moonsite/photometry/hapke.h"

namespace moonsite {
namespace {

/// Keeps a GLB under its limit of 4 GB, and within what other programs will open.
constexpr std::size_t max_triangles = 40000000;

/// Any thread may add to it.
class TriangleCount {
public:
    explicit TriangleCount(std::size_t first = 0) : count_(first) {}

    void add(std::size_t more) {
        if (count_.fetch_add(more) + more > max_triangles)
            throw InputError(
                "that mesh would pass the limit of 40 million triangles; raise --max-error or --resolution, "
                "or shrink --window");
    }

private:
    std::atomic<std::size_t> count_;
};

/// What the ground is made from.
struct Source {
    const Terrain& terrain;
    const MeshOptions& options;
    dvec3 origin;
};

/// The soil of the Hapke set, as a colour whose brightest channel is 1, and that channel's albedo.
std::pair<dvec3, double> soil_paint(const LightConfig& light) {
    const dvec3 tint = light.colour ? dvec3(soil_colour[0], soil_colour[1], soil_colour[2]) : dvec3(1);
    const double brightest = std::max({tint.r, tint.g, tint.b});
    return {tint / brightest, diffuse_albedo(hapke_set(light.hapke_set)) * brightest};
}

/// An index of 1 leaves no gloss.
OpaqueSurface matt(const dvec3& colour) {
    return {colour, 0, 1, 1};
}

/// The most that a float rounds a coordinate of the area, measured from `origin`.
double rounding_m(const Bounds& area, dvec2 origin) {
    const dvec2 far = glm::max(glm::abs(area.min - origin), glm::abs(area.max - origin));
    return std::max(far.x, far.y) * std::numeric_limits<float>::epsilon() / 2;
}

/// Squares on the terrain's own lattice, each sharing its last row and column with the next.
std::vector<Window> patches_of(const Window& window) {
    constexpr int side = Terrain::good_side;
    std::vector<Window> patches;
    for_each_texel(
        Window{window.x, window.y, window.width - 1, window.height - 1}.coarsened(side),
        [&](int i, int j) { patches.push_back(window.clipped({i * side, j * side, side + 1, side + 1})); });
    return patches;
}

/// A patch's triangles, with the position of each of their texels.
struct MeshedPatch : Triangulation {
    std::vector<glm::vec3> positions;
};

MeshedPatch mesh_patch(const Source& source, const Window& patch) {
    const SiteFrame& frame = source.terrain.frame();
    const Grid& grid = source.options.region.grid;
    const Sample sample = source.options.rocks.sample(source.terrain, grid, patch, surface_channels);
    Raster<dvec3> points(patch);
    for_each_texel(patch, [&](int x, int y) {
        points.at(x, y) =
            frame.cartesian(grid.centre(x, y), sample.height(x, y) - frame.origin_height_m()) - source.origin;
    });
    const dvec3 moon_centre = dvec3(0, 0, -moon_radius_m - frame.origin_height_m()) - source.origin;
    MeshedPatch meshed{triangulate(points, moon_centre, source.options.max_error_m), {}};
    for (const ivec2 texel : meshed.texels) meshed.positions.emplace_back(points.at(texel.x, texel.y));
    return meshed;
}

Mesh ground_mesh(const Source& source) {
    TriangleCount triangles;
    const std::vector<Window> patches = patches_of(source.options.region.window);
    std::vector<MeshedPatch> meshed(patches.size());
    Progress progress("mesh", patches.size());
    parallel_for(patches.size(), [&](std::size_t i) {
        meshed[i] = mesh_patch(source, patches[i]);
        triangles.add(meshed[i].triangles.size());
        progress.advance();
    });

    Mesh mesh;
    std::map<std::pair<int, int>, unsigned> on_seams;
    for (std::size_t i = 0; i < patches.size(); ++i) {
        const MeshedPatch patch = std::move(meshed[i]);
        std::vector<unsigned> indices;
        for (std::size_t v = 0; v < patch.texels.size(); ++v) {
            const ivec2 texel = patch.texels[v];
            const auto fresh = static_cast<unsigned>(mesh.positions.size());
            const bool shared = !patches[i].grown(-1).contains(texel.x, texel.y);
            indices.push_back(shared ? on_seams.try_emplace({texel.x, texel.y}, fresh).first->second : fresh);
            if (indices.back() == fresh) mesh.positions.push_back(patch.positions[v]);
        }
        for (const glm::uvec3& t : patch.triangles)
            mesh.triangles.emplace_back(indices[t.x], indices[t.y], indices[t.z]);
    }
    return mesh;
}

/// With normals, and with the soil's texture laid on from above.
MeshPart draped(const Source& source, std::string name, Mesh mesh) {
    add_smooth_normals(mesh);
    const Bounds area = source.options.region.grid.bounds(source.options.region.window);
    std::vector<glm::vec2> coordinates;
    coordinates.reserve(mesh.positions.size());
    for (const glm::vec3& position : mesh.positions) {
        const dvec2 map = source.terrain.frame().map_and_height(dvec3(position) + source.origin);
        const dvec2 share = (map - area.min) / area.size();
        coordinates.emplace_back(share.x, 1 - share.y);
    }
    return {std::move(name), std::move(mesh), std::move(coordinates), 0};
}

}  // namespace

std::size_t MeshModel::triangles() const {
    std::size_t count = 0;
    for (const MeshPart& part : parts) count += part.mesh.triangles.size();
    return count;
}

dvec3 mesh_origin(const Terrain& terrain, const Region& region, double tolerance_m) {
    const Bounds area = region.grid.bounds(region.window);
    if (rounding_m(area, {0, 0}) <= std::max(tolerance_m, 2 * rounding_m(area, area.centre())))
        return dvec3(0);
    const ivec2 middle = region.grid.index(area.centre());
    const double ground_m = terrain.sample(region.grid, {middle.x, middle.y, 1, 1}, {.ground = true})
                                .ground.at(middle.x, middle.y);
    return glm::round(terrain.frame().cartesian(area.centre(), ground_m - terrain.frame().origin_height_m()));
}

MeshMaterial soil_material(const Terrain& terrain, const Region& region, const RockSplit& rocks,
                           double gain) {
    const Window& window = region.window;
    // The texture is grey, and the colour may not exceed 1, so the texture holds the brightest channel.
    const auto [colour, brightest] = soil_paint(terrain.config().light);
    const double soil = brightest * gain;
    Image texture(window.width, window.height, 1);
    const std::vector<Window> pieces = window.split(Terrain::good_side);
    parallel_for_each(pieces, [&](const Window& piece) {
        const Raster<float> albedo = rocks.sample(terrain, region.grid, piece, {.albedo = true}).albedo;
        for_each_texel(piece, [&](int x, int y) {
            *texture.pixel(x - window.x, window.y_end() - 1 - y) =
                linear_to_srgb(std::min(soil * albedo.at(x, y), 1.0));
        });
    });
    return {"regolith", matt(colour), {std::move(texture)}};
}

void add_separate_rocks(MeshModel& model, const Terrain& terrain, const MeshOptions& options, double gain) {
    const std::vector<Rock>& rocks = options.rocks.separate();
    std::vector<RockMesh> meshes(rocks.size());
    TriangleCount triangles(model.triangles());
    parallel_for(rocks.size(), [&](std::size_t i) {
        meshes[i] = rock_mesh(terrain, rocks[i], options.region.grid, model.origin, options.max_error_m);
        triangles.add(meshes[i].mesh.triangles.size());
        add_smooth_normals(meshes[i].mesh);
    });

    // Rocks of one 8-bit grey share a material.
    const auto [colour, brightest] = soil_paint(terrain.config().light);
    std::map<std::uint8_t, std::size_t> materials;
    for (std::size_t i = 0; i < rocks.size(); ++i) {
        if (meshes[i].mesh.triangles.empty()) continue;
        const std::uint8_t grey = linear_to_srgb(std::min(brightest * gain * meshes[i].albedo, 1.0));
        const auto [material, is_new] = materials.try_emplace(grey, model.materials.size());
        if (is_new)
            model.materials.push_back(
                {fmt::format("rock_{}", grey), matt(colour * srgb_to_linear(grey)), {}});
        model.parts.push_back(
            {fmt::format("R{:x}", rocks[i].id), std::move(meshes[i].mesh), {}, material->second});
    }
}

MeshModel make_ground_model(const Terrain& terrain, const MeshOptions& options) {
    const auto& [grid, window] = options.region;
    if (std::min(window.width, window.height) < 2 || std::max(window.width, window.height) > max_image_side) {
        throw InputError(
            "a mesh is made from 2 to {} texels a side, and that is {} x {}; change --resolution or --window",
            max_image_side, window.width, window.height);
    }
    // On the side of a rock, a vertex rounded sideways is several times as wrong in height.
    constexpr double margin = 16;
    const Source source{terrain, options, mesh_origin(terrain, options.region, options.max_error_m / margin)};
    const double least_error_m = margin * rounding_m(grid.bounds(window), source.origin);
    if (options.max_error_m > 0 && options.max_error_m < least_error_m)
        throw InputError(
            "floats cannot hold that window to --max-error {}; give at least {:.2g}, or 0 to keep every "
            "texel",
            options.max_error_m, 1.05 * least_error_m);

    MeshModel model{source.origin, {}, {}};
    MeshPart& ground = model.parts.emplace_back(draped(source, "ground", ground_mesh(source)));
    MeshMaterial& soil = model.materials.emplace_back(
        soil_material(terrain, options.normal_map.value_or(options.region), options.rocks));
    if (options.normal_map) {
        soil.normal_map.image = bake_normal_map(terrain, options.rocks, *options.normal_map, ground);
        ground.tangents = eastward_tangents(ground.mesh);
    }
    return model;
}

}  // namespace moonsite

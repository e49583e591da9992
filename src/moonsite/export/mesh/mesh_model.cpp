#include "moonsite/export/mesh/mesh_model.h"

#include <atomic>
#include <map>
#include <unordered_set>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/export/mesh/rock_solid.h"
#include "moonsite/geometry/triangulate.h"
#include "moonsite/photometry/hapke.h"

namespace moonsite {
namespace {

/// Keeps a GLB under its limit of 4 GB, and within what other programs will open.
constexpr std::size_t max_triangles = 40000000;
constexpr double max_separate_rocks = 200000;

/// What the parts of a scene are made from.
struct Source {
    const Terrain& terrain;
    const MeshOptions& options;
    dvec3 origin;
    std::atomic<std::size_t> triangles = 0;

    void count(std::size_t more) {
        if (triangles.fetch_add(more) + more > max_triangles)
            throw InputError(
                "that mesh would pass the limit of 40 million triangles; raise --max-error or --resolution, "
                "or shrink --window");
    }
};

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

MeshedPatch mesh_patch(const Source& source, const Window& patch,
                       const std::unordered_set<std::uint64_t>& taken_out) {
    const SiteFrame& frame = source.terrain.frame();
    const Grid& grid = source.options.region.grid;
    const bool rocks = source.options.rocks != RockStyle::none;
    const Sample sample = source.terrain.sample(
        grid, patch, {.ground = true, .rock_height = rocks, .rock_id = !taken_out.empty()});
    Raster<dvec3> points(patch);
    for_each_texel(patch, [&](int x, int y) {
        const bool bare = !rocks || (!taken_out.empty() && taken_out.contains(sample.rock_id.at(x, y)));
        const double height = bare ? sample.ground.at(x, y) : sample.height(x, y);
        points.at(x, y) =
            frame.cartesian(grid.centre(x, y), height - frame.origin_height_m()) - source.origin;
    });
    const dvec3 moon_centre = dvec3(0, 0, -moon_radius_m - frame.origin_height_m()) - source.origin;
    MeshedPatch meshed{triangulate(points, moon_centre, source.options.max_error_m), {}};
    for (const ivec2 texel : meshed.texels) meshed.positions.emplace_back(points.at(texel.x, texel.y));
    return meshed;
}

Mesh ground_mesh(Source& source, const std::unordered_set<std::uint64_t>& taken_out) {
    const std::vector<Window> patches = patches_of(source.options.region.window);
    std::vector<MeshedPatch> meshed(patches.size());
    Progress progress("mesh", patches.size());
    parallel_for(patches.size(), [&](std::size_t i) {
        meshed[i] = mesh_patch(source, patches[i], taken_out);
        source.count(meshed[i].triangles.size());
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

std::vector<Rock> separate_rocks(const Terrain& terrain, const MeshOptions& options) {
    if (options.rocks != RockStyle::separate) return {};
    const auto& [grid, window] = options.region;
    const double smallest_m = std::max(options.min_diameter_m, Rocks::least_texels * grid.texel_m);
    const double expected =
        expected_per_m2(terrain.config(), FeatureKind::rocks, smallest_m) * grid.bounds(window).area();
    if (expected > max_separate_rocks)
        throw InputError(
            "that would be about {:.0f} separate rocks, and the limit is {}; raise --min-diameter", expected,
            max_separate_rocks);
    std::vector<Rock> rocks;
    terrain.rocks().for_each(grid.bounds(window), smallest_m,
                             [&](const Rock& rock) { rocks.push_back(rock); });
    return rocks;
}

/// With normals, and with the soil's texture laid on from above.
MeshPart draped(const Source& source, std::string name, Mesh mesh) {
    add_smooth_normals(mesh);
    const Bounds area = source.options.region.grid.bounds(source.options.region.window);
    std::vector<glm::vec2> coordinates;
    coordinates.reserve(mesh.positions.size());
    for (const glm::vec3& position : mesh.positions) {
        const dvec2 map = source.terrain.frame().map_and_height(dvec3(position) + source.origin);
        // Held half a texel inside, so that an overhanging rock does not wrap round to the far side.
        const Bounds centres = area.grown(-source.options.region.grid.texel_m / 2);
        const dvec2 share = (glm::clamp(map, centres.min, centres.max) - area.min) / area.size();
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

MeshMaterial soil_material(const Terrain& terrain, const Region& region, bool rocks, double gain) {
    const Window& window = region.window;
    const LightConfig& light = terrain.config().light;
    // The texture is grey, and the colour may not exceed 1, so the texture holds the brightest channel.
    const dvec3 tint = light.colour ? dvec3(soil_colour[0], soil_colour[1], soil_colour[2]) : dvec3(1);
    const double brightest = std::max({tint.r, tint.g, tint.b});
    const double soil = diffuse_albedo(hapke_set(light.hapke_set)) * brightest * gain;
    Image texture(window.width, window.height, 1);
    const std::vector<Window> pieces = window.split(Terrain::good_side);
    parallel_for_each(pieces, [&](const Window& piece) {
        const Sample sample = terrain.sample(region.grid, piece, {.soil_albedo = true, .albedo = rocks});
        const Raster<float>& albedo = rocks ? sample.albedo : sample.soil_albedo;
        for_each_texel(piece, [&](int x, int y) {
            *texture.pixel(x - window.x, window.y_end() - 1 - y) =
                linear_to_srgb(std::min(soil * albedo.at(x, y), 1.0));
        });
    });
    // An index of 1 leaves no gloss.
    return {"regolith", {tint / brightest, 0, 1, 1}, {std::move(texture)}};
}

MeshModel make_mesh_model(const Terrain& terrain, const MeshOptions& options) {
    const auto& [grid, window] = options.region;
    if (std::min(window.width, window.height) < 2 || std::max(window.width, window.height) > max_image_side) {
        throw InputError(
            "a mesh is made from 2 to {} texels a side, and that is {} x {}; change --resolution or --window",
            max_image_side, window.width, window.height);
    }
    // On the side of a rock, a vertex rounded sideways is several times as wrong in height.
    constexpr double margin = 16;
    Source source{terrain, options, mesh_origin(terrain, options.region, options.max_error_m / margin)};
    const double least_error_m = margin * rounding_m(grid.bounds(window), source.origin);
    if (options.max_error_m > 0 && options.max_error_m < least_error_m)
        throw InputError(
            "floats cannot hold that window to --max-error {}; give at least {:.2g}, or 0 to keep every "
            "texel",
            options.max_error_m, 1.05 * least_error_m);

    const std::vector<Rock> rocks = separate_rocks(terrain, options);
    std::unordered_set<std::uint64_t> taken_out;
    for (const Rock& rock : rocks) taken_out.insert(rock.id);

    MeshModel model{source.origin, std::vector<MeshPart>(1 + rocks.size()), {}};
    model.parts[0] = draped(source, "ground", ground_mesh(source, taken_out));
    parallel_for(rocks.size(), [&](std::size_t i) {
        Mesh solid = rock_solid(terrain, options.region.grid, rocks[i], source.origin, options.max_error_m);
        source.count(solid.triangles.size());
        model.parts[1 + i] = draped(source, fmt::format("R{:x}", rocks[i].id), std::move(solid));
    });
    std::erase_if(model.parts, [](const MeshPart& part) { return part.mesh.triangles.empty(); });
    model.materials.push_back(soil_material(terrain, options.region, options.rocks != RockStyle::none));
    return model;
}

}  // namespace moonsite

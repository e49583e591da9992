// The ground as triangles in the site's Cartesian axes, with its curvature.
#pragma once

#include "moonsite/export/mesh/separate_rocks.h"
#include "moonsite/props/model.h"

namespace moonsite {

struct MeshTexture {
    Image image;  ///< May be empty.
    Wrap wrap = Wrap::clamp;
};

/// As glTF has it.
struct MeshMaterial {
    std::string name;
    OpaqueSurface surface;
    MeshTexture colour_map;
    MeshTexture finish_map{};
    bool two_sided = false;
    MeshTexture normal_map{};
};

struct MeshPart {
    std::string name;
    Mesh mesh;
    std::vector<glm::vec2> coordinates;  ///< In the texture, from its top left corner. May be empty.
    std::size_t material;
    std::vector<glm::vec3> colours{};   ///< May be empty.
    std::vector<glm::vec4> tangents{};  ///< If its material has a normal map.
};

struct MeshModel {
    dvec3 origin;  ///< In the site's frame. Positions are relative to it.
    std::vector<MeshPart> parts;
    std::vector<MeshMaterial> materials;

    std::size_t triangles() const;
};

struct MeshOptions {
    Region region;  ///< Vertices are chosen among the centres of its texels.
    double max_error_m;
    RockSplit rocks;
    std::optional<Region> normal_map;  ///< Its texels, which the albedo then has too.
};

/// The site's own origin, unless floats would round the area by more than `tolerance_m`; then a point at its
/// middle.
dvec3 mesh_origin(const Terrain& terrain, const Region& region, double tolerance_m);

/// Regolith, with the albedo of each texel of `region` in its texture, times `gain`.
MeshMaterial soil_material(const Terrain& terrain, const Region& region, const RockSplit& rocks,
                           double gain = 1);

/// A part for each separate rock, named by its id, in plain materials whose albedo is times `gain`.
void add_separate_rocks(MeshModel& model, const Terrain& terrain, const MeshOptions& options,
                        double gain = 1);

/// Its one part is the ground. Throws InputError beyond 16,384 texels a side or 40 million triangles.
MeshModel make_ground_model(const Terrain& terrain, const MeshOptions& options);

}  // namespace moonsite

// The ground as triangles in the site's Cartesian axes, with its curvature.
#pragma once

#include "moonsite/export/region.h"
#include "moonsite/geometry/mesh.h"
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
};

struct MeshPart {
    std::string name;
    Mesh mesh;
    std::vector<glm::vec2> coordinates;  ///< In the texture, from its top left corner.
    std::size_t material;
    std::vector<glm::vec3> colours{};  ///< May be empty.
};

struct MeshModel {
    dvec3 origin;  ///< In the site's frame. Positions are relative to it.
    std::vector<MeshPart> parts;
    std::vector<MeshMaterial> materials;

    std::size_t triangles() const;
};

enum class RockStyle : std::uint8_t { surface, separate, none };

struct MeshOptions {
    Region region;  ///< Vertices are chosen among the centres of its texels.
    double max_error_m;
    RockStyle rocks;
    double min_diameter_m = 0;  ///< Of a separate rock. Smaller ones stay in the surface.
};

/// The site's own origin, unless floats would round the area by more than `tolerance_m`; then a point at its
/// middle.
dvec3 mesh_origin(const Terrain& terrain, const Region& region, double tolerance_m);

/// Regolith, with the albedo of each texel of `region` in its texture, times `gain`.
MeshMaterial soil_material(const Terrain& terrain, const Region& region, bool rocks, double gain = 1);

/// The first part is the ground. Throws InputError beyond 16,384 texels a side or 40 million triangles.
MeshModel make_mesh_model(const Terrain& terrain, const MeshOptions& options);

}  // namespace moonsite

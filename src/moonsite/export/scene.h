// The ground as triangles in the site's Cartesian axes, with its curvature.
#pragma once

#include "moonsite/export/region.h"
#include "moonsite/props/model.h"
#include "moonsite/site/glb.h"

namespace moonsite {

struct SceneTexture {
    Image image;  ///< May be empty.
    Wrap wrap = Wrap::clamp;
};

/// As glTF has it.
struct SceneMaterial {
    std::string name;
    OpaqueSurface surface;
    SceneTexture colour_map;
    SceneTexture finish_map{};
    bool two_sided = false;
};

struct ScenePart {
    std::string name;
    Mesh mesh;
    std::vector<glm::vec2> coordinates;  ///< In the texture, from its top left corner.
    std::size_t material;
    std::vector<glm::vec3> colours{};  ///< May be empty.
};

struct Scene {
    dvec3 origin;  ///< In the site's frame. Positions are relative to it.
    std::vector<ScenePart> parts;
    std::vector<SceneMaterial> materials;

    std::size_t triangles() const;
};

enum class RockStyle : std::uint8_t { surface, separate, none };

struct SceneOptions {
    Region region;  ///< Vertices are chosen among the centres of its texels.
    double max_error_m;
    RockStyle rocks;
    double min_diameter_m = 0;  ///< Of a separate rock. Smaller ones stay in the surface.
};

/// The site's own origin, unless floats would round the area by more than `tolerance_m`; then a point at its
/// middle.
dvec3 scene_origin(const Terrain& terrain, const Region& region, double tolerance_m);

/// Tells the user of an origin that is not the site's.
std::string origin_note(const dvec3& origin);

/// Regolith, with the albedo of each texel of `region` in its texture, times `gain`.
SceneMaterial soil_material(const Terrain& terrain, const Region& region, bool rocks, double gain = 1);

/// The first part is the ground. Throws InputError beyond 16,384 texels a side or 40 million triangles.
Scene make_scene(const Terrain& terrain, const SceneOptions& options);

}  // namespace moonsite

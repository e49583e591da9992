#include "moonsite/export/mesh/mesh_props.h"

#include <bit>
#include <map>

namespace moonsite {
namespace {

MeshTexture texture_of(const TextureMap& map) {
    Image image(map.size.x, map.size.y, 3);
    std::ranges::copy(map.rgb, image.bytes.data());
    return {std::move(image), map.wrap};
}

MeshPart part_of(const Prop& prop, std::size_t material, const dvec3& origin) {
    const dmat3 rotation = prop.stance.rotation();
    using Bits = std::array<std::uint32_t, sizeof(PropCorner) / 4>;
    std::map<Bits, unsigned> indices;
    MeshPart part{prop.name, {}, {}, 0};
    const auto index_of = [&](const PropCorner& corner) {
        const auto [entry, fresh] = indices.try_emplace(std::bit_cast<Bits>(corner), indices.size());
        if (fresh) {
            part.mesh.positions.emplace_back(rotation * dvec3(corner.position) + prop.stance.origin - origin);
            part.mesh.normals.emplace_back(glm::normalize(rotation * dvec3(corner.normal)));
            part.coordinates.push_back(corner.uv);
            part.colours.push_back(corner.colour);
        }
        return entry->second;
    };
    for (const auto& [corners, used] : prop.model.triangles) {
        if (used != material) continue;
        const glm::uvec3 triangle{index_of(corners[0]), index_of(corners[1]), index_of(corners[2])};
        part.mesh.triangles.push_back(triangle);
    }
    if (std::ranges::count(part.colours, glm::vec3(1)) == std::ssize(part.colours)) part.colours.clear();
    return part;
}

}  // namespace

void add_prop(MeshModel& model, const Prop& prop) {
    for (std::size_t i = 0; i < prop.model.materials.size(); ++i) {
        MeshPart part = part_of(prop, i, model.origin);
        if (part.mesh.triangles.empty()) continue;
        const PropMaterial& material = prop.model.materials[i];
        part.material = model.materials.size();
        model.parts.push_back(std::move(part));
        model.materials.push_back({prop.name, material.surface, texture_of(material.colour_map),
                                   texture_of(material.finish_map), true});
    }
}

}  // namespace moonsite

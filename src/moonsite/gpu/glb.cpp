#include "moonsite/gpu/glb.h"

#include "moonsite/io/gltf.h"

namespace moonsite {

Glb::Glb(const Mesh& mesh, const std::vector<ByteChunks>& pngs) {
    Gltf gltf;
    Json primitive = gltf.add_primitive(mesh, 0);
    Json material{{"pbrMetallicRoughness", {{"baseColorFactor", {0.5, 0.5, 0.5, 1}}, {"metallicFactor", 0}}}};
    if (!pngs.empty()) {
        // Images need coordinates to be valid, and given those Assimp would compute tangents. Neither is
        // used.
        coordinates_.resize(2 * mesh.positions.size());
        for (const glm::vec3& n : mesh.normals) {
            const glm::vec3 tangent = glm::normalize(glm::cross(n, glm::vec3(1, 2, 4)));
            tangents_.insert(tangents_.end(), {tangent.x, tangent.y, tangent.z, 1});
        }
        primitive["attributes"]["TEXCOORD_0"] = gltf.add_attribute(bytes_of(coordinates_), 2);
        primitive["attributes"]["TANGENT"] = gltf.add_attribute(bytes_of(tangents_), 4);
    }
    constexpr std::array slots{"/pbrMetallicRoughness/baseColorTexture/index", "/normalTexture/index",
                               "/extensions/KHR_materials_specular/specularTexture/index"};
    for (std::size_t i = 0; i < pngs.size(); ++i)
        material[Json::json_pointer(slots.at(i))] = gltf.add_texture(pngs[i]);
    if (pngs.size() == slots.size()) {
        // Assimp takes a missing factor for 0, and then drops the image.
        material["extensions"]["KHR_materials_specular"]["specularFactor"] = 1;
        gltf.json["extensionsUsed"] = Json::array({"KHR_materials_specular"});
    }
    gltf.json["materials"] = Json::array({material});
    gltf.json["meshes"] = {{{"primitives", Json::array({primitive})}}};
    gltf.json["nodes"] = {{{"mesh", 0}}};
    gltf.json["scenes"] = {{{"nodes", {0}}}};
    pieces_ = gltf.pieces(header_);
}

}  // namespace moonsite

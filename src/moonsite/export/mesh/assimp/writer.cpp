#include "moonsite/export/mesh/assimp/writer.h"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/Exporter.hpp>

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

/// An array of `make(0)` to `make(count - 1)`, for Assimp to own.
template <class Make>
auto* array_of(std::size_t count, Make make) {
    auto* items = new decltype(make(0))[count];
    for (std::size_t i = 0; i < count; ++i) items[i] = make(i);
    return items;
}

aiVector3D* vectors_of(const std::vector<glm::vec3>& vectors) {
    return array_of(vectors.size(),
                    [&](std::size_t i) { return aiVector3D(vectors[i].x, vectors[i].y, vectors[i].z); });
}

/// The sRGB value at each vertex: of the grey texture, or without one of the material's brightest channel.
aiColor4D* colours_of(const MeshPart& part, const MeshMaterial& material) {
    const Image& texture = material.colour_map.image;
    const auto code_at = [&](std::size_t vertex) {
        if (texture.width == 0) return linear_to_srgb(material.surface.colour().r);
        const ivec2 pixel = part.coordinates[vertex] * glm::vec2(texture.width, texture.height);
        return *texture.pixel(pixel.x, pixel.y);
    };
    return array_of(part.mesh.positions.size(), [&](std::size_t i) {
        // Assimp truncates to a byte.
        const float grey = (static_cast<float>(code_at(i)) + 0.25F) / 255;
        return aiColor4D(grey, grey, grey, 1);
    });
}

aiMesh* mesh_of(const MeshModel& scene, const MeshPart& part, MeshFormat format) {
    auto* mesh = new aiMesh;
    mesh->mName = part.name;
    mesh->mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
    mesh->mMaterialIndex = part.material;
    mesh->mNumVertices = part.mesh.positions.size();
    mesh->mVertices = vectors_of(part.mesh.positions);
    mesh->mNormals = vectors_of(part.mesh.normals);
    mesh->mNumFaces = part.mesh.triangles.size();
    mesh->mFaces = new aiFace[mesh->mNumFaces];
    for (unsigned i = 0; i < mesh->mNumFaces; ++i) {
        const glm::uvec3 t = part.mesh.triangles[i];
        mesh->mFaces[i].mNumIndices = 3;
        mesh->mFaces[i].mIndices = new unsigned[3]{t.x, t.y, t.z};
    }
    if (format == MeshFormat::ply) mesh->mColors[0] = colours_of(part, scene.materials[part.material]);
    if (format == MeshFormat::obj && !part.coordinates.empty()) {
        mesh->mNumUVComponents[0] = 2;
        mesh->mTextureCoords[0] = array_of(part.coordinates.size(), [&](std::size_t i) {
            return aiVector3D(part.coordinates[i].x, 1 - part.coordinates[i].y, 0);
        });
    }
    return mesh;
}

aiMaterial* material_of(const MeshMaterial& source, const fs::path& texture) {
    auto* material = new aiMaterial;
    const aiString name(source.name);
    const aiString image(texture.filename().string());
    const glm::vec3 colour = source.surface.colour();
    const aiColor3D diffuse(colour.r, colour.g, colour.b);
    const aiColor3D black;
    material->AddProperty(&name, AI_MATKEY_NAME);
    material->AddProperty(&diffuse, 1, AI_MATKEY_COLOR_DIFFUSE);
    material->AddProperty(&black, 1, AI_MATKEY_COLOR_SPECULAR);
    if (!texture.empty() && source.colour_map.image.width > 0)
        material->AddProperty(&image, AI_MATKEY_TEXTURE_DIFFUSE(0));
    return material;
}

}  // namespace

void moonsite_write_mesh(const MeshModel& scene, const MeshTarget& target) {
    aiScene out;
    out.mFlags = AI_SCENE_FLAGS_NON_VERBOSE_FORMAT;
    out.mNumMaterials = scene.materials.size();
    out.mMaterials = array_of(out.mNumMaterials,
                              [&](std::size_t i) { return material_of(scene.materials[i], target.texture); });
    out.mNumMeshes = scene.parts.size();
    out.mMeshes = array_of(out.mNumMeshes,
                           [&](std::size_t i) { return mesh_of(scene, scene.parts[i], target.format); });
    out.mRootNode = new aiNode("moonsite");
    out.mRootNode->mNumChildren = out.mNumMeshes;
    out.mRootNode->mChildren = array_of(out.mNumMeshes, [&](std::size_t i) {
        auto* node = new aiNode(scene.parts[i].name);
        node->mParent = out.mRootNode;
        node->mNumMeshes = 1;
        node->mMeshes = new unsigned[1]{static_cast<unsigned>(i)};
        return node;
    });

    // To memory, because Assimp does not notice a full disk.
    Assimp::Exporter exporter;
    Assimp::ExportProperties properties;
    // An OBJ names its library after this, with the extension replaced.
    properties.SetPropertyString(AI_CONFIG_EXPORT_BLOB_NAME, target.path.filename().string() + ".obj");
    // PLY is text because Assimp 5.2 declares the binary form's colours as bytes and writes them as floats.
    const char* id = target.format == MeshFormat::obj   ? "obj"
                     : target.format == MeshFormat::stl ? "stlb"
                                                        : "ply";
    const aiExportDataBlob* blob = exporter.ExportToBlob(&out, id, 0, &properties);
    if (blob == nullptr)
        throw MachineError("cannot write {}: {}", target.path.filename().string(), exporter.GetErrorString());
    const auto bytes = [](const aiExportDataBlob& b) {
        return ByteView(static_cast<const std::uint8_t*>(b.data), b.size);
    };
    write_file(target.path, {bytes(*blob)});
    if (blob->next != nullptr) write_file(target.mtl_file, {bytes(*blob->next)});
}

}  // namespace moonsite

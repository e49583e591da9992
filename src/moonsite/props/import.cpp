#include "moonsite/props/import.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/props/built_in.h"
#include "moonsite/props/import_material.h"

namespace moonsite {
namespace {

/// From the file's axes to ours. The front of a y-up model is along z, as in glTF.
glm::dmat4 upright(const aiScene& scene, const std::string& extension, UpAxis up) {
    double metres = 1;
    int up_axis =
        std::ranges::count(std::array{".stl", ".ply", ".3mf", ".off", ".amf", ".dxf"}, extension) > 0 ? 2 : 1;
    // Older Assimp leaves an FBX file's axes and centimetres to the caller.
    if (extension == ".fbx" && scene.mMetaData != nullptr && scene.mRootNode->mTransformation.IsIdentity()) {
        float centimetres = 1;
        scene.mMetaData->Get("UpAxis", up_axis);
        scene.mMetaData->Get("UnitScaleFactor", centimetres);
        metres = centimetres / 100.0;
    }
    if (extension == ".blend" && scene.mRootNode->mTransformation.IsIdentity()) up_axis = 2;
    if (up == UpAxis::by_format) up = up_axis == 2 ? UpAxis::z : UpAxis::y;
    return {metres * (up == UpAxis::z ? dmat3(1) : dmat3(-1, 0, 0, 0, 0, 1, 0, 1, 0))};
}

struct Import {
    const aiScene* scene;
    const PropConfig* prop;
    std::vector<std::string>* notices;
    PropModel model{};
    std::map<unsigned, std::pair<std::uint32_t, Coordinates>> materials{};  ///< Ours, by Assimp's number.

    void add(const aiMesh& mesh, const glm::dmat4& transform) {
        if ((mesh.mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0) return;
        if (!materials.contains(mesh.mMaterialIndex)) {
            ImportedMaterial imported =
                import_material(*scene, *scene->mMaterials[mesh.mMaterialIndex], mesh, *prop, *notices);
            materials[mesh.mMaterialIndex] = {model.materials.size(), imported.coordinates};
            model.materials.push_back(std::move(imported.material));
        }
        const auto [material, coordinates] = materials[mesh.mMaterialIndex];
        const dmat3 to_normal = glm::transpose(glm::inverse(dmat3(transform)));
        const auto vector = [](const aiVector3D& v) { return dvec3(v.x, v.y, v.z); };
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            PropTriangle triangle{{}, material};
            for (int i = 0; i < 3; ++i) {
                const unsigned vertex = face.mIndices[glm::determinant(transform) > 0 ? i : 2 - i];
                PropCorner& corner = triangle.corners.at(i);
                corner.position = transform * glm::dvec4(vector(mesh.mVertices[vertex]), 1);
                corner.normal = mesh.HasNormals() ? glm::normalize(to_normal * vector(mesh.mNormals[vertex]))
                                                  : dvec3(std::nan(""));
                if (mesh.HasTextureCoords(coordinates.set))
                    corner.uv = coordinates.transform *
                                dvec3(dvec2(vector(mesh.mTextureCoords[coordinates.set][vertex])), 1);
                if (mesh.HasVertexColors(0))
                    corner.colour = glm::clamp(glm::make_vec3(&mesh.mColors[0][vertex].r), 0.0F, 1.0F);
                if (!std::isfinite(glm::dot(corner.position, corner.position) + corner.uv.x + corner.uv.y +
                                   glm::length(corner.colour)))
                    throw InputError("a vertex of '{}' is not a number", mesh.mName.C_Str());
            }
            const auto& [a, b, c] = triangle.corners;
            const dvec3 facet = glm::cross(dvec3(b.position - a.position), dvec3(c.position - a.position));
            if (facet == dvec3(0)) continue;
            for (PropCorner& corner : triangle.corners) {
                if (!(glm::length(corner.normal) > 0.5)) corner.normal = glm::normalize(facet);
            }
            model.triangles.push_back(triangle);
        }
        if (model.triangles.size() > max_prop_triangles)
            throw InputError("it has over the limit of {} triangles", max_prop_triangles);
    }

    void add(const aiNode& node, const glm::dmat4& parent) {
        const glm::dmat4 transform =
            parent * glm::dmat4(glm::transpose(glm::make_mat4(&node.mTransformation.a1)));
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            add(*scene->mMeshes[mesh], transform);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) add(*child, transform);
    }
};

}  // namespace

PropModel load_model(const PropConfig& prop, std::vector<std::string>& notices) {
    const std::string name = lower_case(prop.model.filename().string());
    const std::string extension = fs::path(name).extension();
    if (name == "lander") return lander();
    if (name == "target") return calibration_target();
    if (extension == ".cbor") return read_stored_model(prop.model);
    if (!fs::is_regular_file(prop.model))
        throw InputError("there is no file {}; the built-in models are lander and target",
                         prop.model.string());

    Assimp::Importer importer;
    const aiScene* scene =
        importer.ReadFile(prop.model, aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw InputError("cannot read {}: {}", prop.model.string(),
                         split(importer.GetErrorString(), '\n')[0]);
    require_material_libraries(prop);
    Import import{scene, &prop, &notices};
    import.add(*scene->mRootNode, upright(*scene, extension, prop.up));
    if (import.model.triangles.empty()) throw InputError("{} holds no triangles", prop.model.string());
    return std::move(import.model);
}

}  // namespace moonsite

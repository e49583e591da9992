#include "moonsite/props/import.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/props/built_in.h"
#include "moonsite/props/import_gltf.h"
#include "moonsite/props/import_material.h"

namespace moonsite {
namespace {

/// How a file's coordinates are meant.
struct Convention {
    dvec3 up;
    dvec3 front;
    double metres_per_unit = 1;

    /// Into our axes.
    glm::dmat4 transform() const {
        return {metres_per_unit * glm::transpose(dmat3(glm::cross(front, up), front, up))};
    }
};

constexpr Convention y_up{.up = {0, 1, 0}, .front = {0, 0, 1}};
constexpr Convention z_up{.up = {0, 0, 1}, .front = {0, 1, 0}};

Convention fbx_convention(const aiMetadata& settings) {
    const auto direction = [&](const std::string& key) {
        int axis = -1;
        int sign = 1;
        settings.Get(key, axis);
        settings.Get(key + "Sign", sign);
        return dvec3(axis == 0, axis == 1, axis == 2) * (sign < 0 ? -1.0 : 1.0);
    };
    Convention convention{direction("UpAxis"), direction("FrontAxis")};
    if (glm::cross(convention.up, convention.front) == dvec3(0))
        convention = convention.up.z > 0 ? z_up : y_up;
    float centimetres = 1;
    settings.Get("UnitScaleFactor", centimetres);
    convention.metres_per_unit = centimetres / 100.0;
    return convention;
}

glm::dmat4 transform_of(const aiNode& node) {
    return glm::transpose(glm::make_mat4(&node.mTransformation.a1));
}

/// From the coordinates of the root node to ours.
glm::dmat4 root_transform(const aiScene& scene, const std::string& extension, UpAxis up) {
    constexpr std::array z_up_formats{".stl", ".ply", ".3mf", ".off", ".amf", ".dxf", ".blend"};
    Convention convention = std::ranges::count(z_up_formats, extension) > 0 ? z_up : y_up;
    glm::dmat4 own = transform_of(*scene.mRootNode);
    if (extension == ".fbx" && scene.mMetaData != nullptr) {
        // An FBX root has no transform. Assimp from 5.4 gives it one that turns the axes and leaves the unit.
        own = glm::dmat4(1);
        convention = fbx_convention(*scene.mMetaData);
    }
    if (up != UpAxis::by_format) {
        const Convention& chosen = up == UpAxis::z ? z_up : y_up;
        convention = {chosen.up, chosen.front, convention.metres_per_unit};
    }
    return convention.transform() * own;
}

/// The disk, with other bytes in place of one file.
class DiskWithSubstitute : public Assimp::IOSystem {
public:
    DiskWithSubstitute(fs::path file, Bytes bytes) : file_(std::move(file)), bytes_(std::move(bytes)) {}

    bool Exists(const char* name) const override { return disk_.Exists(name); }
    char getOsSeparator() const override { return disk_.getOsSeparator(); }
    void Close(Assimp::IOStream* stream) override { delete stream; }

    Assimp::IOStream* Open(const char* name, const char* mode) override {
        std::error_code no_such_file;
        if (!fs::equivalent(name, file_, no_such_file)) return disk_.Open(name, mode);
        return new Assimp::MemoryIOStream(bytes_.data(), bytes_.size());
    }

private:
    Assimp::DefaultIOSystem disk_;
    fs::path file_;
    Bytes bytes_;
};

/// A mesh's vertex, where a node puts it.
PropCorner corner_of(const aiMesh& mesh, unsigned vertex, const glm::dmat4& transform, const dmat3& to_normal,
                     const Coordinates& coordinates) {
    const auto vector = [](const aiVector3D& v) { return dvec3(v.x, v.y, v.z); };
    PropCorner corner{.position = transform * glm::dvec4(vector(mesh.mVertices[vertex]), 1),
                      .normal = glm::vec3(0)};
    if (mesh.HasNormals()) corner.normal = glm::normalize(to_normal * vector(mesh.mNormals[vertex]));
    if (mesh.HasTextureCoords(coordinates.set))
        corner.uv =
            coordinates.transform * dvec3(dvec2(vector(mesh.mTextureCoords[coordinates.set][vertex])), 1);
    if (mesh.HasVertexColors(0))
        corner.colour = glm::clamp(glm::make_vec3(&mesh.mColors[0][vertex].r), 0.0F, 1.0F);
    if (!std::isfinite(glm::dot(corner.position, corner.position) + corner.uv.x + corner.uv.y +
                       glm::length(corner.colour)))
        throw InputError("a vertex of '{}' is not a number", mesh.mName.C_Str());
    return corner;
}

/// Flattens a scene's tree of nodes into one list of triangles.
class Flattener {
public:
    Flattener(const aiScene& scene, const PropConfig& prop, Notices& notices)
        : scene_(scene), prop_(prop), notices_(notices) {}

    /// `transform` includes the node's own.
    void add(const aiNode& node, const glm::dmat4& transform) {
        for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes))
            add(*scene_.mMeshes[mesh], transform);
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            add(*child, transform * transform_of(*child));
    }

    PropModel take_model() { return std::move(model_); }

private:
    struct MaterialUse {
        std::uint32_t index;
        Coordinates coordinates;
    };

    /// Imports each material when a mesh first uses it.
    const MaterialUse& material_of(const aiMesh& mesh) {
        if (!materials_.contains(mesh.mMaterialIndex)) {
            ImportedMaterial imported =
                import_material(scene_, *scene_.mMaterials[mesh.mMaterialIndex], mesh, prop_, notices_);
            materials_[mesh.mMaterialIndex] = {static_cast<std::uint32_t>(model_.materials.size()),
                                               imported.coordinates};
            model_.materials.push_back(std::move(imported.material));
        }
        return materials_[mesh.mMaterialIndex];
    }

    void add(const aiMesh& mesh, const glm::dmat4& transform) {
        if ((mesh.mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0) return;
        if (!prop_.is_painted() && is_invisible(*scene_.mMaterials[mesh.mMaterialIndex])) {
            add_notice(notices_, "its invisible parts were left out");
            return;
        }
        const auto& [material, coordinates] = material_of(mesh);
        if (!model_.materials[material].colour_map.rgb.empty() && !mesh.HasTextureCoords(coordinates.set))
            add_notice(notices_, "a textured part has no texture coordinates, and is drawn in one colour");

        const dmat3 to_normal = glm::transpose(glm::inverse(dmat3(transform)));
        const bool mirrored = glm::determinant(transform) <= 0;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            if (face.mNumIndices != 3) continue;
            PropTriangle triangle{{}, material};
            for (int i = 0; i < 3; ++i)
                triangle.corners.at(i) =
                    corner_of(mesh, face.mIndices[mirrored ? 2 - i : i], transform, to_normal, coordinates);

            // A triangle without area is dropped, and a corner without a normal takes the facet's.
            const auto& [a, b, c] = triangle.corners;
            const dvec3 facet = glm::cross(dvec3(b.position - a.position), dvec3(c.position - a.position));
            if (facet == dvec3(0)) continue;
            for (PropCorner& corner : triangle.corners) {
                if (!(glm::length(corner.normal) > 0.5)) corner.normal = glm::normalize(facet);
            }
            model_.triangles.push_back(triangle);
        }
        if (model_.triangles.size() > max_prop_triangles)
            throw InputError("it has over the limit of {} triangles", max_prop_triangles);
    }

    const aiScene& scene_;
    const PropConfig& prop_;
    Notices& notices_;
    PropModel model_;
    std::map<unsigned, MaterialUse> materials_;  ///< By Assimp's number.
};

}  // namespace

PropModel load_model(const PropConfig& prop, Notices& notices) {
    const std::string name = lower_case(prop.model.filename().string());
    const std::string extension = fs::path(name).extension();
    if (name == "lander") return lander();
    if (name == "target") return calibration_target();
    if (extension == ".cbor") return read_stored_model(prop.model);
    if (!fs::is_regular_file(prop.model))
        throw InputError("there is no file {}; the built-in models are lander and target",
                         prop.model.string());

    if (MappedFile(prop.model).text().starts_with("version https://git-lfs"))
        throw InputError("{} is only a Git LFS pointer; fetch the model with `git lfs pull`",
                         prop.model.string());

    Assimp::Importer importer;
    if (extension == ".gltf" || extension == ".glb") {
        if (std::optional<Bytes> plain = plain_gltf(prop.model, notices))
            importer.SetIOHandler(
                new DiskWithSubstitute(prop.model, std::move(*plain)));  // which it then owns
    }
    const aiScene* scene =
        importer.ReadFile(prop.model, aiProcess_Triangulate | aiProcess_ValidateDataStructure);
    if (scene == nullptr || scene->mRootNode == nullptr)
        throw InputError("cannot read {}: {}", prop.model.string(),
                         split(importer.GetErrorString(), '\n')[0]);
    require_material_libraries(prop);
    Flattener flattener(*scene, prop, notices);
    flattener.add(*scene->mRootNode, root_transform(*scene, extension, prop.up));
    PropModel model = flattener.take_model();
    if (model.triangles.empty()) throw InputError("{} holds no triangles", prop.model.string());
    return model;
}

}  // namespace moonsite

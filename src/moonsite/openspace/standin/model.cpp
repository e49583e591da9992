#include "moonsite/openspace/standin/model.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/parallel.h"
#include "moonsite/io/png.h"

namespace moonsite {
namespace {

GLuint upload(Image& image) {
    for (int y = 0; y < image.height / 2; ++y)
        std::swap_ranges(image.pixel(0, y), image.pixel(0, y + 1), image.pixel(0, image.height - 1 - y));
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    const bool alpha = image.channels == 4;
    glTexImage2D(GL_TEXTURE_2D, 0, alpha ? GL_RGBA8 : GL_RGB8, image.width, image.height, 0,
                 alpha ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, image.bytes.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return texture;
}

/// OpenSpace's Assimp reads KHR_materials_specular, and Debian 12's does not. This is the image that it
/// finds.
ByteView specular_png(const MappedFile& glb) {
    constexpr std::size_t chunk_header = 8;
    constexpr std::size_t json_start = 12 + chunk_header;
    std::uint32_t json_size = 0;
    std::memcpy(&json_size, glb.bytes().data() + json_start - chunk_header, sizeof json_size);
    const Json gltf = Json::parse(glb.text().substr(json_start, json_size));
    const Json specular =
        gltf.value(Json::json_pointer("/materials/0/extensions/KHR_materials_specular"), Json::object());
    if (specular.value("specularFactor", 0.0) == 0 || !specular.contains("specularTexture")) return {};
    const auto item = [&](const char* list, const Json& index) {
        return gltf.at(list).at(index.get<std::size_t>());
    };
    const Json image = item("images", item("textures", specular["specularTexture"].at("index")).at("source"));
    const Json view = item("bufferViews", image.at("bufferView"));
    return glb.bytes().subspan(
        json_start + json_size + chunk_header + view.at("byteOffset").get<std::size_t>(),
        view.at("byteLength").get<std::size_t>());
}

std::map<std::string, GLuint> load_textures(const aiScene& scene, const aiMaterial& material,
                                            const std::string& name) {
    struct Slot {
        const char* sampler;
        aiTextureType type;
        Image image{};
    };
    std::array<Slot, 3> slots{{{"texture_diffuse", aiTextureType_DIFFUSE},
                               {"texture_normal", aiTextureType_NORMALS},
                               {"texture_specular", aiTextureType_SPECULAR}}};
    const MappedFile glb(name);
    parallel_for_each(slots, [&](Slot& slot) {
        ByteView png = slot.type == aiTextureType_SPECULAR ? specular_png(glb) : ByteView();
        if (aiString path; material.GetTexture(slot.type, 0, &path) == aiReturn_SUCCESS) {
            const aiTexture* embedded = scene.GetEmbeddedTexture(path.C_Str());
            if (embedded == nullptr)
                throw InputError("{} has an external image, which OpenSpace would serve stale", name);
            png = {reinterpret_cast<const std::uint8_t*>(embedded->pcData), embedded->mWidth};
        }
        if (png.empty()) return;
        slot.image = decode_png(png, "an image in " + name);
        if (slot.image.channels < 3)
            throw InputError("{} has a grey image, which the two OpenSpace releases sample differently",
                             name);
    });
    std::map<std::string, GLuint> textures;
    for (Slot& slot : slots) {
        if (slot.image.channels > 0) textures[slot.sampler] = upload(slot.image);
    }
    return textures;
}

void upload_buffer(GLenum target, const void* data, std::size_t bytes) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(bytes), data, GL_STATIC_DRAW);
}

}  // namespace

GpuModel load_model(const fs::path& file) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(
        file, aiProcess_Triangulate | aiProcess_GenSmoothNormals | aiProcess_CalcTangentSpace);
    if (scene == nullptr) throw InputError("cannot load {}: {}", file.string(), importer.GetErrorString());
    if (scene->mNumMeshes != 1 || !scene->mRootNode->mTransformation.IsIdentity())
        throw InputError("{} must hold one mesh, untransformed", file.string());
    const aiMesh& mesh = *scene->mMeshes[0];

    GpuModel model;
    glGenVertexArrays(1, &model.vertices);
    glBindVertexArray(model.vertices);
    for (const auto& [location, values] : {std::pair{0U, mesh.mVertices}, std::pair{2U, mesh.mNormals}}) {
        upload_buffer(GL_ARRAY_BUFFER, values, mesh.mNumVertices * sizeof(aiVector3D));
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location);
    }
    std::vector<unsigned> indices;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces))
        indices.insert(indices.end(), face.mIndices, face.mIndices + face.mNumIndices);
    upload_buffer(GL_ELEMENT_ARRAY_BUFFER, indices.data(), bytes_of(indices).size());
    model.index_count = static_cast<GLsizei>(indices.size());
    for (const aiVector3D& vertex : std::span(mesh.mVertices, mesh.mNumVertices))
        model.radius_m = std::max<double>(model.radius_m, vertex.Length());
    model.textures = load_textures(*scene, *scene->mMaterials[mesh.mMaterialIndex], file.string());
    require_no_gl_error("loading a model");
    return model;
}

}  // namespace moonsite

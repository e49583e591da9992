#include "moonsite/props/import_material.h"

#include <assimp/GltfMaterial.h>
#include <stb/stb_image.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

template <class T>
std::optional<T> property(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    T value{};
    return material.Get(key, type, index, value) == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
}

/// Files made on Windows part their folders with backslashes and ignore case, and glTF writes a space as %20.
fs::path beside(const fs::path& model, std::string name) {
    std::ranges::replace(name, '\\', '/');
    std::string unescaped = name;
    for (std::size_t at = 0; (at = unescaped.find("%20", at)) != std::string::npos;)
        unescaped.replace(at, 3, " ");
    for (const fs::path& candidate : {fs::path(name), fs::path(unescaped), fs::path(name).filename()}) {
        if (fs::is_regular_file(model.parent_path() / candidate)) return model.parent_path() / candidate;
    }
    for (const auto& entry : fs::directory_iterator(fs::absolute(model).parent_path())) {
        if (lower_case(entry.path().filename().string()) == lower_case(fs::path(name).filename().string()))
            return entry.path();
    }
    throw InputError("{} needs {}, which is missing", model.filename().string(), name);
}

/// Assimp counts v upward, and restates glTF's transform about the image's middle; its own way of applying
/// that gets rotations wrong. This undoes both.
dmat3 to_image(const aiUVTransform& t) {
    const double c = std::cos(t.mRotation);
    const double s = -std::sin(t.mRotation);
    const dvec2 scale(t.mScaling.x, t.mScaling.y);
    const dvec3 offset(t.mTranslation.x - scale.x * (s - c + 1) / 2,
                       scale.y * (s + c - 3) / 2 + 1 - t.mTranslation.y, 1);
    const dmat3 flip(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return dmat3(scale.x * dvec3(c, -s, 0), scale.y * dvec3(s, c, 0), offset) * flip;
}

struct Picture {
    TextureMap map{};
    Coordinates coordinates{};
    double least_alpha = 1;
};

Picture read_texture(const aiScene& scene, const aiMaterial& material, aiTextureType type,
                     const fs::path& model) {
    Picture picture;
    aiString name;
    std::array<aiTextureMapMode, 3> modes{};
    if (material.GetTexture(type, 0, &name, nullptr, &picture.coordinates.set, nullptr, nullptr,
                            modes.data()) != aiReturn_SUCCESS)
        return {};
    picture.coordinates.transform =
        to_image(property<aiUVTransform>(material, AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiUVTransform()));
    const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str());
    const auto file =
        embedded != nullptr ? std::nullopt : std::optional<MappedFile>(beside(model, name.C_Str()));
    const ByteView bytes =
        file ? file->bytes()
             : ByteView(reinterpret_cast<const std::uint8_t*>(embedded->pcData), embedded->mWidth);

    ivec2& size = picture.map.size;
    const auto length = static_cast<int>(bytes.size());
    if (stbi_info_from_memory(bytes.data(), length, &size.x, &size.y, nullptr) != 0 &&
        std::max(size.x, size.y) > max_image_side)
        throw InputError("the texture {} is over the limit of {} pixels a side", name.C_Str(),
                         max_image_side);
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(bytes.data(), length, &size.x, &size.y, nullptr, 4), stbi_image_free);
    if (!pixels)
        throw InputError("cannot read the texture {}: {}; PNG and JPEG will do", name.C_Str(),
                         stbi_failure_reason());
    const stbi_uc* end = pixels.get() + std::ptrdiff_t{4} * size.x * size.y;
    for (const stbi_uc* pixel = pixels.get(); pixel != end; pixel += 4) {
        picture.map.rgb.insert(picture.map.rgb.end(), pixel, pixel + 3);
        picture.least_alpha = std::min(picture.least_alpha, pixel[3] / 255.0);
    }
    picture.map.wrap = modes[0] == aiTextureMapMode_Wrap     ? Wrap::repeat
                       : modes[0] == aiTextureMapMode_Mirror ? Wrap::mirror
                                                             : Wrap::clamp;
    return picture;
}

void require_opaque(const aiMaterial& source, const std::string& name, double texture_alpha) {
    const auto refuse = [&](const char* kind) {
        throw InputError(
            "its material '{}' is {}, and only opaque surfaces can be drawn; give the prop a colour to paint "
            "it over",
            name, kind);
    };
    if (property<float>(source, AI_MATKEY_TRANSMISSION_FACTOR).value_or(0) > 0) refuse("glass");
    // In glTF, alpha counts only if the material says so.
    const std::string mode =
        property<aiString>(source, AI_MATKEY_GLTF_ALPHAMODE).value_or(aiString("")).C_Str();
    const double alpha =
        property<float>(source, AI_MATKEY_OPACITY).value_or(1) * (mode.empty() ? 1 : texture_alpha);
    if (mode == "MASK" && alpha < property<float>(source, AI_MATKEY_GLTF_ALPHACUTOFF).value_or(0.5F))
        refuse("cut out by a mask");
    // Exporters disagree on whether OBJ's "Tr 1" is opaque or invisible, and nobody models the invisible.
    if (((mode.empty() && alpha > 0) || mode == "BLEND") && alpha < 0.99)
        refuse("glass, or otherwise transparent");
}

}  // namespace

ImportedMaterial import_material(const aiScene& scene, const aiMaterial& source, const aiMesh& mesh,
                                 const PropConfig& prop, std::vector<std::string>& notices) {
    const std::string name = source.GetName().C_Str();
    const auto notice = [&](const std::string& text) {
        if (std::ranges::count(notices, text) == 0) notices.push_back(text);
    };
    const bool is_gltf = property<aiString>(source, AI_MATKEY_GLTF_ALPHAMODE).has_value();
    Picture paint;
    if (!prop.is_painted()) {
        paint = read_texture(scene, source, aiTextureType_DIFFUSE, prop.model);
        require_opaque(source, name, paint.least_alpha);
    }
    // Assimp files glTF's metallic and roughness image as unknown.
    Picture finish = is_gltf ? read_texture(scene, source, aiTextureType_UNKNOWN, prop.model) : Picture();
    if (!paint.map.rgb.empty() && !finish.map.rgb.empty() && paint.coordinates != finish.coordinates)
        throw InputError("the textures of its material '{}' use different coordinates", name);

    // Outside glTF, a colour from a texture or from the vertices stands in place of the material's.
    const aiColor4D base = property<aiColor4D>(source, AI_MATKEY_COLOR_DIFFUSE).value_or(aiColor4D(0.6F));
    const bool replaced = !is_gltf && (!paint.map.rgb.empty() || mesh.HasVertexColors(0));
    const dvec3 colour = replaced ? dvec3(1) : dvec3(base.r, base.g, base.b);

    // A Phong exponent n is about as sharp as a GGX alpha of sqrt(2 / (n + 2)).
    const double shininess = std::max(property<float>(source, AI_MATKEY_SHININESS).value_or(0), 0.0F);
    const std::optional<float> gloss = property<float>(source, AI_MATKEY_GLOSSINESS_FACTOR);
    const double stated = property<float>(source, AI_MATKEY_ROUGHNESS_FACTOR).value_or(0);
    double roughness = gloss                                   ? 1 - *gloss
                       : is_gltf || (stated > 0 && stated < 1) ? stated
                                                               : std::pow(2 / (shininess + 2), 0.25);
    if (roughness >= 0 && roughness < OpaqueSurface::least_roughness) {
        notice(fmt::format("a roughness below {0} was raised to {0}", OpaqueSurface::least_roughness));
        roughness = OpaqueSurface::least_roughness;
    }
    const aiColor3D glow = property<aiColor3D>(source, AI_MATKEY_COLOR_EMISSIVE).value_or(aiColor3D());
    if (!glow.IsBlack()) notice("its own glow is not drawn");
    if (source.GetTextureCount(aiTextureType_NORMALS) + source.GetTextureCount(aiTextureType_HEIGHT) > 0)
        notice("its normal maps are not used");
    if (gloss) notice("its specular colours are not used");
    try {
        const OpaqueSurface surface(
            colour, gloss ? 0 : property<float>(source, AI_MATKEY_METALLIC_FACTOR).value_or(0), roughness,
            is_gltf ? property<float>(source, AI_MATKEY_REFRACTI).value_or(1.5F) : 1.5);
        const Coordinates coordinates = paint.map.rgb.empty() ? finish.coordinates : paint.coordinates;
        return {{surface, std::move(paint.map), std::move(finish.map)}, coordinates};
    } catch (const InputError& error) {
        throw InputError("in its material '{}', {}", name, error.what());
    }
}

void require_material_libraries(const PropConfig& prop) {
    if (lower_case(prop.model.extension().string()) != ".obj" || prop.is_painted()) return;
    const MappedFile file(prop.model);
    for (const std::string_view line : split(file.text(), '\n')) {
        if (line.starts_with("mtllib ") && !fs::exists(fs::path(prop.model).replace_extension(".mtl")))
            beside(prop.model, std::string(trimmed(line.substr(7))));
    }
}

}  // namespace moonsite

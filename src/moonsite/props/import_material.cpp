#include "moonsite/props/import_material.h"

#include <assimp/GltfMaterial.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/props/import_image.h"

namespace moonsite {
namespace {

template <class T>
std::optional<T> property(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
    T value{};
    return material.Get(key, type, index, value) == aiReturn_SUCCESS ? std::optional(value) : std::nullopt;
}

/// Only glTF has one: OPAQUE, MASK or BLEND.
std::string alpha_mode(const aiMaterial& source) {
    return property<aiString>(source, AI_MATKEY_GLTF_ALPHAMODE).value_or(aiString("")).C_Str();
}

double opacity(const aiMaterial& source) {
    return property<float>(source, AI_MATKEY_OPACITY).value_or(1);
}

double alpha_cutoff(const aiMaterial& source) {
    return property<float>(source, AI_MATKEY_GLTF_ALPHACUTOFF).value_or(0.5F);
}

[[noreturn]] void refuse_unless_painted(const InputError& error) {
    throw InputError("{}, or give the prop a colour to paint it over", error.what());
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

struct Texture {
    DecodedImage image{};
    Coordinates coordinates{};

    bool empty() const { return image.map.rgb.empty(); }
};

Texture read_texture(const aiScene& scene, const aiMaterial& material, aiTextureType type,
                     const fs::path& model) {
    Texture texture;
    aiString name;
    std::array<aiTextureMapMode, 3> modes{};
    if (material.GetTexture(type, 0, &name, nullptr, &texture.coordinates.set, nullptr, nullptr,
                            modes.data()) != aiReturn_SUCCESS)
        return {};
    texture.coordinates.transform =
        to_image(property<aiUVTransform>(material, AI_MATKEY_UVTRANSFORM(type, 0)).value_or(aiUVTransform()));
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str())) {
        texture.image =
            decode_image({reinterpret_cast<const std::uint8_t*>(embedded->pcData), embedded->mWidth},
                         fmt::format("of '{}'", material.GetName().C_Str()));
    } else {
        texture.image = decode_image(MappedFile(find_companion(model, name.C_Str())).bytes(), name.C_Str());
    }
    texture.image.map.wrap = modes[0] == aiTextureMapMode_Wrap     ? Wrap::repeat
                             : modes[0] == aiTextureMapMode_Mirror ? Wrap::mirror
                                                                   : Wrap::clamp;
    return texture;
}

struct Textures {
    Texture colour{};
    Texture finish{};
};

Textures read_textures(const aiScene& scene, const aiMaterial& source, const PropConfig& prop,
                       Notices& notices) {
    Textures textures;
    try {
        // The physical materials of Maya and 3ds Max have only a base colour.
        const bool has_diffuse = source.GetTextureCount(aiTextureType_DIFFUSE) > 0;
        if (!prop.is_painted())
            textures.colour = read_texture(
                scene, source, has_diffuse ? aiTextureType_DIFFUSE : aiTextureType_BASE_COLOR, prop.model);
        // Only glTF says which channels hold the metallic fraction and the roughness.
        if (!alpha_mode(source).empty()) {
            textures.finish = read_texture(scene, source, aiTextureType_METALNESS, prop.model);
        } else if (source.GetTextureCount(aiTextureType_METALNESS) +
                       source.GetTextureCount(aiTextureType_DIFFUSE_ROUGHNESS) >
                   0) {
            add_notice(notices, "its metallic and roughness textures are not used");
        }
    } catch (const InputError& error) {
        if (!prop.is_painted()) refuse_unless_painted(error);
        add_notice(notices, "a metallic and roughness texture that cannot be read was left out");
    }
    return textures;
}

/// Of a linear image, as one pixel.
TextureMap averaged(const TextureMap& map) {
    std::array<double, 3> sums{};
    for (std::size_t i = 0; i < map.rgb.size(); ++i) sums.at(i % 3) += map.rgb[i];
    TextureMap mean{.size = ivec2(1)};
    for (const double sum : sums) mean.rgb.push_back(round_int(sum / map.size.x / map.size.y));
    return mean;
}

bool lets_light_through(const aiMaterial& source, double least_texture_alpha) {
    constexpr double nearly_opaque = 0.99;
    if (property<float>(source, AI_MATKEY_TRANSMISSION_FACTOR).value_or(0) > 0) return true;
    const std::string mode = alpha_mode(source);
    if (mode == "MASK") return opacity(source) * least_texture_alpha < alpha_cutoff(source);
    if (mode == "BLEND") return opacity(source) * least_texture_alpha < nearly_opaque;
    if (mode == "OPAQUE") return false;
    // Exporters disagree on whether OBJ's "Tr 1" is opaque or invisible, so an opacity of 0 is taken as 1.
    return (opacity(source) > 0 && opacity(source) < nearly_opaque) ||
           source.GetTextureCount(aiTextureType_OPACITY) > 0;
}

void notice_what_is_left_out(const aiMaterial& source, Notices& notices) {
    if (!property<aiColor3D>(source, AI_MATKEY_COLOR_EMISSIVE).value_or(aiColor3D()).IsBlack())
        add_notice(notices, "its own glow is not drawn");
    if (source.GetTextureCount(aiTextureType_NORMALS) + source.GetTextureCount(aiTextureType_HEIGHT) > 0)
        add_notice(notices, "its normal maps are not used");
    if (property<float>(source, AI_MATKEY_GLOSSINESS_FACTOR))
        add_notice(notices, "its specular colours are not used");
}

double roughness_of(const aiMaterial& source) {
    if (const auto gloss = property<float>(source, AI_MATKEY_GLOSSINESS_FACTOR)) return 1 - *gloss;
    const double stated = property<float>(source, AI_MATKEY_ROUGHNESS_FACTOR).value_or(0);
    if (!alpha_mode(source).empty() || (stated > 0 && stated < 1)) return stated;
    // A Phong exponent n is about as sharp as a GGX alpha of sqrt(2 / (n + 2)).
    const double shininess = std::max(property<float>(source, AI_MATKEY_SHININESS).value_or(0), 0.0F);
    return std::pow(2 / (shininess + 2), 0.25);
}

OpaqueSurface surface_of(const aiMaterial& source, bool has_other_colours, Notices& notices) {
    const auto limited = [&](const char* what, double value, double low, double high) {
        if (value < low) add_notice(notices, fmt::format("{0} below {1} was raised to {1}", what, low));
        if (value > high) add_notice(notices, fmt::format("{0} above {1} was lowered to {1}", what, high));
        return std::clamp(value, low, high);
    };
    const bool is_gltf = !alpha_mode(source).empty();

    // Outside glTF, a colour from a texture or from the vertices stands in place of the material's.
    dvec3 colour(1);
    if (is_gltf || !has_other_colours) {
        const aiColor4D base = property<aiColor4D>(source, AI_MATKEY_COLOR_DIFFUSE).value_or(aiColor4D(0.6F));
        for (int i = 0; i < 3; ++i) colour[i] = limited("a colour", base[i], 0, 1);
    }
    const bool is_specular = property<float>(source, AI_MATKEY_GLOSSINESS_FACTOR).has_value();
    const double metallic = is_specular ? 0 : property<float>(source, AI_MATKEY_METALLIC_FACTOR).value_or(0);
    const double ior = is_gltf ? property<float>(source, AI_MATKEY_REFRACTI).value_or(1.5F) : 1.5;
    try {
        return {colour, limited("a metallic fraction", metallic, 0, 1),
                limited("a roughness", roughness_of(source), OpaqueSurface::least_roughness, 1),
                limited("an index of refraction", ior, 1, 3)};
    } catch (const InputError& error) {
        throw InputError("in its material '{}', {}", source.GetName().C_Str(), error.what());
    }
}

}  // namespace

ImportedMaterial import_material(const aiScene& scene, const aiMaterial& source, const aiMesh& mesh,
                                 const PropConfig& prop, Notices& notices) {
    auto [colour, finish] = read_textures(scene, source, prop, notices);
    // A corner has room for one pair of coordinates.
    if (!colour.empty() && !finish.empty() && colour.coordinates != finish.coordinates) {
        add_notice(notices, "a metallic and roughness texture with coordinates of its own was averaged");
        finish.image.map = averaged(finish.image.map);
    }
    if (!prop.is_painted() && lets_light_through(source, colour.image.least_alpha))
        add_notice(notices,
                   fmt::format("its see-through material '{}' is drawn opaque", source.GetName().C_Str()));
    notice_what_is_left_out(source, notices);

    const OpaqueSurface surface = surface_of(source, !colour.empty() || mesh.HasVertexColors(0), notices);
    const Coordinates coordinates = colour.empty() ? finish.coordinates : colour.coordinates;
    return {{surface, std::move(colour.image.map), std::move(finish.image.map)}, coordinates};
}

bool is_invisible(const aiMaterial& source) {
    const std::string mode = alpha_mode(source);
    return (mode == "BLEND" && opacity(source) == 0) ||
           (mode == "MASK" && opacity(source) < alpha_cutoff(source));
}

void require_material_libraries(const PropConfig& prop) {
    if (lower_case(prop.model.extension().string()) != ".obj" || prop.is_painted()) return;
    if (fs::exists(fs::path(prop.model).replace_extension(".mtl"))) return;  // which Assimp falls back on
    const MappedFile file(prop.model);
    for (const std::string_view line : split(file.text(), '\n')) {
        if (!line.starts_with("mtllib ")) continue;
        std::string name(trimmed(line.substr(7)));
        std::ranges::replace(name, '\\', '/');
        if (!fs::exists(prop.model.parent_path() / name))
            refuse_unless_painted(InputError("{} needs {}, which is missing; put it there",
                                             prop.model.filename().string(), name));
    }
}

}  // namespace moonsite

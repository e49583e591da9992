#include "moonsite/props/import_gltf.h"

#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"

namespace moonsite {
namespace {

/// The start of a GLB file. Its JSON follows, and then its binary chunk.
struct GlbHeader {
    std::array<char, 4> magic;
    std::uint32_t version;
    std::uint32_t file_bytes;
    std::uint32_t json_bytes;
    std::array<char, 4> chunk_type;
};

std::optional<GlbHeader> glb_header(std::string_view file) {
    if (!file.starts_with("glTF") || file.size() < sizeof(GlbHeader)) return std::nullopt;
    GlbHeader header{};
    std::memcpy(&header, file.data(), sizeof header);
    return header;
}

void require_plain_geometry(const Json& document) {
    const auto refuse = [&](const char* list, const char* extension, const char* what) {
        const Json names = document.value(list, Json::array());
        if (std::find(names.begin(), names.end(), extension) != names.end())
            throw InputError("its meshes are {} ({}), which cannot be read; export it again without that",
                             what, extension);
    };
    refuse("extensionsRequired", "EXT_meshopt_compression", "compressed");
    refuse("extensionsRequired", "KHR_meshopt_compression", "compressed");
    refuse("extensionsUsed", "KHR_mesh_quantization", "quantised");
    refuse("extensionsUsed", "EXT_mesh_gpu_instancing", "instanced");
}

/// Leaves each texture one plain source: its own if it has one, or else an extension's. Says if it changed
/// any.
bool name_images_plainly(Json& textures, Notices& notices) {
    bool changed = false;
    for (Json& texture : textures) {
        for (const Json& extension : texture.value("extensions", Json::object())) {
            if (!texture.contains("source") && extension.contains("source"))
                texture["source"] = extension["source"];
        }
        if (texture.erase("extensions") > 0) changed = true;
        if (!texture.contains("source")) add_notice(notices, "a texture that names no image was left out");
    }
    return changed;
}

Bytes joined(const ByteChunks& pieces) {
    Bytes bytes;
    for (const ByteView piece : pieces) bytes.insert(bytes.end(), piece.begin(), piece.end());
    return bytes;
}

}  // namespace

std::optional<Bytes> plain_gltf(const fs::path& file, Notices& notices) {
    const MappedFile contents(file);
    std::optional<GlbHeader> header = glb_header(contents.text());
    const std::string_view text =
        header ? contents.text().substr(sizeof(GlbHeader), header->json_bytes) : contents.text();
    Json document;
    try {
        document = Json::parse(text);
        require_plain_geometry(document);
        if (!document.contains("textures") || !name_images_plainly(document["textures"], notices))
            return std::nullopt;
    } catch (const Json::exception&) {
        return std::nullopt;  // Assimp says what is wrong with it
    }

    std::string plain = json_text(document);
    plain.resize((plain.size() + 3) / 4 * 4, ' ');
    if (!header) return joined({bytes_of(plain)});
    const ByteView binary_chunk = contents.bytes().subspan(sizeof(GlbHeader) + text.size());
    header->json_bytes = plain.size();
    header->file_bytes = sizeof(GlbHeader) + plain.size() + binary_chunk.size();
    return joined({bytes_of(std::span(&*header, 1)), bytes_of(plain), binary_chunk});
}

}  // namespace moonsite

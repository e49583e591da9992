// The description and the binary chunk of a GLB file, as they grow together.
#pragma once

#include <array>
#include <bit>

#include "moonsite/core/json.h"
#include "moonsite/geometry/mesh.h"
#include "moonsite/io/files.h"

namespace moonsite {

static_assert(std::endian::native == std::endian::little, "glTF and the stored DEM are little-endian");

/// It refers to the bytes that it is given, which must outlive it, without copying them.
class Gltf {
public:
    Json json{{"asset", {{"version", "2.0"}, {"generator", "Moonsite"}}}, {"scene", 0}};

    /// Of floats. Returns the accessor.
    std::size_t add_attribute(ByteView bytes, std::size_t components) {
        return add_accessor(bytes, gl_float, components);
    }

    Json add_primitive(const Mesh& mesh, std::size_t material) {
        glm::vec3 low = mesh.positions.at(0);
        glm::vec3 high = low;
        for (const glm::vec3& position : mesh.positions) {
            low = glm::min(low, position);
            high = glm::max(high, position);
        }
        const std::size_t positions = add_attribute(bytes_of(mesh.positions), 3);
        json["accessors"][positions].update({{"min", low}, {"max", high}});
        return {
            {"attributes", {{"POSITION", positions}, {"NORMAL", add_attribute(bytes_of(mesh.normals), 3)}}},
            {"indices", add_accessor(bytes_of(mesh.triangles), gl_unsigned_int, 1)},
            {"material", material}};
    }

    std::size_t add_texture(const ByteChunks& png) {
        const std::size_t view = add_view(png);
        const std::size_t image = append("images", {{"bufferView", view}, {"mimeType", "image/png"}});
        return append("textures", {{"source", image}});
    }

    /// Adds to one of the document's lists, and returns the index.
    std::size_t append(const char* list, Json item) {
        json[list].push_back(std::move(item));
        return json[list].size() - 1;
    }

    /// The whole file. Its first piece is put in `header`.
    ByteChunks pieces(Bytes& header) {
        json["buffers"] = {{{"byteLength", binary_size_}}};
        std::string text = json_text(json);
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto put = [&](std::string_view bytes) {
            header.insert(header.end(), bytes.begin(), bytes.end());
        };
        const auto put_size = [&](std::size_t value) {
            for (const unsigned shift : {0U, 8U, 16U, 24U})
                header.push_back(static_cast<std::uint8_t>(value >> shift));
        };
        put("glTF");
        put_size(2);
        put_size(28 + text.size() + binary_size_);
        put_size(text.size());
        put("JSON");
        put(text);
        put_size(binary_size_);
        put({"BIN\0", 4});
        ByteChunks all = binary_;
        all.insert(all.begin(), header);
        return all;
    }

private:
    static constexpr int gl_unsigned_int = 5125;
    static constexpr int gl_float = 5126;
    static constexpr int gl_array_buffer = 34962;
    static constexpr int gl_element_array_buffer = 34963;

    std::size_t add_view(const ByteChunks& pieces) {
        static constexpr std::array<std::uint8_t, 3> padding{};
        const std::size_t offset = binary_size_;
        const std::size_t length = size_of(pieces);
        binary_.insert(binary_.end(), pieces.begin(), pieces.end());
        binary_.emplace_back(padding.data(), (4 - length % 4) % 4);
        binary_size_ += length + binary_.back().size();
        return append("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", length}});
    }

    std::size_t add_accessor(ByteView bytes, int component, std::size_t components) {
        const std::size_t view = add_view({bytes});
        json["bufferViews"][view]["target"] =
            component == gl_float ? gl_array_buffer : gl_element_array_buffer;
        return append("accessors",
                      {{"bufferView", view},
                       {"componentType", component},
                       {"count", bytes.size() / 4 / components},
                       {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
    }

    ByteChunks binary_;
    std::size_t binary_size_ = 0;
};

}  // namespace moonsite

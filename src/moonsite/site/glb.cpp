#include "moonsite/site/glb.h"

#include <array>
#include <bit>

#include "moonsite/core/json.h"

namespace moonsite {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF and the stored DEM are little-endian");

constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;

/// The description and the binary chunk, as they grow together.
struct Document {
    Json json{{"asset", {{"version", "2.0"}, {"generator", "Moonsite"}}},
              {"scene", 0},
              {"scenes", {{{"nodes", {0}}}}},
              {"nodes", {{{"mesh", 0}}}}};
    Pieces binary;

    std::size_t add_view(const Pieces& pieces) {
        static constexpr std::array<std::uint8_t, 3> padding{};
        const std::size_t length = size_of(pieces);
        json["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", size_of(binary)}, {"byteLength", length}});
        binary.insert(binary.end(), pieces.begin(), pieces.end());
        binary.emplace_back(padding.data(), (4 - length % 4) % 4);
        return json["bufferViews"].size() - 1;
    }

    std::size_t add_accessor(ByteView bytes, int component, std::size_t components) {
        const std::size_t view = add_view({bytes});
        json["bufferViews"][view]["target"] =
            component == gl_float ? gl_array_buffer : gl_element_array_buffer;
        json["accessors"].push_back(
            {{"bufferView", view},
             {"componentType", component},
             {"count", bytes.size() / 4 / components},
             {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
        return json["accessors"].size() - 1;
    }
};

}  // namespace

Glb::Glb(const Mesh& mesh, const std::vector<Pieces>& pngs) {
    Document document;
    Json& json = document.json;
    Json attributes;
    attributes["POSITION"] = document.add_accessor(bytes_of(mesh.positions), gl_float, 3);
    glm::vec3 low = mesh.positions.at(0);
    glm::vec3 high = low;
    for (const glm::vec3& position : mesh.positions) {
        low = glm::min(low, position);
        high = glm::max(high, position);
    }
    json["accessors"][0].update({{"min", low}, {"max", high}});
    attributes["NORMAL"] = document.add_accessor(bytes_of(mesh.normals), gl_float, 3);

    Json material{{"pbrMetallicRoughness", {{"baseColorFactor", {0.5, 0.5, 0.5, 1}}, {"metallicFactor", 0}}}};
    if (!pngs.empty()) {
        // Images need coordinates to be valid, and given those Assimp would compute tangents. Neither is
        // used.
        coordinates_.resize(2 * mesh.positions.size());
        for (const glm::vec3& n : mesh.normals) {
            const glm::vec3 tangent = glm::normalize(glm::cross(n, glm::vec3(1, 2, 4)));
            tangents_.insert(tangents_.end(), {tangent.x, tangent.y, tangent.z, 1});
        }
        attributes["TEXCOORD_0"] = document.add_accessor(bytes_of(coordinates_), gl_float, 2);
        attributes["TANGENT"] = document.add_accessor(bytes_of(tangents_), gl_float, 4);
    }
    const std::size_t indices = document.add_accessor(bytes_of(mesh.triangles), gl_unsigned_int, 1);
    for (std::size_t i = 0; i < pngs.size(); ++i) {
        const std::size_t view = document.add_view(pngs[i]);
        json["images"].push_back({{"bufferView", view}, {"mimeType", "image/png"}});
        json["textures"].push_back({{"source", i}});
        (i == 0 ? material["pbrMetallicRoughness"]["baseColorTexture"]
                : material["normalTexture"]) = {{"index", i}};
    }
    json["materials"] = Json::array({material});
    json["meshes"] = {
        {{"primitives", {{{"attributes", attributes}, {"indices", indices}, {"material", 0}}}}}};
    const std::size_t binary_size = size_of(document.binary);
    json["buffers"] = {{{"byteLength", binary_size}}};

    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto append = [&](std::string_view bytes) {
        header_.insert(header_.end(), bytes.begin(), bytes.end());
    };
    const auto append_size = [&](std::size_t value) {
        for (const unsigned shift : {0U, 8U, 16U, 24U})
            header_.push_back(static_cast<std::uint8_t>(value >> shift));
    };
    append("glTF");
    append_size(2);
    append_size(28 + text.size() + binary_size);
    append_size(text.size());
    append("JSON");
    append(text);
    append_size(binary_size);
    append("BIN");
    header_.push_back(0);
    pieces_ = document.binary;
    pieces_.insert(pieces_.begin(), header_);
}

}  // namespace moonsite

// A piece of hardware, in its own axes: metres, z up, facing along y.
#pragma once

#include <array>
#include <string>

#include "moonsite/core/image.h"
#include "moonsite/geometry/box.h"
#include "moonsite/io/files.h"
#include "moonsite/photometry/opaque_surface.h"

namespace moonsite {

inline constexpr std::size_t max_prop_triangles = 1'000'000;

enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// RGB, top row first. Without pixels it stands for white.
struct TextureMap {
    ivec2 size{0};
    Bytes rgb{};
    Wrap wrap = Wrap::repeat;
};

struct PropMaterial {
    OpaqueSurface surface;
    TextureMap colour_map{};  ///< In sRGB; it multiplies the colour.
    TextureMap finish_map{};  ///< Green multiplies the roughness, and blue the metallic fraction.
};

struct PropCorner {
    glm::vec3 position;
    glm::vec3 normal;
    glm::vec2 uv{0};      ///< From the image's top left, as in glTF.
    glm::vec3 colour{1};  ///< Linear; it multiplies the material's.
};

struct PropTriangle {
    std::array<PropCorner, 3> corners;
    std::uint32_t material;
};

struct PropModel {
    std::vector<PropMaterial> materials;
    std::vector<PropTriangle> triangles;
};

Box box_round(const PropModel& model);

/// The form in which a site stores one: CBOR. Reading throws InputError if the file is damaged.
Bytes encode_model(const PropModel& model);
PropModel read_stored_model(const fs::path& file);

}  // namespace moonsite

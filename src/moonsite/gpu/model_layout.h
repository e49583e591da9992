#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// Raise this when the shaders need other tables or another globe. A site's stored models are only a cache:
/// those of any other version are made again, from its ground, as it is installed.
inline constexpr int model_version = 2;

/// What the shaders' constants need to know of the site's model, so that it need not be opened.
struct ModelLayout {
    int version = model_version;
    ivec2 atlas_size{0};  ///< Without the rows that spill into the tables.
    ivec2 table_size{0};
    std::map<std::string, int> sections{};  ///< The first entry of each section of the tables.
    double lowest_m = 0;                    ///< Bounds on the whole surface.
    double highest_m = 0;
    std::vector<double> roughness{};  ///< See `unresolved_roughness`.
    std::uint32_t stamp = 0;          ///< A hash that the tables hold too, by which the shaders know them.
};

/// What OpenSpace holds on the GPU for images of this many pixels in all, and for the rest of a bundle.
inline double gpu_bytes(double pixels) {
    constexpr double padded_with_mipmaps = 4.0 * 4 / 3;
    constexpr double globe_and_detail_bytes = 22e6;
    return pixels * padded_with_mipmaps + globe_and_detail_bytes;
}

inline double gpu_bytes(const ModelLayout& model) {
    return gpu_bytes(1.0 * model.atlas_size.x * model.atlas_size.y +
                     1.0 * model.table_size.x * model.table_size.y);
}

}  // namespace moonsite

#pragma once

#include <map>
#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// Raise this when the shaders need other tables or another globe. A site's stored models are only a cache:
/// those of any other version are made again, from its ground, as it is installed.
inline constexpr int model_version = 1;

/// What the shaders' constants need to know of the site's model, so that it need not be opened.
struct ModelLayout {
    int version = model_version;
    ivec2 atlas_size{0};
    ivec2 table_size{0};
    std::map<std::string, int> sections{};  ///< The first entry of each section of the tables.
    double lowest_m = 0;                    ///< Bounds on the whole surface.
    double highest_m = 0;
    std::vector<double> roughness{};  ///< See `unresolved_roughness`.
};

}  // namespace moonsite

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// Which of a model's axes points up.
enum class UpAxis : std::uint8_t { by_format, y, z };

/// Each list of numbers is empty, to keep the model's own, or overrides it.
struct PropConfig {
    std::string name{};
    std::filesystem::path model{};
    std::vector<dvec2> position_m{};  ///< At most one.
    double heading_deg{};
    double scale{};
    UpAxis up{};
    double cleared_m{};
    std::vector<double> colour{};
    std::vector<double> colour_srgb{};
    std::vector<double> metallic{};
    std::vector<double> roughness{};
    std::vector<double> ior{};

    bool is_painted() const { return !colour.empty() || !colour_srgb.empty(); }
};

}  // namespace moonsite

// A lidar on a rig. Its own axes are x forward, y left and z up.
#pragma once

#include "moonsite/config/parameters.h"

namespace moonsite {

enum class LidarPattern : std::uint8_t {
    spinning,  ///< A fan of beams, turned about z.
    flash,     ///< The pixels of a pinhole that looks along x.
};

enum class ScanFormat : std::uint8_t { ply, npy };

struct LidarConfig {
    LidarPattern pattern{};
    double rows{};
    double columns{};
    double field_deg{};
    double highest_deg{};
    double lowest_deg{};
    std::vector<double> elevations_deg;  ///< Once loaded, a spinning lidar has one for each row.
    double divergence_mrad{};
    double min_range_m{};
    double max_range_m{};
    double x_m{};
    double y_m{};
    double z_m{};
    double pan_deg{};
    double tilt_deg{};
    ScanFormat format{};
};

std::vector<Parameter> parameters(LidarConfig& lidar);

/// The defaults if `file` is empty. `keys`, whose values are YAML, apply after it. Throws InputError.
LidarConfig load_lidar(const std::filesystem::path& file,
                       const std::vector<std::pair<std::string, std::string>>& keys = {});

}  // namespace moonsite

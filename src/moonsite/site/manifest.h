#pragma once

#include <map>

#include "moonsite/config/migration.h"
#include "moonsite/geo/skyline.h"
#include "moonsite/gpu/model_layout.h"
#include "moonsite/levels/level.h"
#include "moonsite/props/prop.h"
#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// Of the terrain function. It rises when the same configuration would give other ground.
inline constexpr int terrain_version = 1;

struct DemRecord {
    std::string name;
    std::string hash;
    Bounds footprint_m;
};

struct PropRecord {
    Stance stance;
    dvec3 size_m;
    std::vector<dvec3>
        viewpoints;  ///< On the ground round it, evenly from north, in the site's Cartesian axes.
};

struct Manifest {
    int format = site_format;
    int terrain = terrain_version;
    double origin_height_m = 0;
    ivec2 atlas_size{0};
    ModelLayout model;
    std::vector<Level> levels;
    std::vector<DemRecord> dems;
    std::vector<PropRecord> props;
    Skyline skyline;     ///< From the eye, where the views have the rover.
    dvec3 near_rock{0};  ///< The map position and height of a rock worth a close look from the rover's start.
    std::map<std::string, std::string> files;  ///< Every other file that was written, and its hash.
};

std::string manifest_json(const Manifest& manifest);

/// By the hash at its end. One of format 1 has none, and passes.
bool is_manifest_edited(const fs::path& path);

/// Throws InputError if the file is missing, damaged, or of a newer format.
Manifest read_manifest(const fs::path& path);

}  // namespace moonsite

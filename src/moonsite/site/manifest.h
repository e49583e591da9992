#pragma once

#include <map>

#include "moonsite/props/prop.h"
#include "moonsite/site/level.h"
#include "moonsite/terrain/stored_dem.h"
#include "moonsite/trace/skyline.h"

namespace moonsite {

/// Of the files in a site folder.
inline constexpr int site_format = 1;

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
    ivec2 table_size{0};
    std::vector<Level> levels;
    std::map<std::string, int> tables;
    std::vector<DemRecord> dems;
    std::vector<PropRecord> props;
    Skyline skyline;     ///< From the eye, where the views have the rover.
    dvec3 near_rock{0};  ///< The map position and height of a rock worth a close look from the rover's start.
    std::map<std::string, std::string> files;  ///< Every other file that was written, and its hash.
};

std::string manifest_json(const Manifest& manifest);

/// Throws InputError if the file is missing, damaged, or of a newer format.
Manifest read_manifest(const fs::path& path);

}  // namespace moonsite

#pragma once

#include "moonsite/export/mesh/mesh_files.h"

namespace moonsite {

struct MeshTarget {
    MeshFormat format;
    fs::path path;
    fs::path mtl_file;  ///< For OBJ: where to write the materials,
    fs::path texture;   ///< and the soil's image, which they name.
};

/// OBJ, STL or PLY, with the scene's own axes. Its name is not mangled, because it is loaded as a plugin.
extern "C" void moonsite_write_mesh(const MeshModel& scene, const MeshTarget& target);

}  // namespace moonsite

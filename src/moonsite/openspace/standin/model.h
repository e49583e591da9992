#pragma once

#include <map>

#include "moonsite/io/files.h"
#include "moonsite/openspace/standin/gl.h"

namespace moonsite {

/// A model of one mesh, loaded as OpenSpace loads it and held by the current OpenGL context.
struct GpuModel {
    GLuint vertices = 0;
    GLsizei index_count = 0;
    double radius_m = 0;
    std::map<std::string, GLuint> textures;  ///< By sampler name.
};

/// Throws InputError if Assimp cannot read it, or it breaks a rule that keeps it working in OpenSpace.
GpuModel load_model(const fs::path& file);

}  // namespace moonsite

// A model file's material as an OpaqueSurface with its images.
#pragma once

#include <assimp/scene.h>

#include "moonsite/props/import.h"

namespace moonsite {

/// Which of a mesh's texture coordinates a material uses, and the map from them, as (u, v, 1), to ours.
struct Coordinates {
    unsigned set = 0;
    dmat3 transform{1};

    bool operator==(const Coordinates&) const = default;
};

struct ImportedMaterial {
    PropMaterial material;
    Coordinates coordinates;
};

/// `mesh` is one that uses it. Throws InputError for an image that cannot be read, unless the prop's own
/// colour is to cover it.
ImportedMaterial import_material(const aiScene& scene, const aiMaterial& source, const aiMesh& mesh,
                                 const PropConfig& prop, Notices& notices);

/// Whether the file hides what is made of it altogether.
bool is_invisible(const aiMaterial& source);

/// Assimp paints an OBJ file grey, without a word, if its materials are missing. This throws InputError.
void require_material_libraries(const PropConfig& prop);

}  // namespace moonsite

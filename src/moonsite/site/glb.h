// Binary glTF in the form that OpenSpace loads as written: one primitive, its own axes, images embedded.
#pragma once

#include <glm/vec3.hpp>

#include "moonsite/core/files.h"

namespace moonsite {

struct Mesh {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    std::vector<glm::uvec3> triangles;  ///< Counter-clockwise from the side that is drawn.
};

/// From the triangles round each vertex, weighted by their areas.
void add_smooth_normals(Mesh& mesh);

/// The bytes of a file that refers to `mesh` and `pngs`, which must outlive it, without copying them. The
/// first PNG becomes `texture_diffuse` and the second `texture_normal`.
class Glb {
public:
    Glb(const Mesh& mesh, const std::vector<Pieces>& pngs);
    Glb(const Glb&) = delete;
    Glb& operator=(const Glb&) = delete;
    ~Glb() = default;

    const Pieces& pieces() const { return pieces_; }

private:
    Bytes header_;
    std::vector<float> coordinates_;
    std::vector<float> tangents_;
    Pieces pieces_;
};

}  // namespace moonsite

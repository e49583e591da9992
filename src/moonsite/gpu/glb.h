// Binary glTF in the form that OpenSpace loads as written: one primitive, its own axes, images embedded.
#pragma once

#include "moonsite/geometry/mesh.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// The bytes of a file that refers to `mesh` and `pngs`, which must outlive it, without copying them. The
/// PNGs become `texture_diffuse`, `texture_normal` and `texture_specular`, in that order.
class Glb {
public:
    Glb(const Mesh& mesh, const std::vector<ByteChunks>& pngs);
    Glb(const Glb&) = delete;
    Glb& operator=(const Glb&) = delete;
    ~Glb() = default;

    const ByteChunks& pieces() const { return pieces_; }

private:
    Bytes header_;
    std::vector<float> coordinates_;
    std::vector<float> tangents_;
    ByteChunks pieces_;
};

}  // namespace moonsite

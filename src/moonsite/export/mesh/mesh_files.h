// Scenes as files. glTF and OBJ have y up, as their readers expect, and STL and PLY have z up.
#pragma once

#include "moonsite/export/mesh/mesh_model.h"
#include "moonsite/export/output.h"

namespace moonsite {

enum class MeshFormat : std::uint8_t { glb, obj, stl, ply };

/// With a sidecar that holds the transform to Moon-fixed axes.
void export_mesh(MeshModel model, MeshFormat format, const SiteFrame& frame, double max_error_m,
                 const ExportTarget& target);

/// Turns the scene so that y is up.
void write_glb(MeshModel model, const fs::path& path);

/// What a sidecar says of a file whose points are relative to `origin`, in the site's frame.
nlohmann::json placement_facts(const SiteFrame& frame, const dvec3& origin, bool y_up);

}  // namespace moonsite

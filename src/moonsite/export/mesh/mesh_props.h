#pragma once

#include "moonsite/export/mesh/mesh_model.h"
#include "moonsite/props/prop.h"

namespace moonsite {

/// Adds a part for each of the prop's materials, where it stands.
void add_prop(MeshModel& model, const Prop& prop);

}  // namespace moonsite

#pragma once

#include "moonsite/export/scene.h"
#include "moonsite/props/prop.h"

namespace moonsite {

/// Adds a part for each of the prop's materials, where it stands.
void add_prop(Scene& scene, const Prop& prop);

}  // namespace moonsite

// A solid rock as entries of the tables, for shaders/rocks.glsl. docs/formats.md has the layout.
#pragma once

#include "moonsite/geo/frame.h"
#include "moonsite/terrain/rocks/solid.h"

namespace moonsite {

using RockEntries = std::array<std::uint32_t, 11>;

/// In Cartesian site metres.
RockEntries rock_entries(const SolidRock& solid, const SiteFrame& frame);

}  // namespace moonsite

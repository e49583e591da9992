#pragma once

#include <optional>

#include "moonsite/terrain/stored_dem.h"

namespace moonsite {

/// How many times taller the relief of `fine` is than that of `coarse` over the same ground, if they share
/// enough of it to tell. A file that has lost its scale shows in no other way.
std::optional<double> relative_scale(const StoredDem& fine, const StoredDem& coarse);

}  // namespace moonsite

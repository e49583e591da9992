// The user's own craters and rocks, from the lists that the configuration names.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/terrain/features/features.h"

namespace moonsite {

/// Both throw InputError, naming the file and line. An id ends in the row's number, from 1.
std::vector<Crater> read_own_craters(const Config& config);
std::vector<Rock> read_own_rocks(const Config& config);

}  // namespace moonsite

// A17, A18, C10: an installed bundle's Lua, run in the stand-in for OpenSpace.
#pragma once

#include "moonsite/openspace/bundle.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// The bundle must have its self-test. Whatever the stand-in refuses fails the check that met it.
std::vector<Check> check_scripts(const Site& site, const fs::path& user_dir, const BundleNames& names);

}  // namespace moonsite

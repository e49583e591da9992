// OpenSpace keeps a decoded copy of every model that it has ever loaded, and never removes one.
#pragma once

#include "moonsite/io/files.h"

namespace moonsite {

struct StaleCache {
    std::vector<fs::path> entries;
    double bytes = 0;
};

/// The copies of our models that no site in `user_dir` uses any longer. It finds none unless the user folder
/// is inside OpenSpace's own, where the cache is.
StaleCache stale_cache(const fs::path& user_dir);

}  // namespace moonsite

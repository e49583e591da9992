// Holding the screenshots of OpenSpace's self-test against our own renders.
#pragma once

#include "moonsite/openspace/standin/installed_views.h"

namespace moonsite {

struct Comparison {
    bool passed = true;
    std::string table;  ///< A line for each view.
    std::string html;
};

/// The folder that holds the screenshots: `folder` itself, or the newest self-test's if it is a user folder.
fs::path find_screenshots(const fs::path& folder);

/// A view passes if 99 % of its ground pixels are within 3 grey levels.
Comparison compare_screenshots(InstalledViews& viewer, const fs::path& screenshots);

}  // namespace moonsite

// Holding the screenshots of OpenSpace's self-test against the tracer.
#pragma once

#include "moonsite/site/site.h"

namespace moonsite {

struct Comparison {
    bool passed = true;
    std::string table;  ///< A line for each view, and for the renderer.
    std::string html;
};

/// The folder that holds the screenshots: `folder` itself, or the newest self-test's if it is a user folder.
fs::path find_screenshots(const fs::path& folder);

/// A view on the ground passes if 99 % of it is within 3 grey levels of the tracer's, for the pixel's own ray
/// or one moved by 1/512 pixel. One from orbit is compared in blocks, within 10 levels.
Comparison compare_screenshots(const Site& site, const fs::path& screenshots);

}  // namespace moonsite

#pragma once

#include "moonsite/site/site.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

struct SiteReport {
    std::vector<Check> checks;
    std::string html;
};

/// Runs A11 to A15 on the site's delivered files.
SiteReport check_site(const Site& site);

}  // namespace moonsite

#pragma once

#include <string>
#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

struct Series {
    std::string label;
    bool line;
    std::vector<dvec2> points{};
};

/// Both axes are logarithmic, and points that are not positive are left out.
struct Plot {
    std::string title;
    std::string x_label;
    std::string y_label;
    std::vector<Series> series;
};

std::string plot_svg(const Plot& plot);

}  // namespace moonsite

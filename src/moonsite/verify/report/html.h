// Pieces of a page that needs no other file.
#pragma once

#include <string_view>

#include "moonsite/core/image.h"
#include "moonsite/core/text.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// A row for each check, which opens to show every measurement.
std::string checks_html(const std::vector<Check>& checks);

std::string figure_html(const Image& image, std::string_view caption);

/// Figures side by side, as many as fit at that width.
std::string gallery_html(std::string_view figures, int least_width_px = 380);

std::string page_html(std::string_view title, std::string_view body);

}  // namespace moonsite

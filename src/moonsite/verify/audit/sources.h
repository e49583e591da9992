// Where each number of a site came from, as rows of Markdown tables.
#pragma once

#include "moonsite/config/config.h"

namespace moonsite {

/// Key, value, unit, source and note. Only a default has the default's source.
std::string parameter_rows(const Config& config);

/// The site's Hapke set: the values, and their sources.
std::string soil_rows(const Config& config);

/// Name, value, source and note of the constants that no setting changes.
std::string constant_rows();

}  // namespace moonsite

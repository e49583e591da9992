// The declarations of parameters.cpp, written out for users.
#pragma once

#include <map>

#include "moonsite/config/config.h"

namespace moonsite {

/// Every setting, as a file that loads back to the same configuration. DEMs are named without their folders.
std::string config_yaml(Config config);

/// The settings in which `derived` differs from `asked`, as a file that applies on top of it.
std::string derived_yaml(const Config& asked, const Config& derived);

/// Each key's value, as YAML.
std::map<std::string, std::string> setting_values(Config config);

/// The options that are set, each as ", key: value".
std::string dem_options_text(const DemConfig& dem);

/// The configuration reference, as Markdown.
std::string parameter_reference();

}  // namespace moonsite

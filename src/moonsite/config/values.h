// One YAML value into one typed field.
#pragma once

#include <yaml-cpp/yaml.h>

#include "moonsite/config/parameters.h"

namespace moonsite {

/// Where YAML came from, for messages and for relative paths.
struct Origin {
    std::string name;
    bool has_lines = false;
    std::filesystem::path folder{};

    std::string at(const YAML::Mark& mark) const;
    [[noreturn]] void fail(const YAML::Node& node, std::string_view message) const;
};

inline constexpr std::size_t most_dems = 256;

void read_value(const Parameter& parameter, const YAML::Node& node, const Origin& origin);
DemConfig read_dem(const YAML::Node& node, const Origin& origin);

}  // namespace moonsite

#pragma once

#include <yaml-cpp/yaml.h>

namespace moonsite {

/// The XML of OpenCV's FileStorage as the tree that its YAML would give: an element is a map of its children,
/// or else its one word, or a list of its words. Throws InputError, naming `name` and the line.
YAML::Node parse_storage_xml(std::string_view text, const std::string& name);

}  // namespace moonsite

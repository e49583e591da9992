// Everything that is known about what earlier releases stored. The rest of the code sees only today's format.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace moonsite {

/// Of the files in a site folder.
inline constexpr int site_format = 2;

/// The first line of a site.yaml, which names its format.
std::string site_yaml_heading();

/// The format of the site that a settings file is from; nothing for one that a user wrote.
std::optional<int> format_of_site_yaml(std::string_view text);

/// YAML that gives each setting added since `format` the value that such a site was made with.
std::string_view settings_implied_by(int format);

/// A site of format 1 keeps the user's list of features as it came. This is plain CSV of what was read in it
/// then, rightly or not.
std::string migrated_list(std::string_view text);

/// A manifest of any format up to today's, in today's.
nlohmann::json migrated_manifest(nlohmann::json manifest);

}  // namespace moonsite

#include "moonsite/config/migration.h"

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/resources.h"

namespace moonsite {

std::string site_yaml_heading() {
    return fmt::format(
        "# Every setting of this site, in format {}. `gen-terrain --config` with this file remakes it.\n",
        site_format);
}

std::optional<int> format_of_site_yaml(std::string_view text) {
    const std::string_view heading = text.substr(0, text.find_first_of("\r\n"));
    const auto says = [&](std::string_view words) { return heading.find(words) != std::string_view::npos; };
    if (says("# Every setting of this site.")) return 1;
    for (int format = 2; format <= site_format; ++format) {
        if (says(fmt::format("# Every setting of this site, in format {}.", format))) return format;
    }
    return std::nullopt;
}

std::string_view settings_implied_by(int format) {
    return format < site_format ? resource(fmt::format("data/settings_of_format_{}.yaml", format)) : "";
}

Json migrated_manifest(Json manifest) {
    if (manifest.at("format") == 1) {
        // It does not describe its models, so they count as outdated.
        manifest["model"] = {
            {"version", 0},   {"atlas_size", {0, 0}},       {"table_size", {0, 0}},      {"lowest_m", 0},
            {"highest_m", 0}, {"sections", Json::object()}, {"roughness", Json::array()}};
    }
    return manifest;
}

}  // namespace moonsite

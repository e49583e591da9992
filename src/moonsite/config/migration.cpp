#include "moonsite/config/migration.h"

#include <set>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// Format 1 took a quote anywhere to begin or end quoting, within the line.
std::vector<std::string> cells_in_format_1(std::string_view line, char separator) {
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char c : line) {
        if (c == '"') {
            quoted = !quoted;
        } else if (c == separator && !quoted) {
            cells.emplace_back();
        } else {
            cells.back() += c;
        }
    }
    for (std::string& cell : cells) cell = trimmed(cell);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

}  // namespace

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

std::string migrated_list(std::string_view text) {
    const std::set<std::string> columns{"x_m",        "y_m",     "latitude_deg",  "longitude_deg",
                                        "diameter_m", "depth_m", "fresh_depth_m", "wear",
                                        "age_myr",    "height_m"};
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::vector<std::string> header;
    char separator = ',';
    std::string csv;
    int rows = 0;
    for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
        const bool seeks_header = header.empty();
        const std::size_t first = line.find_first_of(";\t");
        if (seeks_header) separator = first == std::string_view::npos ? ',' : line[first];
        std::vector<std::string> cells = cells_in_format_1(lower_case(line), separator);
        if (seeks_header) {
            for (std::string& name : cells) std::ranges::replace(name, ' ', '_');
            if (std::ranges::count(cells, "diameter_m") == 0) continue;
            header = cells;
        } else if (cells.empty() || cells[0].starts_with("# ")) {
            continue;
        }
        // Every comma in a number was a decimal comma.
        cells.resize(header.size());
        for (std::size_t i = 0; i < header.size(); ++i)
            csv += columns.contains(header[i]) ? replaced(cells[i], ",", ".") + "," : "";
        csv += seeks_header ? "list_row\n" : fmt::format("{}\n", ++rows);
    }
    return csv;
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

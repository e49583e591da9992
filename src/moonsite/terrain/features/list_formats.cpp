#include "moonsite/terrain/features/list_formats.h"

#include <fmt/ranges.h>

#include <set>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/io/program.h"
#include "moonsite/io/table.h"

namespace moonsite {
namespace {

/// From "diam, fraction, lon, lat". Its diameters are in kilometres.
std::string craterstats_header(std::string_view columns, const fs::path& file) {
    std::vector<std::string> keys;
    for (const std::string_view column : split(columns, ','))
        keys.push_back(column_key(column) == "diameter" ? "diameter_km" : std::string(column));
    if (std::ranges::count(keys, "latitude_deg", column_key) == 0) {
        throw InputError(
            "{} counts craters without saying where they are. Give the .scc file or the shapefile of the "
            "same "
            "count, or a .diam file with the columns lon and lat",
            file.string());
    }
    return fmt::format("{}", fmt::join(keys, " "));
}

/// Lines of "key = value", of which "crater = {columns" opens a table that "}" closes. Every other line is
/// left empty, so that messages give the file's own line numbers.
std::string craterstats_table(std::string_view text, const fs::path& file) {
    std::string table;
    bool found = false;
    bool inside = false;
    for (; !text.empty(); table += '\n') {
        const std::string_view line = trimmed(take_line(text));
        const std::size_t equals = line.find('=');
        if (line.starts_with('#')) continue;
        if (inside) {
            inside = !line.ends_with('}');
            table += line.substr(0, line.find('}'));
        } else if (equals != std::string_view::npos) {
            const std::string key = column_key(line.substr(0, equals));
            const std::string_view value = trimmed(line.substr(equals + 1));
            const auto radius_km = parse_number(value.substr(0, value.find('<')));
            if (key == "a_axis_radius" && radius_km && !is_moon_radius(1000 * *radius_km)) {
                throw InputError("{} counts craters on a body of radius {} km, not on the Moon",
                                 file.string(), *radius_km);
            }
            inside = key == "crater" && value.starts_with('{');
            if (inside) table += craterstats_header(value.substr(1), file);
            found = found || inside;
        }
    }
    if (inside) throw InputError("{} is cut short: no '}}' closes its craters", file.string());
    if (!found) throw InputError("{} has no line 'crater = {{...' that opens a table", file.string());
    return table;
}

}  // namespace

std::optional<std::string> list_as_table(const fs::path& file, FeatureKind kind) {
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".scc" || extension == ".diam")
        return craterstats_table(MappedFile(file, most_table_megabytes).text(), file);

    static const std::set<std::string> tables{".csv", ".tsv", ".txt"};
    static const std::set<std::string> vectors_in_text{".mif", ".gmt", ".dxf"};
    if (!fs::is_directory(file)) {
        if (tables.contains(extension)) return std::nullopt;
        const MappedFile contents(file, most_table_megabytes);
        const std::string_view start = trimmed(contents.text().substr(0, 4096));
        const bool is_binary = start.find('\0') != std::string_view::npos;
        const bool is_markup = start.substr(0, 4).find_first_of("{<!") != std::string_view::npos;
        if (!is_binary && !is_markup && !vectors_in_text.contains(extension)) return std::nullopt;
    }
    std::string csv;
    void* entry = plugin_entry("sources", "moonsite_read_vector_list");
    reinterpret_cast<decltype(&moonsite_read_vector_list)>(entry)(file, kind, csv);
    return csv;
}

}  // namespace moonsite

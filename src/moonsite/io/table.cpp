#include "moonsite/io/table.h"

#include <algorithm>
#include <array>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

std::vector<std::string> cells_of(std::string_view line, char separator) {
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

/// Any other unknown column may be a misspelt optional one, and ignoring that would give a wrong result.
bool is_for_people(std::string_view column) {
    const auto begins = [&](std::string_view word) { return column.starts_with(word); };
    return std::ranges::any_of(std::array{"note", "remark", "comment", "name", "label", "id", "frame"},
                               begins);
}

}  // namespace

std::string TableRow::text(const std::string& column) const {
    const auto cell = cells_.find(column);
    return cell == cells_.end() ? "" : cell->second;
}

double TableRow::number(const std::string& column, double low, double high) const {
    std::string digits = text(column);
    if (decimal_comma_) std::ranges::replace(digits, ',', '.');
    const std::optional<double> value = parse_number(digits);
    if (!value || *value < low || *value > high)
        throw InputError("{}: {} must be a number from {} to {}, not '{}'", place_, column, low, high,
                         text(column));
    return *value;
}

std::vector<TableRow> read_table_rows(const fs::path& file, const std::vector<std::string>& columns) {
    const MappedFile contents(file);
    std::string_view text = contents.text();
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    std::vector<std::string> header;
    char separator = ',';
    std::vector<TableRow> rows;
    int number = 0;
    for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
        const std::string place = fmt::format("{}:{}", file.string(), ++number);
        if (header.empty()) {
            separator =
                line.find_first_of(";\t") == std::string_view::npos ? ',' : line[line.find_first_of(";\t")];
            header = cells_of(lower_case(line), separator);
            for (std::string& name : header) std::ranges::replace(name, ' ', '_');
            if (std::ranges::count(header, columns[0]) == 0) header.clear();
            for (const std::string& name : header) {
                if (std::ranges::count(columns, name) == 0 && !is_for_people(name))
                    throw InputError("{}: unknown column '{}'; the nearest is '{}'", place, name,
                                     nearest_word(name, columns));
                if (std::ranges::count(header, name) > 1)
                    throw InputError("{}: there are two columns '{}'", place, name);
            }
            continue;
        }
        const std::vector<std::string> cells = cells_of(line, separator);
        if (cells.empty() || cells[0].starts_with("# ")) continue;
        if (cells.size() > header.size())
            throw InputError("{}: {} cells under {} columns", place, cells.size(), header.size());
        std::map<std::string, std::string> named;
        for (std::size_t i = 0; i < cells.size(); ++i) named[header[i]] = cells[i];
        rows.emplace_back(place, separator != ',', std::move(named));
    }
    if (rows.empty())
        throw InputError("{} has no rows under a header that names {}; it must be UTF-8 CSV", file.string(),
                         columns[0]);
    return rows;
}

}  // namespace moonsite

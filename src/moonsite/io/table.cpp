#include "moonsite/io/table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// These limits bind no real table; they bound the search of a file that is none.
constexpr int most_lines_above_header = 2000;
constexpr std::size_t most_bytes_above_header = 1 << 18;
constexpr std::size_t longest_header = 1 << 16;

constexpr std::array cell_separators{',', ';', '\t', '|', blanks};

/// How much of the end of a file lies too deep to hold its header.
std::size_t bytes_unsearched(std::string_view text) {
    return text.size() - std::min(text.size(), most_bytes_above_header);
}

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, lower_case(cell)) > 0;
}

bool is_numeral(std::string_view cell) {
    return parse_numeral(cell, DecimalMark::point) || parse_numeral(cell, DecimalMark::comma);
}

std::vector<std::string> headings_of(std::string_view line, char separator) {
    // NumPy writes its header as a comment.
    line.remove_prefix(std::min(line.find_first_not_of("#% "), line.size()));
    const CsvRecord cells = cells_of_line(line, separator);
    std::vector<std::string> headings(cells.size());
    for (std::size_t i = 0; i < headings.size(); ++i) headings[i] = cells[i];
    return headings;
}

bool is_row_of_numbers(std::string_view line, char separator) {
    const auto numeral = [](const std::string& cell) { return is_numeral(cell); };
    return !line.starts_with('#') && std::ranges::count_if(headings_of(line, separator), numeral) >= 2;
}

/// Of a line or its first cell, in a table of numbers alone. A spreadsheet's errors stand for numbers.
bool begins_comment(std::string_view text) {
    constexpr std::array errors{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    const auto begins = [&](std::string_view start) { return trimmed(text).starts_with(start); };
    return begins("#") && std::ranges::none_of(errors, begins);
}

/// A comment begins "# ". So may a label, as in "# 1", and then the numbers stand beside it.
bool is_comment(const CsvRecord& cells, const TableFormat& format) {
    const std::string_view first = cells[0];
    if (format.numbers_only) return begins_comment(first);
    if (first != "#" && !first.starts_with("# ")) return false;
    if (!format.keys[0].empty() || format.separator == blanks) return true;
    bool has_numbers = false;
    for (std::size_t i = 0; i < format.keys.size(); ++i)
        has_numbers = has_numbers || (!format.keys[i].empty() && is_numeral(cells[i]));
    if (has_numbers && !is_numeral(first.substr(1))) {
        throw InputError("{}:{}: '{}' may begin a comment or be a label; remove the row, or its '#'",
                         format.name, cells.line, first);
    }
    return !has_numbers;
}

bool is_total(const CsvRecord& cells) {
    std::size_t first = 0;
    while (cells[first].empty()) ++first;
    const std::string_view label = cells[first];
    return std::isalpha(static_cast<unsigned char>(label[0])) != 0 &&
           is_one_of(label.substr(0, label.find(':')),
                     {"total", "totals", "subtotal", "grand total", "sum", "mean", "average", "median"});
}

/// The decimal mark that the table's own numbers show; `unknown` if they show both, or none.
DecimalMark decimal_mark_in(std::string_view body, const TableFormat& format, int first_line) {
    const bool commas_part_cells = format.separator == ',';
    if (commas_part_cells && body.find('"') == std::string_view::npos) return DecimalMark::point;
    bool points = false;
    bool commas = false;
    for_each_record(body, format.separator, format.name, first_line, [&](const CsvRecord& cells) {
        for (std::size_t i = 0; i < format.keys.size(); ++i) {
            const bool is_news = (!points && cells[i].find('.') != std::string_view::npos) ||
                                 (!commas && cells[i].find(',') != std::string_view::npos);
            if (format.keys[i].empty() || !is_news) continue;
            const DecimalMark mark = decimal_mark_of(cells[i]);
            points = points || mark == DecimalMark::point;
            commas = commas || mark == DecimalMark::comma;
        }
    });
    if (points == commas) return DecimalMark::unknown;
    return points ? DecimalMark::point : DecimalMark::comma;
}

bool is_for_people(std::string_view key) {
    const auto begins = [&](std::string_view word) { return key.starts_with(word); };
    return key.empty() || std::ranges::any_of(std::array{"note", "remark", "comment", "name", "label", "id",
                                                         "frame", "index", "unnamed"},
                                              begins);
}

}  // namespace

std::string column_key(std::string_view heading) {
    static const std::map<std::string_view, std::string_view> usual{
        {"lat", "latitude"},  {"lon", "longitude"}, {"long", "longitude"}, {"lng", "longitude"},
        {"diam", "diameter"}, {"dia", "diameter"},  {"metres", "m"},       {"meters", "m"},
        {"metre", "m"},       {"meter", "m"},       {"kilometres", "km"},  {"kilometers", "km"},
        {"degrees", "deg"},   {"degree", "deg"},    {"seconds", "s"},      {"feet", "ft"}};
    std::string spaced = lower_case(replaced(with_ascii_signs(heading), "°", " deg "));
    for (char& c : spaced) c = std::ispunct(static_cast<unsigned char>(c)) != 0 || c == '\n' ? ' ' : c;
    std::string key;
    for (const std::string_view word : split(spaced, ' ')) {
        if (word.empty()) continue;
        key.append(key.empty() ? "" : "_").append(usual.contains(word) ? usual.at(word) : word);
    }
    return key == "latitude" || key == "longitude" ? key + "_deg" : key;
}

std::string TableRow::place() const {
    return cells_.line == 0 ? format_->name : fmt::format("{}:{}", format_->name, cells_.line);
}

std::string_view TableRow::cell(std::string_view column) const {
    const std::vector<std::string>& keys = format_->keys;
    const auto key = std::ranges::find(keys, column);
    return key == keys.end() ? "" : cells_[key - keys.begin()];
}

bool TableRow::has(std::string_view column) const {
    const std::string_view text = cell(column);
    return text.size() > 4 || !is_one_of(text, {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"});
}

double TableRow::number(std::string_view column, double low, double high) const {
    const std::string_view text = cell(column);
    const DecimalMark mark = format_->decimal_mark;
    // Where commas part the cells, a point is a decimal point unless other numbers show otherwise.
    const bool trusts_points =
        mark == DecimalMark::point || (mark == DecimalMark::unknown && format_->separator == ',');
    std::optional<double> value = trusts_points ? parse_number(text) : std::nullopt;
    if (!value) {
        const std::optional<double> with_point = parse_numeral(text, DecimalMark::point);
        const std::optional<double> with_comma = parse_numeral(text, DecimalMark::comma);
        if (with_point && with_comma && *with_point != *with_comma && mark == DecimalMark::unknown) {
            throw InputError("{}: {} is '{}', which could be {} or {}; write it as one of those{}", place(),
                             column, text, *with_point, *with_comma, format_->decimal_mark_advice);
        }
        value = with_comma && (mark == DecimalMark::comma || !with_point) ? with_comma : with_point;
    }
    if (!value || *value < low || *value > high) {
        const std::string range = std::isfinite(high) ? fmt::format(" from {} to {}", low, high) : "";
        throw InputError("{}: {} must be a number{}, not '{}'", place(), column, range, text);
    }
    return *value;
}

Table::Table(std::string name, std::string_view& text) : format_{.name = std::move(name)} {
    if (text.substr(0, 4096).find('\0') != std::string_view::npos)
        throw InputError("{} is not UTF-8 text, and may be UTF-16; save it as \"CSV UTF-8\"", format_.name);
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
}

Table::Table(std::string name, std::string_view text, const KeyFilter& is_known, std::string_view wanted)
    : Table(std::move(name), text) {
    // A later line wins a tie, being nearer the numbers. On one line, the earlier separator does.
    std::ptrdiff_t most_known = 0;
    const std::size_t unsearched = bytes_unsearched(text);
    for (int number = 1; number <= most_lines_above_header && text.size() > unsearched; ++number) {
        const std::string_view line = take_line(text).substr(0, longest_header);
        if (most_known >= 2 && is_row_of_numbers(line, format_.separator)) break;
        for (const char separator : cell_separators) {
            std::vector<std::string> headings = headings_of(line, separator);
            const auto known = std::ranges::count_if(headings, is_known, column_key);
            if (known == 0 || known < most_known + (number == header_line_ ? 1 : 0)) continue;
            // A title is made of words too, so blanks part a header only if numbers stand below it.
            std::string_view below = trimmed(text.substr(0, longest_header));
            if (separator == blanks && !is_row_of_numbers(take_line(below), blanks)) continue;
            most_known = known;
            headings_ = std::move(headings);
            format_.separator = separator;
            header_line_ = number;
            body_ = text;
        }
    }
    if (most_known == 0) throw InputError("{} has no header that names {}", format_.name, wanted);
}

std::optional<Table> Table::of_numbers(std::string name, std::string_view text, std::size_t least_columns,
                                       const KeyFilter& is_another_tables) {
    Table table(std::move(name), text);
    table.format_.numbers_only = true;
    const auto numbers_in = [](std::string_view line, char separator) -> std::size_t {
        return begins_comment(line) ? 0 : std::ranges::count_if(headings_of(line, separator), is_numeral);
    };

    // Find a whole row, which shows the separator and the width.
    table.body_ = text;
    const std::size_t unsearched = bytes_unsearched(text);
    for (int number = 0; table.headings_.empty(); ++number) {
        if (number == most_lines_above_header || text.size() <= unsearched) return {};
        const std::string_view line = take_line(text).substr(0, longest_header);
        for (const char separator : cell_separators) {
            if (std::ranges::count_if(headings_of(line, separator), is_another_tables, column_key) >= 2)
                return {};
            if (!table.headings_.empty() || numbers_in(line, separator) < least_columns) continue;
            table.format_.separator = separator;
            table.headings_.resize(headings_of(line, separator).size());
        }
    }

    // The rows begin at the first line that is even half of one, so that a faulty row is not taken for a
    // title.
    for (text = table.body_;; table.body_ = text, ++table.header_line_) {
        const std::string_view line = take_line(text).substr(0, longest_header);
        if (2 * numbers_in(line, table.format_.separator) >= least_columns) return table;
        // A unit stays with its heading, as in "time [ms]", even where blanks part the cells.
        const std::string header = replaced(replaced(line, " [", "["), " (", "(");
        for (const char separator : {table.format_.separator, ',', blanks}) {
            if (headings_of(header, separator).size() != table.headings_.size()) continue;
            table.headings_ = headings_of(header, separator);
            break;
        }
    }
}

std::string Table::place() const {
    return fmt::format("{}:{}", format_.name, header_line_);
}

void Table::set_decimal_mark(DecimalMark mark, std::string advice) {
    format_.decimal_mark = mark;
    format_.decimal_mark_advice = std::move(advice);
}

void Table::require_rows_within(std::size_t most_rows) const {
    const std::string filler = fmt::format("{} \t\r\n", format_.separator);
    std::size_t rows = 0;
    for (std::string_view rest = body_; !rest.empty();) {
        if (take_line(rest).find_first_not_of(filler) != std::string_view::npos && ++rows > most_rows)
            throw InputError("{} is over the limit of {} rows; split it, or thin it", format_.name,
                             most_rows);
    }
}

std::size_t Table::for_each_row(std::vector<std::string> keys,
                                const std::function<void(const TableRow&)>& visit) const {
    const auto format = std::make_shared<TableFormat>(format_);
    format->keys = std::move(keys);
    if (format->decimal_mark == DecimalMark::unknown)
        format->decimal_mark = decimal_mark_in(body_, *format, header_line_ + 1);

    const std::size_t width = headings_.size();
    std::size_t totals = 0;
    TableRow row(format, {});
    for_each_record(body_, format->separator, format->name, header_line_ + 1, [&](const CsvRecord& cells) {
        const bool repeats_header = cells[0] == headings_[0] && cells[width - 1] == headings_.back();
        if (repeats_header || is_comment(cells, *format)) return;
        if (is_total(cells)) {
            ++totals;
            return;
        }
        row.cells_ = cells;
        // Blanks cannot show which cell is missing.
        if (cells.size() > width || (format->separator == blanks && cells.size() < width))
            throw InputError("{}: {} cells under {} columns", row.place(), cells.size(), width);
        visit(row);
    });
    return totals;
}

std::vector<TableRow> read_table_rows(const fs::path& file, const std::vector<std::string>& columns,
                                      std::size_t most_rows) {
    const MappedFile contents(file, most_table_megabytes);
    const auto is_known = [&](const std::string& key) { return std::ranges::count(columns, key) > 0; };
    const Table table(file.string(), contents.text(), is_known,
                      fmt::format("any of {}", fmt::join(columns, ", ")));
    std::vector<std::string> keys;
    for (const std::string& heading : table.headings()) {
        const std::string key = column_key(heading);
        if (!is_known(key) && !is_for_people(key)) {
            throw InputError("{}: unknown column '{}'; the nearest is '{}'", table.place(), heading,
                             nearest_word(key, columns));
        }
        if (is_known(key) && std::ranges::count(keys, key) > 0)
            throw InputError("{}: there are two columns '{}'", table.place(), key);
        keys.push_back(is_known(key) ? key : "");
    }
    table.require_rows_within(most_rows);
    std::vector<TableRow> rows;
    table.for_each_row(std::move(keys), [&](const TableRow& row) { rows.push_back(row); });
    if (rows.empty()) throw InputError("{} has no rows under its header", file.string());
    return rows;
}

}  // namespace moonsite

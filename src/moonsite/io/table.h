// A table as people save it: under a title, with commas, semicolons, tabs, bars or blanks between its cells,
// with decimal points or commas, and with comments and totals among its rows.
#pragma once

#include <span>

#include "moonsite/core/numerals.h"
#include "moonsite/io/csv.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// Robbins's catalogue of the Moon's craters has 1.3 million rows.
inline constexpr std::size_t most_table_rows = 10'000'000;
inline constexpr std::size_t most_table_megabytes = 2000;

/// A column's heading in the style of Moonsite's own: "# Diam. (metres)" is "diameter_m", and "Lat" is
/// "latitude_deg".
std::string column_key(std::string_view heading);

/// What the rows of one table share.
struct TableFormat {
    std::string name;
    char separator = ',';
    std::vector<std::string> keys{};  ///< What each column is read as; empty for one that is not read.
    DecimalMark decimal_mark = DecimalMark::unknown;
    std::string decimal_mark_advice{};  ///< Ends the message about a number that could be read two ways.
    bool numbers_only = false;          ///< Then no cell is a label, and any '#' begins a comment.
};

class TableRow {
public:
    TableRow(std::shared_ptr<const TableFormat> format, CsvRecord cells)
        : format_(std::move(format)), cells_(std::move(cells)) {}

    /// "file:line", or the name alone for a row that has no line.
    std::string place() const;

    /// Empty if the table has no such column.
    std::string text(std::string_view column) const { return std::string(cell(column)); }

    /// False for an empty cell, and for one such as "NA" or "NaN".
    bool has(std::string_view column) const;

    /// Throws InputError if the cell is not a number from `low` to `high`, or could be read as two.
    double number(std::string_view column, double low, double high) const;

private:
    friend class Table;

    std::string_view cell(std::string_view column) const;

    std::shared_ptr<const TableFormat> format_;
    CsvRecord cells_;
};

class Table {
public:
    using KeyFilter = std::function<bool(const std::string& key)>;

    /// Finds the header: of the lines above the numbers, the one with most headings that `is_known` accepts.
    /// `text` must outlive the table. Throws InputError if there is none, saying that `wanted` was sought.
    Table(std::string name, std::string_view text, const KeyFilter& is_known, std::string_view wanted);

    /// A table that may have no header, from its first line of `least_columns` or more numbers and nothing
    /// else. Its headings are those of a line above with as many cells, or empty. None if there is no such
    /// line, or if two headings above it are ones that `is_another_tables` accepts.
    static std::optional<Table> of_numbers(std::string name, std::string_view text, std::size_t least_columns,
                                           const KeyFilter& is_another_tables);

    /// As they are written.
    const std::vector<std::string>& headings() const { return headings_; }

    char separator() const { return format_.separator; }

    /// The header's "file:line".
    std::string place() const;

    /// For a table whose numbers do not show it. `advice` says how the user can give it.
    void set_decimal_mark(DecimalMark mark, std::string advice);

    /// Throws InputError if more lines than that have anything in them. It reads no cell, so it is quick.
    void require_rows_within(std::size_t most_rows) const;

    /// Visits the rows, in which the columns go by `keys`. Returns how many rows of totals it passed over.
    std::size_t for_each_row(std::vector<std::string> keys,
                             const std::function<void(const TableRow&)>& visit) const;

private:
    /// Takes any byte order mark off `text`.
    Table(std::string name, std::string_view& text);

    TableFormat format_;
    std::vector<std::string> headings_;
    int header_line_ = 0;
    std::string_view body_;
};

/// The rows of a file whose header names some of `columns`. Throws InputError if there are none or too many,
/// and for any other column but one of notes or names, since it may be a misspelt optional one.
std::vector<TableRow> read_table_rows(const fs::path& file, const std::vector<std::string>& columns,
                                      std::size_t most_rows = most_table_rows);

}  // namespace moonsite

// A CSV file as people save it.
#pragma once

#include <map>

#include "moonsite/io/files.h"

namespace moonsite {

class TableRow {
public:
    TableRow(std::string place, bool decimal_comma, std::map<std::string, std::string> cells)
        : place_(std::move(place)), decimal_comma_(decimal_comma), cells_(std::move(cells)) {}

    /// "file:line"
    const std::string& place() const { return place_; }

    /// Empty if the table has no such column.
    std::string text(const std::string& column) const;

    /// Throws InputError if the cell is not a number from `low` to `high`.
    double number(const std::string& column, double low, double high) const;

private:
    std::string place_;
    bool decimal_comma_;
    std::map<std::string, std::string> cells_;
};

/// The rows below the header, which is the first line to name `columns[0]`, in any letter case. Cells are
/// parted by commas, semicolons or tabs; with the last two, a decimal comma will do. Throws InputError for a
/// column that is neither in `columns` nor one of notes or names.
std::vector<TableRow> read_table_rows(const fs::path& file, const std::vector<std::string>& columns);

}  // namespace moonsite

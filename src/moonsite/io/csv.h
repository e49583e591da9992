// Text into records of cells. Quoting is libcsv's; what the cells mean is the business of table.h.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace moonsite {

/// The cells of one record, without their quotes or the blanks round them.
class CsvRecord {
public:
    /// The line on which it begins, from 1.
    int line = 0;

    /// Empty cells at the end are not counted.
    std::size_t size() const { return size_; }

    /// Empty past the end.
    std::string_view operator[](std::size_t index) const {
        if (index >= size_) return {};
        const std::size_t start = index == 0 ? 0 : ends_[index - 1];
        return {text_.data() + start, ends_[index] - start};
    }

    void append(std::string_view cell);
    void clear();

private:
    std::string text_;  ///< The cells end to end, and then spare room.
    std::vector<std::size_t> ends_;
    std::size_t size_ = 0;
};

/// In place of a separator: cells are parted by runs of spaces and tabs, and nothing is quoted.
inline constexpr char blanks = ' ';

/// Takes the first line off `text`, with its LF, CR LF or CR.
std::string_view take_line(std::string_view& text);

/// The cells of a single line. A quote that is left open ends with it.
CsvRecord cells_of_line(std::string_view line, char separator);

/// Visits the records that are not empty; the text begins on `first_line` of the file `name`. Throws
/// InputError for a line of over 16 MB, and for a quote that is never closed, or that swallows what looks
/// like a record.
void for_each_record(std::string_view text, char separator, const std::string& name, int first_line,
                     const std::function<void(const CsvRecord&)>& visit);

}  // namespace moonsite

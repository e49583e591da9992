#include "moonsite/io/csv.h"

#include <csv.h>

#include <algorithm>
#include <new>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/files.h"

namespace moonsite {
namespace {

/// A row's cells take several times its bytes. The longest real ones hold an outline as text.
constexpr std::size_t most_line_megabytes = 16;

/// Gathers one record at a time from lines. libcsv is lenient here: a quote within a cell, as in 12", is
/// text.
class RecordParser {
public:
    explicit RecordParser(char separator) : separator_(separator) {
        csv_init(&parser_, CSV_REPALL_NL);
        csv_set_delim(&parser_, separator);
    }
    RecordParser(const RecordParser&) = delete;
    RecordParser& operator=(const RecordParser&) = delete;
    ~RecordParser() { csv_free(&parser_); }

    CsvRecord& record() { return record_; }

    /// Whether the line ends a record. It does not if a quote is open.
    bool feed(std::string_view line) {
        while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
        if (separator_ == blanks) {
            for (line = trimmed(line); !line.empty();) {
                const std::size_t end = std::min(line.find_first_of(" \t"), line.size());
                record_.append(line.substr(0, end));
                line = trimmed(line.substr(end));
            }
            return true;
        }
        ended_ = false;
        for (const std::string_view piece : {line, std::string_view("\n")}) {
            if (csv_parse(&parser_, piece.data(), piece.size(), on_cell, on_end, this) != piece.size())
                throw std::bad_alloc();
        }
        return ended_;
    }

    void close_quote() { csv_fini(&parser_, on_cell, on_end, this); }

private:
    static void on_cell(void* text, std::size_t size, void* self) {
        static_cast<RecordParser*>(self)->record_.append(trimmed({static_cast<const char*>(text), size}));
    }
    static void on_end(int /*terminator*/, void* self) { static_cast<RecordParser*>(self)->ended_ = true; }

    char separator_;
    csv_parser parser_{};
    CsvRecord record_;
    bool ended_ = false;
};

/// Whether a line has two numbers among its cells, as a row has and a line of a note seldom does.
bool looks_like_a_row(std::string_view line, char separator) {
    const auto is_number = [](std::string_view cell) {
        return !cell.empty() && cell.find_first_not_of("0123456789+-.,") == std::string_view::npos;
    };
    return std::ranges::count_if(split(line.substr(0, line.find('"')), separator), is_number) >= 2;
}

}  // namespace

void CsvRecord::append(std::string_view cell) {
    const std::size_t start = ends_.empty() ? 0 : ends_.back();
    if (text_.size() < start + cell.size()) text_.resize(2 * (start + cell.size()));
    std::ranges::copy(cell, text_.data() + start);
    ends_.push_back(start + cell.size());
    if (!cell.empty()) size_ = ends_.size();
}

void CsvRecord::clear() {
    ends_.clear();
    size_ = 0;
}

std::string_view take_line(std::string_view& text) {
    // A stretch at a time, or a file with no LF would be searched to its end for every line.
    constexpr std::size_t stretch = 256;
    std::size_t end = 0;
    for (std::size_t found = stretch; found == stretch; end += found) {
        const std::string_view ahead = text.substr(end, stretch);
        const std::string_view before_lf = ahead.substr(0, ahead.find('\n'));
        found = std::min(before_lf.find('\r'), before_lf.size());
    }
    end += text.substr(end).starts_with("\r\n") ? 2 : 1;
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(line.size());
    return line;
}

CsvRecord cells_of_line(std::string_view line, char separator) {
    RecordParser parser(separator);
    if (!parser.feed(line)) parser.close_quote();
    return parser.record();
}

void for_each_record(std::string_view text, char separator, const std::string& name, int first_line,
                     const std::function<void(const CsvRecord&)>& visit) {
    RecordParser parser(separator);
    CsvRecord& record = parser.record();
    const std::string a_line = "a line of " + name;
    const auto next_line = [&] {
        const std::string_view line = take_line(text);
        require_size_within(a_line, line.size(), most_line_megabytes);
        return line;
    };
    for (int number = first_line; !text.empty();) {
        record.clear();
        record.line = number++;
        for (std::string_view line = next_line(); !parser.feed(line); ++number) {
            line = next_line();
            if (line.empty() || looks_like_a_row(line, separator)) {
                throw InputError("{}:{}: a quote opens here and is not closed before {}; close or remove it",
                                 name, record.line, line.empty() ? "the file ends" : "the next row");
            }
        }
        if (record.size() > 0) visit(record);
    }
}

}  // namespace moonsite

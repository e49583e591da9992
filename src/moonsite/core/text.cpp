#include "moonsite/core/text.h"

#include <iconv.h>

#include <algorithm>
#include <cassert>
#include <cctype>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>

#include "moonsite/core/error.h"

namespace moonsite {

std::string_view trimmed(std::string_view text) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    assert(!from.empty());
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (;;) {
        const std::size_t end = text.find(separator);
        pieces.push_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos) return pieces;
        text.remove_prefix(end + 1);
    }
}

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [stop, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || stop != text.end() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view form) {
    const auto pieces = split(text, ',');
    std::vector<double> numbers;
    for (const std::string_view piece : pieces) {
        if (const auto number = parse_number(piece)) numbers.push_back(*number);
    }
    if (pieces.size() != count || numbers.size() != count) {
        throw InputError("'{}' does not fit {}: give {} numbers with decimal points", text, form, count);
    }
    return numbers;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    // The last three rows of the table of distances between prefixes.
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above = row;
    std::vector<std::size_t> two_above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        std::swap(two_above, above);
        std::swap(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
    constexpr std::size_t longest_word = 100;
    word = word.substr(0, longest_word);
    return *std::ranges::min_element(candidates, {}, [&](const auto& c) { return edit_distance(word, c); });
}

bool is_utf8(std::string_view text) {
    const std::unique_ptr<void, int (*)(iconv_t)> decoder(iconv_open("WCHAR_T", "UTF-8"), iconv_close);
    std::string bytes(text);
    std::string decoded(4 * text.size(), '\0');
    char* from = bytes.data();
    char* to = decoded.data();
    std::size_t bytes_left = bytes.size();
    std::size_t room = decoded.size();
    iconv(decoder.get(), &from, &bytes_left, &to, &room);
    return bytes_left == 0;
}

std::string escape_html(std::string_view text) {
    std::string safe;
    for (const char c : text)
        safe += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                             : fmt::format("&#{};", int{c});
    return safe;
}

std::string format_length(double metres) {
    if (std::abs(metres) >= 999.5) return fmt::format("{:.4g} km", metres / 1000);
    if (std::abs(metres) >= 0.9995) return fmt::format("{:.3g} m", metres);
    return fmt::format("{:.3g} cm", metres * 100);
}

}  // namespace moonsite

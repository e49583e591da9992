#include "moonsite/core/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "moonsite/core/error.h"

namespace moonsite {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
        }
    }
    return row.back();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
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
    if (text.starts_with('+')) text.remove_prefix(1);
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

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
    return *std::ranges::min_element(candidates, {}, [&](const auto& c) { return edit_distance(word, c); });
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

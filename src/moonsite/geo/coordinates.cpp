#include "moonsite/geo/coordinates.h"

#include <algorithm>
#include <vector>

#include "moonsite/core/numerals.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// In lower case, with * for degrees, ' for minutes, " for seconds and a letter for a hemisphere.
std::string with_plain_marks(std::string_view text) {
    std::string plain = lower_case(with_ascii_signs(text));
    for (const char* mark : {"°", "º", "˚", "degrees", "deg"}) plain = replaced(plain, mark, "*");
    plain = replaced(plain, "′", "'");
    for (const char* mark : {"″", "”", "''"}) plain = replaced(plain, mark, "\"");
    for (const std::string_view word : {"north", "south", "east", "west"})
        plain = replaced(plain, word, word.substr(0, 1));
    return std::string(trimmed(plain));
}

/// Degrees, then perhaps minutes and seconds. Spaces alone part them only if `spaces_will_do`.
std::optional<double> parse_sexagesimal(std::string_view text, bool spaces_will_do) {
    constexpr std::string_view marks = "*'\"";
    double degrees = 0;
    double parts_per_degree = 1;
    for (const char mark : marks) {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,"));
        const std::optional<double> part = parse_number(replaced(digits, ",", "."));
        if (!part || (parts_per_degree > 1 && *part >= 60)) return std::nullopt;
        degrees += *part / parts_per_degree;
        parts_per_degree *= 60;

        text = trimmed(text.substr(digits.size()));
        const bool is_marked = text.starts_with(mark) || text.starts_with(':');
        if (is_marked) text = trimmed(text.substr(1));
        if (text.empty()) return degrees;
        const bool has_fraction = digits.find_first_of(".,") != std::string_view::npos;
        if (has_fraction || !(is_marked || spaces_will_do)) return std::nullopt;
    }
    return std::nullopt;
}

std::optional<double> parse_plain(std::string_view text, Coordinate coordinate) {
    text = trimmed(text);
    if (const std::optional<double> number = parse_number(text)) return number;
    if (text.empty()) return std::nullopt;

    // A hemisphere's letter at either end, or a sign; never both.
    const std::string_view letters = coordinate == Coordinate::latitude ? "ns" : "ew";
    const auto is_letter = [&](char c) { return letters.find(c) != std::string_view::npos; };
    char sign = '+';
    if (is_letter(text.back())) {
        sign = text.back();
        text.remove_suffix(1);
    } else if (is_letter(text.front()) || text.front() == '-' || text.front() == '+') {
        sign = text.front();
        text.remove_prefix(1);
    }
    const std::optional<double> degrees = parse_sexagesimal(trimmed(text), is_letter(sign));
    if (!degrees) return std::nullopt;
    return sign == '-' || sign == letters[1] ? -*degrees : *degrees;
}

std::optional<Place> place_from(std::string_view latitude, std::string_view longitude) {
    const std::optional<double> north = parse_plain(latitude, Coordinate::latitude);
    const std::optional<double> east = parse_plain(longitude, Coordinate::longitude);
    return north && east ? std::optional(Place{*north, *east}) : std::nullopt;
}

}  // namespace

std::optional<double> parse_coordinate(std::string_view text, Coordinate coordinate) {
    const std::optional<double> number = parse_number(text);
    return number ? number : parse_plain(with_plain_marks(text), coordinate);
}

std::optional<Place> parse_place(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.size() > longest) return std::nullopt;
    const std::string whole = with_plain_marks(text);
    std::string_view plain = whole;
    if (plain.starts_with('(') && plain.ends_with(')')) plain = plain.substr(1, plain.size() - 2);

    // Try every cut at one kind of separator, the plainest first. All that make sense must agree.
    for (const std::string_view separators : {";/", ",", " "}) {
        std::vector<Place> readings;
        for (std::size_t cut = 0; cut < plain.size(); ++cut) {
            if (separators.find(plain[cut]) == std::string_view::npos) continue;
            const std::string_view first = plain.substr(0, cut);
            const std::string_view second = plain.substr(cut + 1);
            std::optional<Place> place = place_from(first, second);
            if (!place) place = place_from(second, first);
            if (place) readings.push_back(*place);
        }
        if (readings.empty()) continue;
        const bool agree = std::ranges::count(readings, readings[0]) == std::ssize(readings);
        return agree ? std::optional(readings[0]) : std::nullopt;
    }
    return std::nullopt;
}

double distance_m(Place from, Place to) {
    return moon_radius_m * angle_between(direction_of(from), direction_of(to));
}

}  // namespace moonsite

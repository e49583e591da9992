#include "moonsite/core/numerals.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <utility>

#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// The whole part of a number without its thousands marks; nothing if they are not where such marks go.
std::optional<std::string> ungrouped(std::string_view whole) {
    const std::size_t first = whole.find_first_of(".,' ");
    if (first == std::string_view::npos) return std::string(whole);
    const std::size_t sign = whole.starts_with('-') || whole.starts_with('+') ? 1 : 0;
    if (first == sign || first > sign + 3 || whole[sign] == '0') return std::nullopt;
    std::string digits(whole.substr(0, first));
    for (const std::string_view group : split(whole.substr(first + 1), whole[first])) {
        if (group.size() != 3 || group.find_first_not_of("0123456789") != std::string_view::npos)
            return std::nullopt;
        digits += group;
    }
    return digits;
}

}  // namespace

std::string with_ascii_signs(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 7> signs{{{"\u2212", "-"},
                                                                                  {"\u2013", "-"},
                                                                                  {"\u2011", "-"},
                                                                                  {"\u00a0", " "},
                                                                                  {"\u202f", " "},
                                                                                  {"\u2009", " "},
                                                                                  {"\u2019", "'"}}};
    std::string plain(text);
    if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return plain;
    for (const auto& [from, to] : signs) plain = replaced(plain, from, to);
    return plain;
}

std::optional<double> parse_numeral(std::string_view text, DecimalMark mark) {
    assert(mark != DecimalMark::unknown);
    const std::string plain(trimmed(with_ascii_signs(text)));
    const std::size_t point = plain.find(mark == DecimalMark::comma ? ',' : '.');
    std::optional<std::string> digits = ungrouped(std::string_view(plain).substr(0, point));
    if (!digits) return std::nullopt;
    if (point != std::string::npos) digits->append(".").append(plain, point + 1);
    return parse_number(*digits);
}

DecimalMark decimal_mark_of(std::string_view text) {
    const bool with_point = parse_numeral(text, DecimalMark::point).has_value();
    if (with_point == parse_numeral(text, DecimalMark::comma).has_value()) return DecimalMark::unknown;
    return with_point ? DecimalMark::point : DecimalMark::comma;
}

}  // namespace moonsite

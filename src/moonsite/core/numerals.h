// Numbers as people and spreadsheets write them: 1250.5, 1250,5, 1,250.5, 1 250,5, with any minus sign.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace moonsite {

enum class DecimalMark : std::uint8_t { unknown, point, comma };

/// With the minus signs, dashes and fixed spaces of Unicode as ASCII.
std::string with_ascii_signs(std::string_view text);

/// The whole of `text` as a finite number with that decimal mark. Thousands may be parted by the other mark,
/// a space or an apostrophe.
std::optional<double> parse_numeral(std::string_view text, DecimalMark mark);

/// The only decimal mark with which `text` is a number; `unknown` if both or neither will do.
DecimalMark decimal_mark_of(std::string_view text);

}  // namespace moonsite

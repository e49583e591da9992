#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moonsite {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

/// Exactly `count` numbers between commas. `form` shows the user what was wanted, as in "--window
/// X0,Y0,X1,Y1".
std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view form);

/// The candidate fewest edits away from `word`.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

/// Safe as text or as an attribute, in HTML or XML.
std::string escape_html(std::string_view text);

/// A length in the unit that reads best: "1.56 cm", "150 km".
std::string format_length(double metres);

}  // namespace moonsite

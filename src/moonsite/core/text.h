#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace moonsite {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

/// With every `from` as `to`.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// The trimmed pieces between separators.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The whole of `text` as a finite number.
std::optional<double> parse_number(std::string_view text);

/// Exactly `count` numbers between commas. `form` shows the user what was wanted, as in "--window
/// X0,Y0,X1,Y1".
std::vector<double> parse_numbers(std::string_view text, std::size_t count, std::string_view form);

/// How many letters must be added, dropped, changed, or swapped with the next, to turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// The candidate fewest edits away from `word`.
std::string nearest_word(std::string_view word, std::span<const std::string> candidates);

/// Whether the bytes are valid UTF-8.
bool is_utf8(std::string_view text);

/// Safe as text or as an attribute, in HTML or XML.
std::string escape_html(std::string_view text);

/// A length in the unit that reads best: "1.56 cm", "150 km".
std::string format_length(double metres);

}  // namespace moonsite

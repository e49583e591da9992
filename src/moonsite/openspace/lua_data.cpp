#include "moonsite/openspace/lua_data.h"

#include <fmt/format.h>

namespace moonsite {
namespace {

std::string lua_string(std::string_view text) {
    std::string literal = "\"";
    for (const unsigned char c : text) {
        const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
        literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03}", c);
    }
    return literal + '"';
}

std::string literal_at(const Json& value, std::size_t depth) {
    if (value.is_string()) return lua_string(value.get_ref<const std::string&>());
    if (!value.is_structured()) return value.dump();

    const bool one_line = value.is_array() && std::ranges::all_of(value, &Json::is_number);
    const auto gap = [&](std::size_t level) { return one_line ? " " : "\n" + std::string(2 * level, ' '); };
    std::string text = "{";
    for (const auto& item : value.items()) {
        text += gap(depth + 1) + (value.is_object() ? item.key() + " = " : "") +
                literal_at(item.value(), depth + 1) + ",";
    }
    return text + gap(depth) + "}";
}

}  // namespace

std::string lua_literal(const Json& value) {
    return literal_at(value, 0);
}

}  // namespace moonsite

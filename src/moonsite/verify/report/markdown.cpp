#include "moonsite/verify/report/markdown.h"

#include <fmt/format.h>

#include "moonsite/core/text.h"
#include "moonsite/verify/report/html.h"

namespace moonsite {
namespace {

/// An unescaped bar becomes `bar`.
std::string inline_html(std::string_view text, std::string_view bar = "|") {
    std::string html;
    bool bold = false;
    const auto take_until = [&](char end) {
        const std::string_view part = text.substr(0, text.find(end));
        text.remove_prefix(std::min(part.size() + 1, text.size()));
        return part;
    };
    while (!text.empty()) {
        const char c = text.front();
        text.remove_prefix(1);
        if (c == '\\' && !text.empty()) {
            html += escape_html(text.substr(0, 1));
            text.remove_prefix(1);
        } else if (c == '`') {
            html += "<code>" + escape_html(take_until('`')) + "</code>";
        } else if (c == '*' && text.starts_with('*')) {
            text.remove_prefix(1);
            html += bold ? "</b>" : "<b>";
            bold = !bold;
        } else if (c == '[' && text.substr(std::min(text.find(']'), text.size())).starts_with("](")) {
            const std::string label = inline_html(take_until(']'));
            html += fmt::format(R"(<a href="#{}">{}</a>)", escape_html(take_until(')').substr(1)), label);
        } else {
            html += c == '|' ? std::string(bar) : escape_html({&c, 1});
        }
    }
    return html;
}

std::string row_html(std::string_view line, std::string_view cell) {
    return fmt::format("<tr>{}{}\n", cell, inline_html(line.substr(1, line.size() - 2), cell));
}

}  // namespace

std::string escape_markdown(std::string_view text) {
    std::string safe;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto is_letter = [&](std::size_t j) {
            return j < text.size() && std::isalnum(static_cast<unsigned char>(text[j])) != 0;
        };
        const bool within_word = text[i] == '_' && is_letter(i - 1) && is_letter(i + 1);
        if (std::string_view("\\`*_[]<>|&~$").find(text[i]) != std::string_view::npos && !within_word)
            safe += '\\';
        safe += static_cast<unsigned char>(text[i]) < ' ' ? ' ' : text[i];
    }
    return safe;
}

std::string markdown_html(std::string_view markdown) {
    std::string html;
    std::string_view closing;  // of the block that is open
    const auto begin = [&](std::string_view opening, std::string_view its_closing) {
        if (closing == its_closing) return false;
        html += fmt::format("{}{}", closing, opening);
        closing = its_closing;
        return true;
    };
    for (const std::string_view line : split(markdown, '\n')) {
        if (line.starts_with("<!--") || line.starts_with("|---")) continue;
        if (line.empty() || line.starts_with('#')) {
            begin("", "");
            const std::size_t depth = line.find(' ');
            if (!line.empty())
                html += fmt::format("<h{0}>{1}</h{0}>\n", depth, inline_html(line.substr(depth + 1)));
        } else if (line.starts_with('|')) {
            const bool header = begin("<div class=\"text\"><table>\n", "</table></div>\n");
            html += row_html(line, header ? "<th>" : "<td>");
        } else if (line.starts_with("- ")) {
            begin("<ul>\n", "</ul>\n");
            html += "<li>" + inline_html(line.substr(2)) + "\n";
        } else {
            begin("<p>", "</p>\n");
            html += inline_html(line) + "\n";
        }
    }
    return html.append(closing);
}

}  // namespace moonsite

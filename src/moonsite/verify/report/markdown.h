// The little Markdown that reports are written in.
#pragma once

#include <string>
#include <string_view>

namespace moonsite {

/// Any text as one line that shows as itself, in a table's cell too.
std::string escape_markdown(std::string_view text);

/// Headings, paragraphs, tables and lists of one line an item; code, bold and links within them. Lines that
/// are comments are dropped. A link to a path becomes one to the element of that id, since the page stands
/// alone.
std::string markdown_html(std::string_view markdown);

}  // namespace moonsite

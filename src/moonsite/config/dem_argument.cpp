#include "moonsite/config/dem_argument.h"

#include <fmt/format.h>

#include "moonsite/config/parameters.h"
#include "moonsite/core/text.h"

namespace moonsite {

std::string dem_argument(const DemConfig& dem, std::string_view changes) {
    std::string text = dem.file.string();
    for (const DemOption& option : dem_options()) {
        const bool changed = changes.find(fmt::format("{}=", option.key)) != std::string_view::npos;
        if (const auto& value = dem.*option.field; value && !changed)
            text += fmt::format(",{}={}", option.key, *value);
    }
    if (!changes.empty()) text += fmt::format(",{}", changes);
    if (text.find_first_of(" \t'\"\\$`&|;<>()[]{}*?!#~") != std::string::npos)
        text = "'" + replaced(text, "'", R"('\'')") + "'";
    return (dem.content == Content::albedo ? "--albedo " : "--dem ") + text;
}

}  // namespace moonsite

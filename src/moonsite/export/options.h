// export-terrain's options as text, for the command and for the installed library alike.
#pragma once

#include "moonsite/export/request.h"

namespace moonsite {

enum class OptionKind : std::uint8_t {
    value,
    path,
    flag,  ///< Its text is "true" or "false".
};

struct ExportOption {
    std::string name;  ///< "--min-diameter"
    std::string form;  ///< Of its value, in the help: "M", or the words that it takes.
    std::string help;
    std::function<void(ExportRequest&, const std::string& text)> set;  ///< Throws InputError.
    OptionKind kind = OptionKind::value;
};

/// All but --out and --force, in the order of the help.
const std::vector<ExportOption>& export_options();

/// `name` may be written "min_diameter". Throws InputError if there is no such option.
const ExportOption& export_option(std::string_view name);

}  // namespace moonsite

#pragma once

#include <string_view>
#include <variant>

#include "moonsite/config/config.h"

namespace moonsite {

struct Range {
    double low;
    double high;
};

struct NumberField {
    double* value;
    Range range;
};

struct ChoiceField {
    std::string* value;
    std::vector<std::string> choices;
};

using Field = std::variant<NumberField, ChoiceField, std::uint64_t*, std::string*, std::vector<dvec2>*,
                           std::vector<RectangleConfig>*, std::vector<DemConfig>*>;

/// How a default is known: we opened its source, have it second-hand, computed it, or chose it.
enum class Source : std::uint8_t { read, quoted, derived, assumed };

struct Parameter {
    std::string_view key;  ///< "section.name", ending in its unit.
    Field field;
    std::string_view default_yaml;
    Source source;
    std::string_view meaning;
};

/// Every parameter, bound to the fields of `config`.
std::vector<Parameter> parameters(Config& config);

struct DemOption {
    std::string_view key;
    std::optional<double> DemConfig::*field;
    Range range;
    std::string_view meaning;
};

/// The numbers that an entry of `dems` may hold.
const std::vector<DemOption>& dem_options();

std::vector<std::string> preset_names();

}  // namespace moonsite

#pragma once

#include <functional>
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

/// One of a few words.
struct ChoiceField {
    std::vector<std::string> choices;
    std::function<std::string()> get;
    std::function<void(std::size_t)> choose;  ///< By index into `choices`.
};

/// `words` name the enumerators, in their order.
template <class Enum>
ChoiceField choice(Enum& value, const std::vector<std::string>& words) {
    return {words, [&value, words] { return words.at(static_cast<std::size_t>(value)); },
            [&value](std::size_t index) { value = static_cast<Enum>(index); }};
}

/// For a name that is looked up in data, such as a preset's.
inline ChoiceField choice(std::string& value, const std::vector<std::string>& words) {
    return {words, [&value] { return value; }, [&value, words](std::size_t index) { value = words[index]; }};
}

/// One number, or a list of up to `most`.
struct NumbersField {
    std::vector<double>* values;
    std::size_t most;
};

inline NumberField number(double& value, double low, double high) {
    return {&value, {low, high}};
}

struct Parameter;

/// A list of maps, each with parameters of its own.
struct RecordsField {
    std::function<std::size_t()> size;
    std::function<void(std::size_t)> resize;
    std::function<std::vector<Parameter>(std::size_t)> parameters_of;
};

using Field = std::variant<NumberField, NumbersField, ChoiceField, RecordsField, bool*, std::uint64_t*,
                           std::string*, std::filesystem::path*, std::vector<dvec2>*,
                           std::vector<RectangleConfig>*, std::vector<DemConfig>*, ColumnNames*>;

/// How a default is known: we opened its source, have it second-hand, computed it, or chose it.
enum class Source : std::uint8_t { read, quoted, derived, assumed };

struct Parameter {
    std::string_view key;  ///< "section.name", ending in its unit.
    Field field;
    std::string_view default_yaml;
    Source source;
    std::string_view meaning;
};

/// Those of the statistical ground, the globe and the show.
std::vector<Parameter> ground_parameters(Config& config);
std::vector<Parameter> globe_parameters(Config& config);
std::vector<Parameter> show_parameters(Config& config);

/// Every parameter, bound to the fields of `config`.
std::vector<Parameter> parameters(Config& config);
std::vector<Parameter> parameters(PropConfig& prop);
std::vector<Parameter> parameters(ViewConfig& view);
std::vector<Parameter> parameters(FlightConfig& flight);
std::vector<Parameter> parameters(WaypointConfig& waypoint);

template <class Record>
RecordsField records(std::vector<Record>& list) {
    return {[&] { return list.size(); }, [&](std::size_t size) { list.resize(size); },
            [&](std::size_t i) { return parameters(list[i]); }};
}

struct DemOption {
    std::string_view key;
    std::optional<double> DemConfig::* field;
    Range range;
    std::string_view meaning;
};

/// The numbers that an entry of `dems` may hold.
const std::vector<DemOption>& dem_options();

std::vector<std::string> preset_names();

}  // namespace moonsite

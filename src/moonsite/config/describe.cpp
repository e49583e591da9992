#include "moonsite/config/describe.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <array>

#include "moonsite/config/lidar.h"
#include "moonsite/config/load.h"
#include "moonsite/config/migration.h"
#include "moonsite/config/rig.h"

namespace moonsite {
namespace {

std::string yaml_string(const std::string& text) {
    YAML::Emitter emitter;
    emitter << YAML::DoubleQuoted << text;
    return emitter.c_str();
}

struct Writer {
    std::string operator()(const NumberField& field) const { return fmt::format("{}", *field.value); }
    std::string operator()(const NumbersField& field) const {
        return fmt::format("[{}]", fmt::join(*field.values, ", "));
    }
    std::string operator()(const ChoiceField& field) const { return field.get(); }
    std::string operator()(const bool* field) const { return *field ? "true" : "false"; }

    std::string operator()(const RecordsField& field) const {
        std::vector<std::string> maps(field.size());
        for (std::size_t i = 0; i < maps.size(); ++i) {
            std::vector<std::string> entries;
            for (const Parameter& p : field.parameters_of(i))
                entries.push_back(fmt::format("{}: {}", p.key, std::visit(*this, p.field)));
            maps[i] = fmt::format("{{{}}}", fmt::join(entries, ", "));
        }
        return fmt::format("[{}]", fmt::join(maps, ", "));
    }
    std::string operator()(const std::uint64_t* field) const { return std::to_string(*field); }
    std::string operator()(const std::string* field) const { return yaml_string(*field); }

    std::string operator()(const std::filesystem::path* field) const {
        return yaml_string(field->filename());
    }

    std::string operator()(const ColumnNames* field) const {
        std::vector<std::string> entries;
        for (const auto& [ours, theirs] : *field) entries.push_back(ours + ": " + yaml_string(theirs));
        return fmt::format("{{{}}}", fmt::join(entries, ", "));
    }

    template <class T>
    std::string operator()(const std::vector<T>* field) const {
        std::string text;
        for (const T& value : *field) text += (text.empty() ? "" : ", ") + item(value);
        return "[" + text + "]";
    }

    static std::string item(dvec2 point) { return fmt::format("[{}, {}]", point.x, point.y); }

    static std::string item(const RectangleConfig& level) {
        return fmt::format("[{}, {}, {}, {}]", level.texel_m, level.columns, level.rows, level.blend_m);
    }

    static std::string item(const DemConfig& dem) {
        std::string text = "{file: " + yaml_string(dem.file.filename());
        if (!dem.stored.empty()) text += ", stored: " + yaml_string(dem.stored.filename());
        return text + dem_options_text(dem) + "}";
    }
};

std::string allowed_values(const Field& field) {
    if (const auto* number = std::get_if<NumberField>(&field)) {
        return fmt::format("{} to {}", number->range.low, number->range.high);
    }
    if (const auto* choice = std::get_if<ChoiceField>(&field))
        return fmt::format("{}", fmt::join(choice->choices, ", "));
    return "";
}

template <class Record>
std::string record_table(std::string_view heading) {
    Record record;
    std::string text =
        fmt::format("\n## {}\n\n| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n", heading);
    for (const Parameter& p : parameters(record))
        text += fmt::format("| `{}` | `{}` | {} | {} |\n", p.key, p.default_yaml, allowed_values(p.field),
                            p.meaning);
    return text;
}

constexpr std::string_view reference_introduction = R"(# Configuration

This page is the output of `gen-terrain --parameters`.

Settings apply in this order: the preset, `--config FILE`, each `--set KEY=VALUE`, then `--seed`, `--site`, `--dem` and
`--albedo`. One that another leaves without effect, as `rocks.law: power` does `rocks.cover`, is refused.
A file is YAML in UTF-8, of at most 1 MB, in which `craters.rim_ratio: 0.1` and a `craters:` section holding `rim_ratio: 0.1` mean
the same. Letter case does not matter in keys or choices. Paths in a file are relative to that file, and `~/` is
your home folder.

```yaml
preset: mare
seed: 7
site: {latitude_deg: 20.19, longitude_deg: 30.77}
rocks:
  cover: 0.04
rover:
  waypoints_m: [[0, 0], [-200, 150]]
```

The source is that of the default: `quoted` from the work named but second-hand, `derived` by calculation or fit, or
`assumed`. The presets in `config/` give the sources of their own values.

| Key | Default (`mare`) | Other presets | Allowed | Source | Meaning |
|---|---|---|---|---|---|
)";

}  // namespace

std::string dem_options_text(const DemConfig& dem) {
    std::string text;
    for (const DemOption& option : dem_options()) {
        if (const auto& value = dem.*option.field) text += fmt::format(", {}: {}", option.key, *value);
    }
    return text;
}

std::map<std::string, std::string> setting_values(Config config) {
    std::map<std::string, std::string> values;
    for (const Parameter& p : parameters(config)) values[std::string(p.key)] = std::visit(Writer(), p.field);
    return values;
}

std::string derived_yaml(const Config& asked, const Config& derived) {
    std::string text =
        "# What gen-terrain worked out from site.yaml and the ground. A remake works it out again.\n";
    const std::map<std::string, std::string> before = setting_values(asked);
    for (const auto& [key, value] : setting_values(derived)) {
        if (value != before.at(key)) text += fmt::format("{}: {}\n", key, value);
    }
    return text;
}

std::string config_yaml(Config config) {
    // Whatever differs from the preset was asked for, so only the rest needs listing.
    const std::map<std::string, std::string> usual = setting_values(load_config({.preset = config.preset}));
    std::vector<std::string> asked;
    for (const auto& [key, value] : setting_values(config)) {
        if (key != "preset" && config.asked.contains(key) && value == usual.at(key)) asked.push_back(key);
    }
    std::string text = site_yaml_heading();
    if (!asked.empty())
        text += fmt::format("asked: [{}]  # the preset's values, which another preset leaves\n",
                            fmt::join(asked, ", "));
    std::string_view section;
    for (const Parameter& parameter : parameters(config)) {
        const std::size_t dot = parameter.key.find('.');
        const bool nested = dot != std::string_view::npos;
        if (nested && parameter.key.substr(0, dot) != section) {
            section = parameter.key.substr(0, dot);
            text += fmt::format("{}:\n", section);
        }
        text += fmt::format("{}{}: {}\n", nested ? "  " : "", parameter.key.substr(nested ? dot + 1 : 0),
                            std::visit(Writer(), parameter.field));
    }
    return text;
}

std::string parameter_reference() {
    constexpr std::array sources{"read", "quoted", "derived", "assumed"};
    Config mare = load_config({});
    const std::vector<Parameter> defaults = parameters(mare);
    std::vector<std::string> others(defaults.size());
    for (const std::string& name : preset_names()) {
        Config preset = load_config({.preset = name});
        const std::vector<Parameter> values = parameters(preset);
        for (std::size_t i = 1; i < values.size(); ++i) {
            const std::string value = std::visit(Writer(), values[i].field);
            if (value != std::visit(Writer(), defaults[i].field))
                others[i] += fmt::format("{}{} `{}`", others[i].empty() ? "" : "; ", name, value);
        }
    }

    std::string text(reference_introduction);
    for (std::size_t i = 0; i < defaults.size(); ++i) {
        const Parameter& p = defaults[i];
        const std::string value = std::visit(Writer(), p.field);

        text +=
            fmt::format("| `{}` | `{}` | {} | {} | {} | {} |\n", p.key, value, others[i],
                        allowed_values(p.field), sources.at(static_cast<std::size_t>(p.source)), p.meaning);
    }
    text +=
        "\n## DEM options\n\nIn a file, `dems: [{file: a.tif, band: 2}]`; on the command line, `--dem "
        "a.tif,band=2`.\n\n"
        "| Option | Allowed | Meaning |\n|---|---|---|\n";
    for (const DemOption& option : dem_options()) {
        text += fmt::format("| `{}` | {} to {} | {} |\n", option.key, option.range.low, option.range.high,
                            option.meaning);
    }
    return text + record_table<PropConfig>("Prop settings") + record_table<ViewConfig>("View settings") +
           record_table<FlightConfig>("Flight settings") + record_table<WaypointConfig>("Waypoint settings") +
           record_table<RigConfig>("Camera rig") + record_table<CameraConfig>("Rig cameras") +
           record_table<LampConfig>("Rig lamps") + record_table<LidarConfig>("Lidar");
}

}  // namespace moonsite

#include "moonsite/export/options.h"

#include <fmt/ranges.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

/// One of `choices`, by its word in any case.
template <class Choice, class Field>
ExportOption choice_option(const char* name, Field ExportRequest::* field, const Choices<Choice>& choices,
                           const char* help) {
    std::vector<std::string> words;
    for (const auto& choice : choices) words.push_back(choice.first);
    const auto set = [=](ExportRequest& request, const std::string& text) {
        const auto word = std::ranges::find(words, lower_case(text));
        if (word == words.end())
            throw InputError("{} must be one of {}, not '{}'", name, fmt::join(words, ", "), text);
        request.*field = choices[word - words.begin()].second;
    };
    return {name, fmt::format("{{{}}}", fmt::join(words, ",")), help, set};
}

ExportOption flag_option(const char* name, bool ExportRequest::* field, const char* help) {
    ExportOption option = choice_option<bool>(name, field, {{"true", true}, {"false", false}}, help);
    option.kind = OptionKind::flag;
    return option;
}

ExportOption length_option(const char* name, std::optional<double> ExportRequest::* field, const char* help) {
    const auto set = [=](ExportRequest& request, const std::string& text) {
        const std::optional<double> value = parse_number(text);
        if (!value || *value < 0)
            throw InputError("{} must be a number that is not negative, with no unit, not '{}'", name, text);
        request.*field = value;
    };
    return {name, "M", help, set};
}

ExportOption text_option(const char* name, const char* form, std::string ExportRequest::* field,
                         const char* help, OptionKind kind = OptionKind::value) {
    return {name, form, help, [=](ExportRequest& request, const std::string& text) { request.*field = text; },
            kind};
}

void set_window(ExportRequest& request, const std::string& text) {
    const std::vector<double> corners = parse_numbers(text, 4, "--window X0,Y0,X1,Y1");
    request.window = {{corners[0], corners[1]}, {corners[2], corners[3]}};
}

}  // namespace

const std::vector<ExportOption>& export_options() {
    using Request = ExportRequest;
    static const std::vector<ExportOption> options{
        choice_option("--layer", &Request::layer, export_layers(), "What to write (default height)"),
        choice_option("--format", &Request::format, export_formats(), "By default, from the extension"),
        {"--window", "X0,Y0,X1,Y1", "Metres east and north of the site (default 256 m square)", set_window},
        length_option("--resolution", &Request::resolution_m, "Pixel size in metres (default 0.125)"),
        choice_option<GDALDataType>("--type", &Request::type,
                                    {{"float32", GDT_Float32}, {"float64", GDT_Float64}},
                                    "By default float32, unless that is too coarse"),
        text_option("--crs", "CRS", &Request::crs, "Another map of the Moon, such as IAU_2015:30135"),
        text_option("--like", "PATH", &Request::like, "A raster whose CRS and pixels to use",
                    OptionKind::path),
        choice_option<Engine>("--engine", &Request::engine,
                              {{"unreal", Engine::unreal}, {"unity", Engine::unity}, {"none", Engine::none}},
                              "Whose sizes a PNG or RAW takes (default unity for .raw, else unreal)"),
        length_option("--min-diameter", &Request::min_diameter_m,
                      "Smallest feature in a catalogue, or smallest separate rock"),
        length_option("--max-error", &Request::max_error_m,
                      "Of a mesh, in height (default 8 % of the resolution; 0 keeps every texel)"),
        length_option("--normal-map", &Request::normal_map_m, "Texel of a normal map that carries the grain"),
        choice_option<RockStyle>(
            "--rocks", &Request::rocks,
            {{"surface", RockStyle::surface}, {"separate", RockStyle::separate}, {"none", RockStyle::none}},
            "In the surface (default), as closed meshes, or left out"),
        choice_option<bool>("--props", &Request::props, {{"all", true}, {"none", false}},
                            "Whether meshes and worlds hold the props in the window (default all)"),
        text_option("--time", "WHEN", &Request::time,
                    "UTC, morning, noon, evening or night; for illumination also START/END[/STEP]"),
        choice_option<Horizon>(
            "--horizon", &Request::horizon,
            {{"measured", Horizon::measured}, {"statistical", Horizon::statistical}},
            "Whether illumination may rest on invented ground (default measured, on a site with a DEM)"),
        flag_option("--relative-paths", &Request::relative_paths,
                    "A MuJoCo world that can be moved, but not included by a model that sets meshdir"),
        text_option("--shard", "K/N", &Request::shard, "Write part K of N as tiles in the folder --out"),
    };
    return options;
}

const ExportOption& export_option(std::string_view name) {
    const std::string wanted = "--" + replaced(name, "_", "-");
    std::vector<std::string> names;
    for (const ExportOption& option : export_options()) {
        if (option.name == wanted) return option;
        names.push_back(replaced(option.name.substr(2), "-", "_"));
    }
    throw InputError("there is no export option '{}'; the nearest is '{}'", name, nearest_word(name, names));
}

}  // namespace moonsite

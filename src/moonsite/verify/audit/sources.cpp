#include "moonsite/verify/audit/sources.h"

#include <fmt/format.h>

#include "moonsite/config/describe.h"
#include "moonsite/config/load.h"
#include "moonsite/config/parameters.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/frame.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/verify/report/markdown.h"

namespace moonsite {
namespace {

/// As site.yaml has them, in the order of `parameters`.
std::vector<std::string> values_of(const Config& config) {
    const std::string yaml = config_yaml(config);
    std::vector<std::string> values;
    for (const std::string_view line : split(yaml, '\n')) {
        const std::size_t colon = line.find(": ");
        if (colon != std::string_view::npos && !line.starts_with('#'))
            values.emplace_back(line.substr(colon + 2));
    }
    return values;
}

std::string_view unit_of(std::string_view key) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 8> units{{{"per_m2_over_1m", "1/m²"},
                                                                                  {"_m2_per_myr", "m²/Myr"},
                                                                                  {"_m_per_s", "m/s"},
                                                                                  {"_per_m", "1/m"},
                                                                                  {"_m", "m"},
                                                                                  {"_deg", "°"},
                                                                                  {"_gyr", "Gyr"},
                                                                                  {"_cd", "cd"}}};
    for (const auto& [ending, unit] : units) {
        if (key.ends_with(ending)) return unit;
    }
    return "";
}

}  // namespace

std::string parameter_rows(const Config& config) {
    constexpr std::array tags{"read", "quoted", "derived", "assumed"};
    Config defaults = load_config({});
    const std::vector<Parameter> declared = parameters(defaults);
    const std::vector<std::string> by_default = values_of(defaults);
    const std::vector<std::string> by_preset = values_of(load_config({.preset = config.preset}));
    const std::vector<std::string> values = values_of(config);

    std::string rows;
    for (std::size_t i = 0; i < declared.size(); ++i) {
        const Parameter& p = declared[i];
        std::string source = tags.at(static_cast<std::size_t>(p.source));
        std::string note(p.source == Source::assumed ? "" : p.meaning);
        if (values.at(i) != by_preset.at(i)) {
            source = "site";
            note = "The preset has " + escape_markdown(by_preset[i]) + ".";
        } else if (values[i] != by_default.at(i)) {
            source = "preset";
            note = fmt::format("See `config/{}.yaml`.", config.preset);
        }
        rows += fmt::format("| `{}` | {} | {} | {} | {} |\n", p.key, escape_markdown(values[i]),
                            unit_of(p.key), source, note);
    }
    return rows;
}

std::string soil_rows(const Config& config) {
    const Hapke s = hapke_set(config.light.hapke_set);
    const bool refitted = config.light.hapke_set == "ct18b1";
    return fmt::format("| `{}` | {} | {} | {} | {} | {} | {} | {} | {}° | {} |\n", config.light.hapke_set,
                       s.w, s.b, s.c, s.bs0, s.hs, s.bc0, s.hc, s.theta_bar_deg, s.k) +
           fmt::format("| Source | quoted | quoted | quoted | {0} | {0} | quoted | {1} | quoted | {2} |\n",
                       refitted ? "derived" : "quoted", refitted ? "derived" : "unused",
                       refitted ? "assumed" : "quoted");
}

std::string constant_rows() {
    return fmt::format(
        "| The Moon's radius | {} m | quoted | IAU 2009 |\n"
        "| Sunlight at 1 AU | {} lx | quoted | Darula 2005 |\n"
        "| The Sun's radius at 1 AU | {:g}″ | quoted | Meeus, Astronomical Algorithms, chapter 55 |\n"
        "| The Earth's radius and mean distance | {} km, {} km | quoted | the IUGG's mean radius; the "
        "conventional distance |\n",
        moon_radius_m, sunlight_lx, 3600 * sun_radius_deg, earth_radius_m / 1e3, earth_mean_distance_m / 1e3);
}

}  // namespace moonsite

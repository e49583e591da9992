#include "moonsite/config/load.h"

#include "moonsite/config/settings.h"
#include "moonsite/config/validate.h"
#include "moonsite/core/error.h"
#include "moonsite/core/files.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

std::pair<std::string, std::string> split_setting(std::string_view setting) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string_view::npos) throw InputError("'{}' does not fit KEY=VALUE", setting);
    return {std::string(setting.substr(0, equals)), std::string(setting.substr(equals + 1))};
}

/// "0.67N" and "-0.67" alike. `signs` holds the positive and the negative letter.
std::string signed_angle(std::string_view text, std::string_view signs) {
    std::string angle = lower_case(text);
    const std::size_t letter = angle.empty() ? std::string::npos : signs.find(angle.back());
    if (letter != std::string::npos)
        angle = (letter == 0 ? "+" : "-") + std::string(trimmed(text.substr(0, text.size() - 1)));
    if (angle.ends_with("°")) angle.resize(angle.size() - std::string_view("°").size());
    return angle;
}

DemConfig dem_from_option(const std::string& option) {
    // A file's own name may hold commas, so options are peeled off the end.
    std::string_view file = option;
    YAML::Node entry;
    for (std::size_t comma = 0; !fs::exists(file) && (comma = file.rfind(',')) != std::string_view::npos;) {
        if (file.find('=', comma) == std::string_view::npos) break;
        const auto [key, value] = split_setting(file.substr(comma + 1));
        entry[key] = value;
        file = file.substr(0, comma);
    }
    entry["file"] = std::string(file);
    return read_dem(entry, {"--dem " + option});
}

void apply_user_settings(Settings& settings, Config& config, const ConfigSources& sources) {
    if (!sources.file.empty()) settings.apply_file(sources.file);
    for (const std::string& setting : sources.settings) {
        const auto [key, value] = split_setting(setting);
        settings.set(key, value, "--set " + setting);
    }
    if (!sources.preset.empty()) settings.set("preset", sources.preset, "--preset");
    if (!sources.seed.empty()) settings.set("seed", sources.seed, "--seed");
    if (!sources.site.empty()) {
        const auto angles = split(sources.site, ',');
        if (angles.size() != 2)
            throw InputError("--site {}: give LAT,LON in degrees, with decimal points", sources.site);
        config.site.dem_position.clear();
        settings.set("site.latitude_deg", signed_angle(angles[0], "ns"), "--site " + sources.site);
        settings.set("site.longitude_deg", signed_angle(angles[1], "ew"), "--site " + sources.site);
    }
    if (!sources.dems.empty()) config.dems.clear();
    for (const std::string& dem : sources.dems) config.dems.push_back(dem_from_option(dem));
}

}  // namespace

Config load_config(const ConfigSources& sources) {
    // The preset applies first but may be named anywhere, so a trial run finds it.
    Config config;
    Settings trial(parameters(config));
    apply_user_settings(trial, config, sources);
    const std::string preset = "config/" + config.preset + ".yaml";

    Settings settings(parameters(config));
    settings.apply(YAML::Load(std::string(resource(preset))), {preset, true});
    apply_user_settings(settings, config, sources);
    config.site.chosen =
        trial.given().contains("site.latitude_deg") || trial.given().contains("site.longitude_deg");
    validate(config);
    return config;
}

}  // namespace moonsite

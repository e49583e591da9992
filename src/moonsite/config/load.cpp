#include "moonsite/config/load.h"

#include <utility>

#include "moonsite/config/describe.h"
#include "moonsite/config/migration.h"
#include "moonsite/config/settings.h"
#include "moonsite/config/validate.h"
#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"
#include "moonsite/io/files.h"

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

void apply_options(Settings& settings, Config& config, const ConfigSources& sources) {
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
    if (!sources.dems.empty()) {
        config.dems.clear();
        settings.given().insert("dems");
    }
    for (const std::string& dem : sources.dems) config.dems.push_back(dem_from_option(dem));
}

void apply_preset(Settings& settings, const std::string& name) {
    const std::string file = "config/" + name + ".yaml";
    settings.apply(YAML::Load(std::string(resource(file))), {file, true});
}

/// A site's own site.yaml spells out its preset's values too.
struct StoredSettings {
    std::string preset{};
    std::set<std::string> unasked{};  ///< The keys that only repeat that preset.
    YAML::Node implied{};             ///< The settings that its format lacks.
};

/// Takes the list of asked keys out of the document. A value that was edited since counts as asked too.
StoredSettings examine_site_yaml(SettingsFile& file, int format) {
    std::set<std::string> asked;
    if (file.document.IsMap()) {
        for (const YAML::Node& key : std::as_const(file.document)["asked"]) asked.insert(key.Scalar());
        file.document.remove("asked");
    }
    Config stored;
    Settings(parameters(stored)).apply(file.document, file.origin);
    Config preset;
    Settings preset_settings(parameters(preset));
    apply_preset(preset_settings, stored.preset);

    StoredSettings result{.preset = stored.preset,
                          .implied = YAML::Load(std::string(settings_implied_by(format)))};
    const std::map<std::string, std::string> usual = setting_values(preset);
    for (const auto& [key, value] : setting_values(stored)) {
        if (!asked.contains(key) && value == usual.at(key)) result.unasked.insert(key);
    }
    return result;
}

}  // namespace

Config load_config(const ConfigSources& sources) {
    std::optional<SettingsFile> file;
    StoredSettings stored;
    if (!sources.file.empty()) {
        file.emplace(sources.file);
        if (const auto format = format_of_site_yaml(file->text)) stored = examine_site_yaml(*file, *format);
    }

    // The preset applies first but may be named anywhere, so a trial run finds it.
    Config config;
    Settings trial(parameters(config));
    if (file) trial.apply(file->document, file->origin);
    const bool file_has_place = trial.given().contains("site.latitude_deg");
    std::erase_if(trial.given(), [&](const std::string& key) { return stored.unasked.contains(key); });
    apply_options(trial, config, sources);
    const std::string preset = config.preset;
    const bool same_preset = preset == stored.preset;

    Settings settings(parameters(config));
    apply_preset(settings, preset);
    if (same_preset) settings.apply(stored.implied, {"migration"});
    if (!same_preset) settings.ignore(stored.unasked);
    if (file) settings.apply(file->document, file->origin);
    settings.ignore({});
    apply_options(settings, config, sources);
    if (!sources.derived.empty()) settings.apply_file(sources.derived);

    config.asked = trial.given();
    config.site.chosen = config.asked.contains("site.latitude_deg") ||
                         config.asked.contains("site.longitude_deg") || (file_has_place && same_preset);
    validate(config);
    return config;
}

}  // namespace moonsite

#include "moonsite/config/load.h"

#include <utility>

#include "moonsite/config/describe.h"
#include "moonsite/config/idle_settings.h"
#include "moonsite/config/migration.h"
#include "moonsite/config/places.h"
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

/// The `site` section for a name, or for coordinates in one text.
YAML::Node site_section(const std::string& text, const std::string& where) {
    try {
        const Place place = find_place(text);
        YAML::Node section;
        section["latitude_deg"] = fmt::format("{}", place.latitude_deg);
        section["longitude_deg"] = fmt::format("{}", place.longitude_deg);
        return section;
    } catch (const InputError& error) {
        throw InputError("{}: {}", where, error.what());
    }
}

bool is_site_key(std::string_view key) {
    return lower_case(trimmed(key)) == "site";
}

/// Lets a file say "site: Shackleton".
void expand_site(SettingsFile& file) {
    if (!file.document.IsMap()) return;
    for (auto entry : file.document) {
        if (is_site_key(entry.first.Scalar()) && entry.second.IsScalar())
            entry.second = site_section(entry.second.Scalar(), file.origin.at(entry.second.Mark()));
    }
}

DemConfig dem_from_option(const std::string& flag, const std::string& option) {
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
    return read_dem(entry, {flag + " " + option});
}

/// Notes in `typed` when each key was given.
void apply_options(Settings& settings, Config& config, const ConfigSources& sources, TypedKeys& typed) {
    int turn = in_file;
    const auto set = [&](const std::string& key, const auto& value, const std::string& option) {
        settings.set(key, value, option);
        ++turn;
        for (const std::string& given : settings.last_given()) typed[given] = turn;
    };
    for (const std::string& setting : sources.settings) {
        const auto [key, value] = split_setting(setting);
        const std::string option = "--set " + setting;
        if (is_site_key(key) && parse_yaml(value, {option}).IsScalar()) {
            set(key, site_section(value, option), option);
        } else {
            set(key, value, option);
        }
    }
    if (!sources.preset.empty()) set("preset", sources.preset, "--preset");
    if (!sources.seed.empty()) set("seed", sources.seed, "--seed");
    if (!sources.site.empty()) {
        // It replaces a file's position, but contradicts one on the same command line.
        if (!typed.contains("site.dem_position") || typed.at("site.dem_position") == in_file)
            config.site.dem_position.clear();
        set("site", site_section(sources.site, "--site"), "--site " + sources.site);
    }

    const auto set_rasters = [&](const char* key, const char* flag, const std::vector<std::string>& options,
                                 std::vector<DemConfig>& rasters) {
        if (options.empty()) return;
        if (typed.contains(key) && typed.at(key) > in_file)
            throw InputError("{} would replace --set {}; give them all one way", flag, key);
        if (options.size() > most_dems) throw InputError("{} may be given at most {} times", flag, most_dems);
        rasters.clear();
        settings.given().insert(key);
        for (const std::string& option : options) rasters.push_back(dem_from_option(flag, option));
    };
    set_rasters("dems", "--dem", sources.dems, config.dems);
    set_rasters("albedo.mosaics", "--albedo", sources.albedo, config.albedo.mosaics);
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
    int format = 0;                   ///< 0 for a file that a user wrote.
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
                          .implied = YAML::Load(std::string(settings_implied_by(format))),
                          .format = format};
    const std::map<std::string, std::string> usual = setting_values(preset);
    for (const auto& [key, value] : setting_values(stored)) {
        if (!asked.contains(key) && value == usual.at(key)) result.unasked.insert(key);
    }
    return result;
}

/// "craters" and "rocks", for each list that is still the stored site's own copy.
std::set<std::string> stored_lists(const FeatureConfig& features, const TypedKeys& typed) {
    std::set<std::string> lists;
    for (const std::string list : {"craters", "rocks"}) {
        const fs::path& file = list == "craters" ? features.craters : features.rocks;
        if (file.filename() == "own_" + list + ".csv" && !typed.contains("features." + list))
            lists.insert(list);
    }
    return lists;
}

}  // namespace

Config load_config(const ConfigSources& sources) {
    std::optional<SettingsFile> file;
    StoredSettings stored;
    if (!sources.file.empty()) {
        expand_site(file.emplace(sources.file));
        if (const auto format = format_of_site_yaml(file->text)) stored = examine_site_yaml(*file, *format);
    }

    // The preset applies first but may be named anywhere, so a trial run finds it.
    Config config;
    Settings trial(parameters(config));
    if (file) trial.apply(file->document, file->origin);
    const bool file_has_place = trial.given().contains("site.latitude_deg");
    std::erase_if(trial.given(), [&](const std::string& key) { return stored.unasked.contains(key); });
    TypedKeys typed;
    if (stored.format == 0) {
        for (const std::string& key : trial.given()) typed[key] = in_file;
    }
    apply_options(trial, config, sources, typed);
    const std::string preset = config.preset;
    const bool same_preset = preset == stored.preset;

    // Then each source applies in its turn.
    Settings settings(parameters(config));
    apply_preset(settings, preset);
    const Config of_preset = config;
    if (same_preset) settings.apply(stored.implied, {"migration"});
    if (!same_preset) settings.ignore(stored.unasked);
    if (file) settings.apply(file->document, file->origin);
    settings.ignore({});
    TypedKeys again;
    apply_options(settings, config, sources, again);
    if (!sources.derived.empty()) settings.apply_file(sources.derived);

    config.asked = trial.given();
    config.site.chosen = config.asked.contains("site.latitude_deg") ||
                         config.asked.contains("site.longitude_deg") || (file_has_place && same_preset);
    if (stored.format == 1) config.features.lists_of_format_1 = stored_lists(config.features, typed);
    config.preset_source =
        stored.format > 0 || typed.contains("preset") ? PresetSource::given : PresetSource::open;
    choose_soil(config);
    refuse_idle_settings(config, of_preset, typed);
    validate(config);
    return config;
}

void choose_soil(Config& config) {
    if (config.preset_source != PresetSource::open || !config.site.chosen ||
        !config.site.dem_position.empty())
        return;
    std::set<std::string> kept = config.asked;
    kept.insert({"site.latitude_deg", "site.longitude_deg"});
    // A setting of the default law of rocks keeps that law.
    for (const char* key : {"rocks.cover", "rocks.decay_per_m", "rocks.pebble_exponent"}) {
        if (kept.contains(key)) kept.insert("rocks.law");
    }

    // The default preset changes nothing, so another can simply go on top of it.
    const Config before = config;
    Settings settings(parameters(config));
    config = before;
    settings.ignore(kept);
    apply_preset(settings, soil_of({config.site.latitude_deg, config.site.longitude_deg}));
    config.preset_source = PresetSource::by_place;
    validate(config);
}

}  // namespace moonsite

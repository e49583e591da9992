#include "moonsite/config/load.h"

#include <fmt/ranges.h>

#include <set>

#include "moonsite/config/validate.h"
#include "moonsite/config/values.h"
#include "moonsite/core/error.h"
#include "moonsite/core/files.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

constexpr std::size_t max_file_bytes = 1 << 20;

YAML::Node parse_yaml(const std::string& text, const Origin& origin) {
    try {
        std::vector<YAML::Node> documents = YAML::LoadAll(text);
        std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
        if (documents.size() > 1) origin.fail(documents[1], "a second YAML document starts here; keep one");
        return documents.empty() ? YAML::Node() : documents[0];
    } catch (const YAML::Exception& error) {
        throw InputError("{}: not valid YAML: {}", origin.at(error.mark), error.msg);
    }
}

/// A configuration being filled in.
class Loader {
public:
    Loader() {
        const Origin origin{"default"};
        for (const Parameter& p : parameters_) read_value(p, YAML::Load(std::string(p.default_yaml)), origin);
    }

    Config& config() { return config_; }

    void apply(const YAML::Node& document, const Origin& origin) {
        if (document.IsNull()) return;
        if (!document.IsMap()) origin.fail(document, "expected lines of the form 'key: value'");
        seen_.clear();
        for (const auto& entry : document) apply_entry("", entry.first, entry.second, origin);
    }

    void set(const std::string& key, const std::string& value, const std::string& option) {
        const Origin origin{option};
        seen_.clear();
        apply_entry("", YAML::Node(key), parse_yaml(value, origin), origin);
    }

private:
    /// Descends only into known sections, so neither depth nor aliases can make it run long.
    void apply_entry(const std::string& section, const YAML::Node& name, const YAML::Node& value,
                     const Origin& origin) {
        const std::string key = section + lower_case(trimmed(name.Scalar()));
        const auto parameter = std::ranges::find(parameters_, key, &Parameter::key);
        if (parameter != parameters_.end()) {
            if (!seen_.insert(key).second) origin.fail(name, fmt::format("'{}' is set twice", key));
            if (value.IsNull()) origin.fail(name, fmt::format("'{}' has no value", key));
            read_value(*parameter, value, origin);
            config_.site.chosen |= key.starts_with("site.") && key.ends_with("_deg");
            return;
        }
        const std::vector<std::string> members = keys_under(key + ".");
        if (members.empty())
            origin.fail(name, fmt::format("unknown key '{}'; the nearest is '{}'", key, nearest_key(key)));
        if (value.IsNull()) return;
        if (!value.IsMap())
            origin.fail(name, fmt::format("'{}' is a section; it holds {}", key, fmt::join(members, ", ")));
        for (const auto& entry : value) apply_entry(key + ".", entry.first, entry.second, origin);
    }

    std::vector<std::string> keys_under(const std::string& prefix) const {
        std::vector<std::string> keys;
        for (const Parameter& p : parameters_) {
            if (p.key.starts_with(prefix)) keys.emplace_back(p.key);
        }
        return keys;
    }

    std::string nearest_key(const std::string& key) const {
        std::vector<std::string> candidates = keys_under("");
        for (const Parameter& p : parameters_) {
            if (p.key.ends_with("." + key) || p.key.starts_with(key + "_")) return std::string(p.key);
            candidates.emplace_back(p.key.substr(0, p.key.find('.')));
        }
        return nearest_word(key, candidates);
    }

    Config config_;
    std::vector<Parameter> parameters_ = parameters(config_);
    std::set<std::string> seen_;
};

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

void apply_user_settings(Loader& loader, const ConfigSources& sources) {
    if (!sources.file.empty()) {
        const MappedFile file(sources.file);
        if (file.text().size() > max_file_bytes)
            throw InputError("{} is over the limit of 1 MB", sources.file.string());
        const Origin origin{sources.file.string(), true, sources.file.parent_path()};
        loader.apply(parse_yaml(std::string(file.text()), origin), origin);
    }
    for (const std::string& setting : sources.settings) {
        const auto [key, value] = split_setting(setting);
        loader.set(key, value, "--set " + setting);
    }
    if (!sources.preset.empty()) loader.set("preset", sources.preset, "--preset");
    if (!sources.seed.empty()) loader.set("seed", sources.seed, "--seed");
    if (!sources.site.empty()) {
        const auto angles = split(sources.site, ',');
        if (angles.size() != 2)
            throw InputError("--site {}: give LAT,LON in degrees, with decimal points", sources.site);
        loader.config().site.dem_position.clear();
        loader.set("site.latitude_deg", signed_angle(angles[0], "ns"), "--site " + sources.site);
        loader.set("site.longitude_deg", signed_angle(angles[1], "ew"), "--site " + sources.site);
    }
    if (!sources.dems.empty()) loader.config().dems.clear();
    for (const std::string& dem : sources.dems) loader.config().dems.push_back(dem_from_option(dem));
}

}  // namespace

Config load_config(const ConfigSources& sources) {
    // The preset applies first but may be named anywhere, so a trial run finds it.
    Loader trial;
    apply_user_settings(trial, sources);
    const std::string preset = "config/" + trial.config().preset + ".yaml";

    Loader loader;
    loader.apply(YAML::Load(std::string(resource(preset))), {preset, true});
    loader.config().site.chosen = false;
    apply_user_settings(loader, sources);
    validate(loader.config());
    return loader.config();
}

}  // namespace moonsite

// YAML into declared parameters, for any kind of settings file.
#pragma once

#include <set>

#include "moonsite/config/values.h"

namespace moonsite {

/// Of a file of settings, a rig or a calibration, and of a single value. Its tree takes far more.
inline constexpr std::size_t most_settings_megabytes = 1;

/// Throws InputError, naming the line, unless the text is one document.
YAML::Node parse_yaml(const std::string& text, const Origin& origin);

/// A settings file, parsed.
struct SettingsFile {
    /// Throws InputError if it is unreadable, too large or not YAML.
    explicit SettingsFile(const std::filesystem::path& file);

    Origin origin;
    std::string text;
    YAML::Node document;
};

class Settings {
public:
    /// Gives each parameter its default.
    explicit Settings(std::vector<Parameter> parameters);

    /// These throw InputError, naming the place, the value and what would be valid.
    void apply(const YAML::Node& document, const Origin& origin);
    void apply_file(const std::filesystem::path& file);
    void set(const std::string& key, const std::string& value, const std::string& option);
    void set(const std::string& key, const YAML::Node& value, const std::string& option);

    /// From now on, leaves these keys as they are.
    void ignore(std::set<std::string> keys) { ignored_ = std::move(keys); }

    /// Every key that has been applied.
    std::set<std::string>& given() { return given_; }

    /// The keys of the last document or option.
    const std::set<std::string>& last_given() const { return in_document_; }

private:
    void apply_entry(const std::string& section, const YAML::Node& name, const YAML::Node& value,
                     const Origin& origin);
    std::vector<std::string> keys_under(const std::string& prefix) const;
    std::string nearest_key(const std::string& key) const;

    std::vector<Parameter> parameters_;
    std::set<std::string> given_;
    std::set<std::string> ignored_;
    std::set<std::string> in_document_;
};

}  // namespace moonsite

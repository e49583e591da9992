#include "moonsite/config/settings.h"

#include <fmt/ranges.h>
#include <yaml-cpp/eventhandler.h>

#include <sstream>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/files.h"

namespace moonsite {
namespace {

/// Throws if a document starts where the last one did. At a stray comma, yaml-cpp yields those for ever.
class StallCheck : public YAML::EventHandler {
    using Mark = const YAML::Mark&;
    using Text = const std::string&;
    using Style = YAML::EmitterStyle::value;

    void OnDocumentStart(Mark mark) override {
        if (std::exchange(start_, mark.pos) == mark.pos)
            throw YAML::ParserException(mark, "a stray comma or sign");
    }
    void OnDocumentEnd() override {}
    void OnNull(Mark, YAML::anchor_t) override {}
    void OnAlias(Mark, YAML::anchor_t) override {}
    void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
    void OnSequenceStart(Mark, Text, YAML::anchor_t, Style) override {}
    void OnSequenceEnd() override {}
    void OnMapStart(Mark, Text, YAML::anchor_t, Style) override {}
    void OnMapEnd() override {}

    int start_ = -1;
};

/// yaml-cpp's own message does not name what an editor does not show.
std::string likely_cause(std::string_view text, const YAML::Exception& error) {
    const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
    if (has({"\0", 1})) return "it is not UTF-8 text";
    if (has("\n\t")) return "indent with spaces, not tabs";
    if (has(":\u00a0") || has("\n\u00a0")) return "it has no-break spaces; retype them as plain ones";
    return error.msg;
}

}  // namespace

YAML::Node parse_yaml(const std::string& text, const Origin& origin) {
    require_size_within(origin.name, text.size(), most_settings_megabytes);
    try {
        std::istringstream stream(text);
        StallCheck check;
        for (YAML::Parser parser(stream); parser.HandleNextDocument(check);) {
        }
        std::vector<YAML::Node> documents;
        for (const YAML::Node& document : YAML::LoadAll(text)) {
            if (!document.IsNull()) documents.push_back(document);
        }
        if (documents.size() > 1) origin.fail(documents[1], "a second YAML document starts here; keep one");
        return documents.empty() ? YAML::Node() : documents[0];
    } catch (const YAML::Exception& error) {
        throw InputError("{}: not valid YAML: {}", origin.at(error.mark), likely_cause(text, error));
    }
}

SettingsFile::SettingsFile(const fs::path& file) : origin{file.string(), true, file.parent_path()} {
    text = MappedFile(file, most_settings_megabytes).text();
    // yaml-cpp does not end a line at a lone carriage return, so a comment would run to the end of the file.
    if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
    document = parse_yaml(text, origin);
}

Settings::Settings(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {
    for (const Parameter& p : parameters_)
        read_value(p, YAML::Load(std::string(p.default_yaml)), {"default"});
}

void Settings::apply(const YAML::Node& document, const Origin& origin) {
    if (document.IsNull()) return;
    if (!document.IsMap()) origin.fail(document, "expected lines of the form 'key: value'");
    in_document_.clear();
    for (const auto& entry : document) apply_entry("", entry.first, entry.second, origin);
}

void Settings::apply_file(const fs::path& file) {
    const SettingsFile parsed(file);
    apply(parsed.document, parsed.origin);
}

void Settings::set(const std::string& key, const std::string& value, const std::string& option) {
    set(key, parse_yaml(value, {option}), option);
}

void Settings::set(const std::string& key, const YAML::Node& value, const std::string& option) {
    in_document_.clear();
    apply_entry("", YAML::Node(key), value, {option});
}

// It descends only into known sections, so neither depth nor aliases can make it run long.
void Settings::apply_entry(const std::string& section, const YAML::Node& name, const YAML::Node& value,
                           const Origin& origin) {
    const std::string key = section + lower_case(trimmed(name.Scalar()));
    const auto parameter = std::ranges::find(parameters_, key, &Parameter::key);
    if (parameter != parameters_.end()) {
        if (!in_document_.insert(key).second) origin.fail(name, fmt::format("'{}' is set twice", key));
        if (value.IsNull()) origin.fail(name, fmt::format("'{}' has no value", key));
        if (ignored_.contains(key)) return;
        read_value(*parameter, value, origin);
        given_.insert(key);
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

std::vector<std::string> Settings::keys_under(const std::string& prefix) const {
    std::vector<std::string> keys;
    for (const Parameter& p : parameters_) {
        if (p.key.starts_with(prefix)) keys.emplace_back(p.key);
    }
    return keys;
}

std::string Settings::nearest_key(const std::string& key) const {
    std::vector<std::string> candidates = keys_under("");
    for (const Parameter& p : parameters_) {
        if (p.key.ends_with("." + key) || p.key.starts_with(key + "_")) return std::string(p.key);
        candidates.emplace_back(p.key.substr(0, p.key.find('.')));
    }
    return nearest_word(key, candidates);
}

}  // namespace moonsite

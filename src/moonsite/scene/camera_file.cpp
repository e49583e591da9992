#include "moonsite/scene/camera_file.h"

#include <fmt/ranges.h>

#include "moonsite/config/settings.h"
#include "moonsite/core/error.h"
#include "moonsite/core/numerals.h"
#include "moonsite/core/text.h"
#include "moonsite/io/csv.h"
#include "moonsite/io/files.h"
#include "moonsite/io/storage_xml.h"

namespace moonsite {
namespace {

/// No key that is read holds more, and an alias can make a short list vast.
constexpr std::size_t most_numbers_in_key = 64;

/// Lines such as "C = 0.45 0.03 -1.5"; none unless they give the four vectors of a CAHV model.
std::optional<YAML::Node> parse_jpl_model(std::string_view text) {
    YAML::Node map(YAML::NodeType::Map);
    std::set<std::string> vectors;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        line = line.substr(0, line.find('#'));
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) continue;
        const std::string key = lower_case(trimmed(line.substr(0, equals)));
        const CsvRecord words =
            cells_of_line(replaced(with_ascii_signs(line.substr(equals + 1)), ", ", " "), blanks);
        YAML::Node values(YAML::NodeType::Sequence);
        for (std::size_t i = 0; i < words.size(); ++i) values.push_back(std::string(words[i]));
        map.force_insert(key, values);
        if (key == "c" || key == "a" || key == "h" || key == "v") vectors.insert(key);
    }
    if (vectors.size() < 2) return {};
    return map;
}

/// The key and the value.
std::optional<std::pair<std::string, YAML::Node>> entry_named(const CameraFile& file, KeyNames names,
                                                              std::string_view suffix) {
    if (!file.map.IsMap()) return {};
    std::optional<std::pair<std::string, YAML::Node>> found;
    for (const std::string_view name : names) {
        const std::string wanted = fmt::format("{}{}", name, suffix);
        for (const auto& entry : file.map) {
            const std::string& key = entry.first.Scalar();
            if (lower_case(replaced(trimmed(key), "_", "")) != wanted) continue;
            if (found) file.origin.fail(entry.first, fmt::format("'{}' is set twice", key));
            found.emplace(key, entry.second);
        }
        if (found) break;
    }
    return found;
}

}  // namespace

CameraFile CameraFile::read(const fs::path& file) {
    const Origin origin{file.string(), true, file.parent_path()};
    const MappedFile contents(file, most_settings_megabytes);
    std::string_view text = contents.text();
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (trimmed(text).starts_with('<')) return {origin, parse_storage_xml(trimmed(text), origin.name)};
    if (const std::optional<YAML::Node> model = parse_jpl_model(text)) return {origin, *model};
    return {origin, SettingsFile(file).document};
}

std::optional<YAML::Node> CameraFile::find(KeyNames names, std::string_view suffix) const {
    const auto entry = entry_named(*this, names, suffix);
    if (!entry) return {};
    return entry->second;
}

std::string CameraFile::word(KeyNames names) const {
    const std::optional<YAML::Node> value = find(names);
    if (!value) return "";
    const YAML::Node first = value->IsSequence() && value->size() > 0 ? (*value)[0] : *value;
    return lower_case(trimmed(replaced(first.Scalar(), "\"", "")));
}

std::vector<double> CameraFile::numbers(KeyNames names, std::initializer_list<std::size_t> counts,
                                        std::string_view suffix) const {
    const auto entry = entry_named(*this, names, suffix);
    if (!entry) return {};
    const std::string& key = entry->first;
    const YAML::Node value = CameraFile{origin, entry->second}.find({"data"}).value_or(entry->second);

    const auto items = [&](const YAML::Node& node) {
        if (!node.IsSequence()) return std::vector{node};
        if (node.size() > most_numbers_in_key) origin.fail(node, fmt::format("{} has too many numbers", key));
        std::vector<YAML::Node> list;
        for (const auto& item : node) list.emplace_back(item);
        return list;
    };
    std::vector<double> values;
    for (const YAML::Node& row : items(value)) {
        for (const YAML::Node& item : items(row)) {
            constexpr double largest = 1e9;
            const std::optional<double> number = parse_number(with_ascii_signs(item.Scalar()));
            if (!number || std::abs(*number) > largest) {
                origin.fail(item,
                            fmt::format("{} must hold numbers with a decimal point, up to 1e9, not '{}'", key,
                                        item.Scalar()));
            }
            values.push_back(*number);
        }
    }
    if (counts.size() > 0 && std::ranges::count(counts, values.size()) == 0) {
        origin.fail(value, fmt::format("{} has {} numbers, and must have {}", key, values.size(),
                                       fmt::join(counts, " or ")));
    }
    return values;
}

void CameraFile::fail(std::string_view message) const {
    throw InputError("{}: {}", origin.name, message);
}

}  // namespace moonsite

#include "support/support.h"

#include <sys/wait.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/site/generate.h"

namespace moonsite::testing {

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "moonsite-test-XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = name;
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Scratch::write(const std::string& name, std::string_view text) const {
    write_file(path_ / name, {bytes_of(text)});
    return path_ / name;
}

fs::path source_folder() {
    return MOONSITE_SOURCE;
}

fs::path reference_data() {
    const char* folder = std::getenv("MOONSITE_TEST_DATA");
    if (folder != nullptr && *folder != '\0') return folder;
    fmt::print("Test skipped: MOONSITE_TEST_DATA is not set\n");
    return {};
}

std::vector<Row> read_table(const fs::path& csv) {
    const std::string text = read_text(csv);
    const auto lines = split(trimmed(text), '\n');
    const auto names = split(lines[0], ',');
    std::vector<Row> rows(lines.size() - 1);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const auto fields = split(lines[i + 1], ',');
        for (std::size_t j = 0; j < names.size(); ++j) rows[i].text[std::string(names[j])] = fields.at(j);
    }
    return rows;
}

Outcome run(const Scratch& folder, const std::string& command) {
    const Scratch streams;
    const std::string line =
        fmt::format("cd '{}' && export PATH='{}':\"$PATH\" && unset OPENSPACE_USER && ({}) >'{}' 2>'{}'",
                    folder.path().string(), MOONSITE_BIN, command, (streams / "out").string(),
                    (streams / "err").string());
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), read_text(streams / "out"), read_text(streams / "err")};
}

std::string refusal(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

bool mentions(std::string_view text, std::string_view part) {
    const bool found = text.find(part) != std::string_view::npos;
    if (!found) UNSCOPED_INFO("'" << part << "' is not in: " << text);
    return found;
}

std::map<std::string, std::string> contents_of(const fs::path& folder) {
    std::map<std::string, std::string> hashes;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().parent_path().filename() != ledger_name)
            hashes[entry.path().lexically_relative(folder)] = hash_of_file(entry.path());
    }
    return hashes;
}

ConfigSources small_site(std::vector<std::string> more) {
    more.insert(more.begin(), {"levels.quality=0.25", "levels.reach_m=1000", "globe.divisions=16",
                               "rover.waypoints_m=[[2,0],[-2,0]]"});
    return {.settings = std::move(more)};
}

fs::path make_site(const ConfigSources& sources, const fs::path& folder) {
    generate_site(load_config(sources), folder);
    return folder;
}

}  // namespace moonsite::testing

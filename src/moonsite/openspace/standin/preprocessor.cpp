#include "moonsite/openspace/standin/preprocessor.h"

#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

std::string version_lines(Release release) {
    return fmt::format("#version 410 core\n#define STANDIN_RELEASE {}\n",
                       release == Release::v0_21_4 ? 21 : 22);
}

/// Line by line, like OpenSpace, which knows nothing of comments or dead branches.
std::string expanded(const fs::path& file, Release release, int depth) {
    if (depth > 16) throw InputError("{} includes itself", file.string());
    const std::string text = read_text(file);
    if (text.find("#{") != std::string::npos)
        throw InputError("{} has a '#{{', which OpenSpace takes for a substitution", file.string());
    std::string source;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("#version __CONTEXT__")) {
            source += version_lines(release);
        } else if (line.starts_with("#include")) {
            const std::vector<std::string_view> parts = split(line, '"');
            if (parts.size() < 3) throw InputError("{}: '{}' needs a name in quotes", file.string(), line);
            const fs::path beside = file.parent_path() / parts[1];
            const bool stock = parts[1] == "fragment.glsl" && !fs::exists(beside);
            source += stock ? std::string(resource("shaders/standin/fragment.glsl"))
                            : expanded(beside, release, depth + 1);
        } else {
            source.append(line).append("\n");
        }
    }
    return source;
}

}  // namespace

std::string vertex_source(const fs::path& file, Release release) {
    return expanded(file, release, 0);
}

std::string fragment_source(const fs::path& file, Release release) {
    return version_lines(release) + expanded(file, release, 0) +
           std::string(resource("shaders/standin/main.glsl"));
}

}  // namespace moonsite

#include "moonsite/openspace/cache.h"

#include <regex>
#include <set>

namespace moonsite {

StaleCache stale_cache(const fs::path& user_dir) {
    const fs::path root = fs::weakly_canonical(fs::absolute(user_dir) / "..");
    if (!fs::exists(root / "openspace.cfg")) return {};
    std::error_code none;
    std::set<fs::path> in_use;
    for (const auto& entry : fs::recursive_directory_iterator(user_dir / "data/assets", none))
        in_use.insert(entry.path().filename());

    const std::regex ours(R"(moonsite_(site|globe)_[0-9a-f]{16}\.glb)");
    StaleCache stale;
    for (const auto& entry : fs::directory_iterator(root / "cache", none)) {
        const fs::path name = entry.path().filename();
        if (!std::regex_match(name.string(), ours) || in_use.contains(name)) continue;
        stale.entries.push_back(entry.path());
        for (const auto& file : fs::recursive_directory_iterator(entry.path(), none))
            stale.bytes += file.is_regular_file() ? static_cast<double>(file.file_size()) : 0;
    }
    return stale;
}

}  // namespace moonsite

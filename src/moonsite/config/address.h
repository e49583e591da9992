// What may stand in place of a file's name.
#pragma once

#include <filesystem>

namespace moonsite {

inline bool is_url(const std::filesystem::path& file) {
    return file.native().starts_with("http://") || file.native().starts_with("https://");
}

/// Asks for the best public product. A file of that name is "./auto".
inline bool is_auto(const std::filesystem::path& file) {
    return file.native() == "auto";
}

}  // namespace moonsite

// Our own stand-in for the way OpenSpace assembles a model's shaders.
#pragma once

#include "moonsite/io/files.h"

namespace moonsite {

enum class Release : std::uint8_t { v0_21_4, v0_22_0 };

/// Whole GLSL 4.10 sources. They throw InputError for what OpenSpace's preprocessor would refuse.
std::string vertex_source(const fs::path& file, Release release);
std::string fragment_source(const fs::path& file, Release release);

}  // namespace moonsite

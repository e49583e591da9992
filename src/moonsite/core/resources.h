// The presets, shaders and Lua sources, compiled into the library so that a binary works wherever it is put.
#pragma once

#include <span>
#include <string_view>

namespace moonsite {

struct Resource {
    std::string_view path;  ///< As in the source tree: "shaders/hapke.glsl".
    std::string_view text;
};

std::span<const Resource> resources();

/// Throws std::out_of_range for a path that was not compiled in.
std::string_view resource(std::string_view path);

}  // namespace moonsite

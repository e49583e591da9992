// The props as table entries, for shaders/props.glsl. docs/formats.md has the layout.
#pragma once

#include <span>

#include "moonsite/props/prop.h"

namespace moonsite {

/// A node's link has 26 bits, so the props lie among this many first entries.
inline constexpr int most_prop_entries = 1 << 26;

struct PropTables {
    std::vector<std::uint32_t> entries;  ///< They start with the props' headers.
    int materials = 0;                   ///< The first entry of those, in the whole image.
};

/// For a section that starts at `first_entry`. Textures are halved until they fit in `most_entries`; throws
/// InputError if the triangles alone do not.
PropTables prop_tables(std::span<const Prop> props, int first_entry, int most_entries);

}  // namespace moonsite

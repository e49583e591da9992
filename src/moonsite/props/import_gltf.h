// What Assimp passes over in a glTF file without a word.
#pragma once

#include <optional>

#include "moonsite/io/files.h"
#include "moonsite/props/import.h"

namespace moonsite {

/// Assimp drops a texture whose image is named only in an extension, as WebP's is. If `file` has any, this
/// returns its bytes with those images named plainly. Throws InputError if it needs an extension that would
/// make Assimp misread its geometry.
std::optional<Bytes> plain_gltf(const fs::path& file, Notices& notices);

}  // namespace moonsite

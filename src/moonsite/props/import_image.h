// The images that a model file names: finding them, and decoding them.
#pragma once

#include <string>

#include "moonsite/props/model.h"

namespace moonsite {

/// The file that `model` calls `name`. A published model seldom lies as it did on its author's machine, so
/// this also tries the usual folders for textures, in any case of letters. Throws InputError if there is
/// none.
fs::path find_companion(const fs::path& model, std::string name);

struct DecodedImage {
    TextureMap map{};
    double least_alpha = 1;
};

/// WebP, or what stb_image reads: PNG, JPEG, TGA, BMP and others. Throws InputError, with `name`.
DecodedImage decode_image(ByteView bytes, const std::string& name);

}  // namespace moonsite

#pragma once

#include <string_view>

#include "moonsite/core/files.h"
#include "moonsite/core/image.h"

namespace moonsite {

/// A grey, RGB or RGBA image as a PNG file. Bands of rows are deflated on all threads by ISA-L, each into a
/// chunk of its own; the bytes do not depend on the thread count.
class Png {
public:
    explicit Png(const Image& image);

    Pieces pieces() const;
    Bytes bytes() const;

private:
    std::vector<Bytes> chunks_;
};

/// Keeps the file's channels, or converts to `channels` if that is not 0. `name` is for the error message.
Image decode_png(ByteView file, std::string_view name, int channels = 0);

}  // namespace moonsite

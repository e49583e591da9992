#pragma once

#include <functional>
#include <string_view>

#include "moonsite/core/image.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// A grey, RGB or RGBA image as a PNG file. Bands of rows are deflated on all threads by ISA-L, each into a
/// chunk of its own; the bytes do not depend on the thread count.
class Png {
public:
    /// With two `value_bytes`, the image has two channels for each of the file's, in this machine's order.
    explicit Png(const Image& image, int value_bytes = 1);

    ByteChunks pieces() const;
    Bytes bytes() const;

private:
    std::vector<Bytes> chunks_;
};

/// Streams a 16-bit grey PNG. Any thread may call `read_row(y, values)`.
void write_grey_png(const fs::path& path, int width, int height,
                    const std::function<void(int, std::span<std::uint16_t>)>& read_row);

/// Keeps the file's channels, or converts to `channels` if that is not 0. `name` is for the error message.
Image decode_png(ByteView file, std::string_view name, int channels = 0);

/// Only for an 8-bit file that `Png` wrote. Its bands are inflated on all threads, several times as fast.
Image decode_own_png(ByteView file, std::string_view name);

}  // namespace moonsite

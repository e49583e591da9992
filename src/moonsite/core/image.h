#pragma once

#include <cassert>

#include "moonsite/core/memory.h"

namespace moonsite {

/// The largest side that every OpenGL 4 driver accepts.
inline constexpr int max_image_side = 16384;

/// 8 bits a channel, rows packed in the order that a PNG file holds them.
struct Image {
    int width = 0;
    int height = 0;
    int channels = 0;
    Buffer<std::uint8_t> bytes;

    Image() = default;

    /// Uninitialised.
    Image(int columns, int rows, int channel_count)
        : width(columns), height(rows), channels(channel_count), bytes(row_bytes() * rows) {}

    std::size_t row_bytes() const { return static_cast<std::size_t>(width) * channels; }
    std::uint8_t* pixel(int x, int y) { return bytes.data() + offset(x, y); }
    const std::uint8_t* pixel(int x, int y) const { return bytes.data() + offset(x, y); }

private:
    /// A column may run on into later rows, and one past the last pixel is an end pointer.
    std::size_t offset(int x, int y) const {
        const std::size_t index = static_cast<std::size_t>(y) * width + x;
        assert(x >= 0 && y >= 0 && index <= static_cast<std::size_t>(width) * height);
        return index * channels;
    }
};

}  // namespace moonsite

#include "moonsite/core/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>

#include "moonsite/core/error.h"
#include "moonsite/core/math.h"
#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

constexpr int band_bytes = 1 << 18;  // filtered and deflated within the second-level cache

void append_big_endian(Bytes& bytes, std::size_t value) {
    for (const unsigned shift : {24U, 16U, 8U, 0U})
        bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

Bytes chunk(std::string_view type, ByteView data) {
    Bytes bytes;
    bytes.reserve(data.size() + 12);
    append_big_endian(bytes, data.size());
    for (const ByteView part : {bytes_of(type), data}) bytes.insert(bytes.end(), part.begin(), part.end());
    append_big_endian(bytes, crc32_gzip_refl(0, bytes.data() + 4, bytes.size() - 4));
    return bytes;
}

Bytes header_chunk(const Image& image) {
    constexpr std::array<std::uint8_t, 4> colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA,
                                                       PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    Bytes fields;
    append_big_endian(fields, image.width);
    append_big_endian(fields, image.height);
    for (const int field : {8, int{colour_types.at(image.channels - 1)}, 0, 0, 0}) {
        fields.push_back(static_cast<std::uint8_t>(field));
    }
    return chunk("IHDR", fields);
}

/// Rows as differences from the row above, each after the byte that names its filter.
Buffer<std::uint8_t> filtered_rows(const Image& image, int first, int count) {
    const std::size_t length = image.row_bytes();
    Buffer<std::uint8_t> rows((length + 1) * count);
    std::uint8_t* out = rows.data();
    for (int y = first; y < first + count; ++y) {
        const std::uint8_t* row = image.pixel(0, y);
        *out++ = y == 0 ? PNG_FILTER_VALUE_NONE : PNG_FILTER_VALUE_UP;
        out = y == 0 ? std::copy_n(row, length, out)
                     : std::transform(row, row + length, row - length, out, std::minus());
    }
    return rows;
}

/// A full flush ends each band on a byte and forgets its history, so that bands can be joined.
Bytes deflated_chunk(std::span<std::uint8_t> rows, bool last) {
    Buffer<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    Buffer<std::uint8_t> deflated(rows.size() + rows.size() / 8 + 1024);
    isal_zstream stream{};
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = workspace.data();
    stream.level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream.flush = last ? NO_FLUSH : FULL_FLUSH;
    stream.end_of_stream = last ? 1 : 0;
    stream.next_in = rows.data();
    stream.avail_in = static_cast<std::uint32_t>(rows.size());
    stream.next_out = deflated.data();
    stream.avail_out = static_cast<std::uint32_t>(deflated.size());
    if (isal_deflate_stateless(&stream) != COMP_OK) throw MachineError("ISA-L could not compress an image");
    return chunk("IDAT", deflated.span().first(stream.total_out));
}

}  // namespace

Png::Png(const Image& image) {
    const int band_rows = ceil_div(band_bytes, static_cast<int>(image.row_bytes()));
    const std::size_t bands = ceil_div(image.height, band_rows);
    chunks_ = {
        {0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'}, header_chunk(image), chunk("IDAT", Bytes{0x78, 0x01})};
    const std::size_t first_band = chunks_.size();
    chunks_.resize(first_band + bands);

    std::vector<std::pair<uLong, z_off_t>> checksums(bands);
    parallel_for(bands, [&](std::size_t band) {
        const int first = static_cast<int>(band) * band_rows;
        auto rows = filtered_rows(image, first, std::min(band_rows, image.height - first));
        checksums[band] = {isal_adler32(1, rows.data(), rows.size()), rows.size()};
        chunks_[first_band + band] = deflated_chunk(rows.span(), band + 1 == bands);
    });

    uLong checksum = 1;
    for (const auto& [sum, length] : checksums) checksum = adler32_combine(checksum, sum, length);
    Bytes trailer;
    append_big_endian(trailer, checksum);
    chunks_.push_back(chunk("IDAT", trailer));
    chunks_.push_back(chunk("IEND", {}));
}

Pieces Png::pieces() const {
    return {chunks_.begin(), chunks_.end()};
}

Bytes Png::bytes() const {
    Bytes joined;
    for (const Bytes& part : chunks_) joined.insert(joined.end(), part.begin(), part.end());
    return joined;
}

Image decode_png(ByteView file, std::string_view name, int channels) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup(&png, png_image_free);
    const auto require = [&](int succeeded) {
        if (succeeded == 0)
            throw InputError("{} is not a whole PNG image: {}", name, static_cast<char*>(png.message));
    };
    require(png_image_begin_read_from_memory(&png, file.data(), file.size()));
    if (std::max(png.width, png.height) > max_image_side) {
        throw InputError("{} is {} x {}; the limit on a side is {}", name, png.width, png.height,
                         max_image_side);
    }
    if (channels == 0) channels = static_cast<int>(PNG_IMAGE_SAMPLE_CHANNELS(png.format));
    png.format =
        std::array<png_uint_32, 4>{PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA}.at(
            channels - 1);
    Image image(static_cast<int>(png.width), static_cast<int>(png.height), channels);
    const png_color black{};
    require(png_image_finish_read(&png, &black, image.bytes.data(), 0, nullptr));
    return image;
}

}  // namespace moonsite

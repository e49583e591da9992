#include "moonsite/io/png.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>

#include "moonsite/core/error.h"
#include "moonsite/core/math.h"
#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

constexpr int band_bytes = 1 << 18;  // filtered and deflated within the second-level cache

/// For one to four channels.
constexpr std::array<std::uint8_t, 4> colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                                   PNG_COLOR_TYPE_RGBA};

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

/// The signature, the header, and the start of the zlib stream.
std::vector<Bytes> opening_chunks(int width, int height, int channels, int bits) {
    Bytes fields;
    append_big_endian(fields, width);
    append_big_endian(fields, height);
    for (const int field : {bits, int{colour_types.at(channels - 1)}, 0, 0, 0}) {
        fields.push_back(static_cast<std::uint8_t>(field));
    }
    return {{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'},
            chunk("IHDR", fields),
            chunk("IDAT", Bytes{0x78, 0x01})};
}

/// The Adler-32 and the length of each band before it was deflated.
using Checksums = std::vector<std::pair<uLong, z_off_t>>;

std::vector<Bytes> closing_chunks(const Checksums& bands) {
    uLong checksum = 1;
    for (const auto& [sum, length] : bands) checksum = adler32_combine(checksum, sum, length);
    Bytes trailer;
    append_big_endian(trailer, checksum);
    return {chunk("IDAT", trailer), chunk("IEND", {})};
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

/// The filter works byte by byte, so filtered 16-bit values may be swapped as well as plain ones.
void make_big_endian(std::span<std::uint8_t> rows, std::size_t row_bytes) {
    static_assert(std::endian::native == std::endian::little);
    for (std::size_t start = 1; start < rows.size(); start += row_bytes + 1) {
        for (std::size_t i = start; i < start + row_bytes; i += 2) std::swap(rows[i], rows[i + 1]);
    }
}

/// A full flush ends each band on a byte and forgets its history, so that bands can be joined.
Bytes deflated_band(std::span<std::uint8_t> rows, std::size_t band, Checksums& checksums) {
    const bool last = band + 1 == checksums.size();
    checksums[band] = {isal_adler32(1, rows.data(), rows.size()), rows.size()};
    Buffer<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    Buffer<std::uint8_t> deflated(rows.size() + rows.size() / 8 + 1024);
    isal_zstream stream{};
    isal_deflate_init(&stream);
    stream.level = 1;
    stream.hist_bits = 2;  // only runs of one pixel: longer matches in noise are slower and larger too
    stream.level_buf = workspace.data();
    stream.level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream.next_out = deflated.data();
    stream.avail_out = static_cast<std::uint32_t>(deflated.size());
    const auto feed = [&](std::span<std::uint8_t> part, int flush) {
        stream.next_in = part.data();
        stream.avail_in = static_cast<std::uint32_t>(part.size());
        stream.flush = flush;
        if (isal_deflate(&stream) != COMP_OK || stream.avail_out == 0)
            throw MachineError("ISA-L could not compress an image");
    };
    // A few bytes go first. Starting on more than 16, ISA-L hashes the stream's address, and runs would
    // differ.
    const std::size_t few = std::min<std::size_t>(8, rows.size() - 1);
    feed(rows.first(few), SYNC_FLUSH);
    stream.end_of_stream = last ? 1 : 0;
    feed(rows.subspan(few), last ? NO_FLUSH : FULL_FLUSH);
    return chunk("IDAT", deflated.span().first(stream.total_out));
}

/// The data of each whole chunk.
std::vector<ByteView> chunks_in(ByteView file) {
    constexpr std::size_t signature_bytes = 8;
    constexpr std::size_t frame_bytes = 12;  // a length and a type before, and a checksum after
    std::vector<ByteView> chunks;
    for (std::size_t at = signature_bytes; at + frame_bytes <= file.size();) {
        const std::size_t length = png_get_uint_32(&file[at]);
        if (length > file.size() - at - frame_bytes) break;
        chunks.push_back(file.subspan(at + 8, length));
        at += frame_bytes + length;
    }
    return chunks;
}

/// False unless it fills `rows` exactly.
bool inflate_band(ByteView deflated, std::span<std::uint8_t> rows) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = const_cast<std::uint8_t*>(deflated.data());
    state->avail_in = static_cast<std::uint32_t>(deflated.size());
    state->next_out = rows.data();
    state->avail_out = static_cast<std::uint32_t>(rows.size());
    return isal_inflate(state.get()) == ISAL_DECOMP_OK && state->avail_out == 0;
}

}  // namespace

Png::Png(const Image& image, int value_bytes)
    : chunks_(opening_chunks(image.width, image.height, image.channels / value_bytes, 8 * value_bytes)) {
    const int band_rows = ceil_div(band_bytes, static_cast<int>(image.row_bytes()));
    Checksums checksums(ceil_div(image.height, band_rows));
    const std::size_t first_band = chunks_.size();
    chunks_.resize(first_band + checksums.size());
    parallel_for(checksums.size(), [&](std::size_t band) {
        const int first = static_cast<int>(band) * band_rows;
        auto rows = filtered_rows(image, first, std::min(band_rows, image.height - first));
        if (value_bytes == 2) make_big_endian(rows.span(), image.row_bytes());
        chunks_[first_band + band] = deflated_band(rows.span(), band, checksums);
    });
    std::ranges::move(closing_chunks(checksums), std::back_inserter(chunks_));
}

ByteChunks Png::pieces() const {
    return {chunks_.begin(), chunks_.end()};
}

Bytes Png::bytes() const {
    Bytes joined;
    for (const Bytes& part : chunks_) joined.insert(joined.end(), part.begin(), part.end());
    return joined;
}

void write_grey_png(const fs::path& path, int width, int height,
                    const std::function<void(int, std::span<std::uint16_t>)>& read_row) {
    const int band_rows = ceil_div(band_bytes, 2 * width);
    Checksums checksums(ceil_div(height, band_rows));
    const auto make = [&](std::size_t band) {
        const int first = static_cast<int>(band) * band_rows;
        const int above = std::min(first, 1);  // the filter needs that row too
        Image image(width, above + std::min(band_rows, height - first), 2);
        std::vector<std::uint16_t> values(width);
        for (int y = 0; y < image.height; ++y) {
            read_row(first - above + y, values);
            for (int x = 0; x < width; ++x) {
                image.pixel(x, y)[0] = static_cast<std::uint8_t>(values[x] >> 8U);
                image.pixel(x, y)[1] = static_cast<std::uint8_t>(values[x]);
            }
        }
        return deflated_band(filtered_rows(image, above, image.height - above).span(), band, checksums);
    };
    OutputFile file(path);
    for (const Bytes& part : opening_chunks(width, height, 1, 16)) file.write(part);
    parallel_stream(checksums.size(), make, [&](std::size_t, Bytes& band) { file.write(band); });
    for (const Bytes& part : closing_chunks(checksums)) file.write(part);
    file.close();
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

Image decode_own_png(ByteView file, std::string_view name) {
    const auto require = [&](bool holds) {
        if (!holds) throw InputError("{} is not a whole PNG image as Moonsite writes them", name);
    };
    // The header and the start of the stream come before the bands, and a checksum and the end after them.
    const std::vector<ByteView> chunks = chunks_in(file);
    require(chunks.size() > 4 && chunks[0].size() == 13);
    const std::span bands = std::span(chunks).subspan(2, chunks.size() - 4);
    const ByteView header = chunks[0];
    const ivec2 size(png_get_uint_32(header.data()), png_get_uint_32(&header[4]));
    const auto channels =
        static_cast<int>(std::ranges::find(colour_types, header[9]) - colour_types.begin()) + 1;
    require(std::min(size.x, size.y) > 0 && std::max(size.x, size.y) <= max_image_side && header[8] == 8 &&
            channels <= 4);
    const int band_rows = ceil_div(band_bytes, size.x * channels);
    require(std::ssize(bands) == ceil_div(size.y, band_rows));

    Image image(size.x, size.y, channels);
    const std::size_t length = image.row_bytes();
    const auto inflate = [&](std::size_t band) {
        Bytes rows((length + 1) * std::min(band_rows, size.y - static_cast<int>(band) * band_rows));
        require(inflate_band(bands[band], rows));
        return rows;
    };
    const auto unfilter = [&, y = 0](std::size_t, Bytes& rows) mutable {
        for (std::size_t start = 0; start < rows.size(); start += length + 1, ++y) {
            require(rows[start] == (y == 0 ? PNG_FILTER_VALUE_NONE : PNG_FILTER_VALUE_UP));
            const std::uint8_t* in = &rows[start + 1];
            std::uint8_t* row = image.pixel(0, y);
            y == 0 ? std::copy_n(in, length, row)
                   : std::transform(in, in + length, row - length, row, std::plus());
        }
    };
    parallel_stream(bands.size(), inflate, unfilter);
    return image;
}

}  // namespace moonsite

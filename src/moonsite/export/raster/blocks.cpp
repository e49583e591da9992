#include "moonsite/export/raster/blocks.h"

#include "moonsite/core/parallel.h"

namespace moonsite {
namespace {

using Hash = std::array<std::uint8_t, 16>;

fs::path journal_of(const fs::path& path) {
    return path.string() + ".journal";
}

/// North row first.
void pack(const Raster<double>& values, GDALDataType type, Bytes& block) {
    const Window window = values.window();
    for (int row = 0; row < window.height; ++row) {
        GDALCopyWords(values.row(window.y_end() - 1 - row).data(), GDT_Float64, sizeof(double),
                      &block[row * (block.size() / window.height)], type, GDALGetDataTypeSizeBytes(type),
                      window.width);
    }
}

/// Calls `visit(offset, bytes)` for each run of a packed block that lies together in the file.
template <class Visit>
void for_each_run(Bytes& block, int rows, std::int64_t offset, std::int64_t row_stride, Visit visit) {
    const int runs = std::ssize(block) == rows * row_stride ? 1 : rows;
    const std::size_t length = block.size() / runs;
    for (int run = 0; run < runs; ++run)
        visit(offset + run * row_stride, std::span(block).subspan(run * length, length));
}

}  // namespace

bool is_begun(const fs::path& path) {
    return fs::exists(path) && fs::exists(journal_of(path));
}

std::size_t fill_blocks(const RasterPlan& plan, const fs::path& path, const BlockLayout& layout,
                        Progress& progress) {
    const RandomAccessFile file(path);
    const RandomAccessFile journal(journal_of(path));
    const Tiling blocks{plan.window};

    const auto entry = [](std::size_t n) { return static_cast<std::int64_t>(n * sizeof(Hash)); };
    const auto runs = [&](std::size_t n, Bytes& block, auto visit) {
        for_each_run(block, blocks.texels(blocks.nth(n)).height, layout.offset(blocks.nth(n)),
                     layout.row_stride, visit);
    };
    const auto make = [&](std::size_t n) {
        const Window part = blocks.texels(blocks.nth(n));
        Bytes block(static_cast<std::size_t>(part.width) * part.height * plan.pixel_bytes());
        Hash noted{};
        journal.read(entry(n), noted);
        if (noted != Hash{}) {
            runs(n, block, [&](std::int64_t offset, auto bytes) { file.read(offset, bytes); });
            if (std::ranges::equal(hash_of({block}), noted)) return Bytes();
        }
        pack(plan.sample(part), plan.type, block);
        journal.write(entry(n), bytes_of(hash_of({block})));
        return block;
    };
    std::size_t kept = 0;
    parallel_stream(blocks.count(), make, [&](std::size_t n, Bytes& block) {
        kept += block.empty() ? 1 : 0;
        runs(n, block, [&](std::int64_t offset, auto bytes) { file.write(offset, bytes); });
        progress.advance();
    });
    return kept;
}

std::vector<std::string> whole_block_hashes(const RasterPlan& plan, const fs::path& path) {
    const MappedFile journal(journal_of(path));
    const Tiling blocks{plan.window};
    std::vector<std::string> hashes(blocks.count());
    for (std::size_t n = 0; n < blocks.count(); ++n) {
        const ivec2 block = blocks.nth(n);
        const Window part = blocks.texels(block);
        if (part.width == blocks.side && part.height == blocks.side)
            hashes[static_cast<std::size_t>(block.y) * blocks.size().x + block.x] =
                journal.text().substr(n * sizeof(Hash), sizeof(Hash));
    }
    return hashes;
}

std::size_t fill_rows(const RasterPlan& plan, const fs::path& path, ByteView header, FirstRow first_row) {
    RandomAccessFile(path).write(0, header);
    const Tiling blocks{plan.window};
    const std::int64_t row_bytes = std::int64_t{plan.window.width} * plan.pixel_bytes();
    const bool north_first = first_row == FirstRow::north;
    const auto offset = [&](ivec2 block) {
        const int row = north_first ? block.y * blocks.side : plan.window.height - 1 - block.y * blocks.side;
        return std::ssize(header) + row * row_bytes +
               std::int64_t{block.x} * blocks.side * plan.pixel_bytes();
    };
    Progress progress(plan.name, blocks.count());
    return fill_blocks(plan, path, {offset, north_first ? row_bytes : -row_bytes}, progress);
}

}  // namespace moonsite

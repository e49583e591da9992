#include "moonsite/io/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "moonsite/core/error.h"

namespace moonsite {

std::size_t size_of(const ByteChunks& pieces) {
    std::size_t size = 0;
    for (const ByteView piece : pieces) size += piece.size();
    return size;
}

void require_size_within(const std::string& name, std::size_t bytes, std::size_t most_megabytes) {
    if (bytes > most_megabytes << 20U)
        throw InputError("{} is over the limit of {} MB", name, most_megabytes);
}

MappedFile::MappedFile(const fs::path& path, std::optional<std::size_t> most_megabytes) {
    std::error_code error;
    const std::size_t size = fs::file_size(path, error);
    if (error) throw InputError("cannot read {}: {}", path.string(), error.message());
    if (most_megabytes) require_size_within(path.string(), size, *most_megabytes);
    if (size == 0) return;
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
    void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    const int cause = errno;
    close(descriptor);
    if (memory == MAP_FAILED) throw MachineError("cannot read {}: {}", path.string(), std::strerror(cause));
    memory_ = {memory, [size](void* p) { munmap(p, size); }};
    size_ = size;
}

std::string read_text(const fs::path& path) {
    return std::string(MappedFile(path).text());
}

OutputFile::OutputFile(fs::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "wb"), std::fclose) {
    if (!file_) fail();
}

void OutputFile::write(ByteView bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void OutputFile::close() {
    if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::fail() const {
    throw MachineError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

RandomAccessFile::RandomAccessFile(fs::path path)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    require(descriptor_ >= 0);
}

RandomAccessFile::~RandomAccessFile() {
    close(descriptor_);
}

void RandomAccessFile::read(std::int64_t offset, std::span<std::uint8_t> bytes) const {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    require(count >= 0);
    std::ranges::fill(bytes.subspan(count), 0);
}

void RandomAccessFile::write(std::int64_t offset, ByteView bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
        require(count > 0);
        offset += count;
        bytes = bytes.subspan(count);
    }
}

void RandomAccessFile::sync() const {
    require(fdatasync(descriptor_) == 0);
}

void RandomAccessFile::require(bool succeeded) const {
    if (!succeeded) throw MachineError("cannot write {}: {}", path_.string(), std::strerror(errno));
}

void write_file(const fs::path& path, const ByteChunks& pieces) {
    fs::create_directories(fs::absolute(path).parent_path());
    OutputFile file(path);
    for (const ByteView piece : pieces) file.write(piece);
    file.close();
}

void require_free_space(const fs::path& target, double bytes) {
    fs::path folder = fs::absolute(target);
    while (!fs::is_directory(folder)) folder = folder.parent_path();
    const auto free = static_cast<double>(fs::space(folder).available);
    if (bytes > free) {
        throw InputError("{} needs about {:.0f} MB, and its disk has {:.0f} MB free", target.string(),
                         bytes / 1e6, free / 1e6);
    }
}

std::string hash_of(const ByteChunks& pieces) {
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    for (const ByteView piece : pieces) XXH3_64bits_update(&state, piece.data(), piece.size());
    return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

std::string hash_of_file(const fs::path& path) {
    // In pieces that are given back as they are read, so that a huge file takes no memory.
    constexpr std::size_t piece_bytes = std::size_t{16} << 20U;
    const MappedFile file(path);
    XXH3_state_t state{};
    XXH3_64bits_reset(&state);
    for (ByteView rest = file.bytes(); !rest.empty();) {
        const ByteView piece = rest.first(std::min(piece_bytes, rest.size()));
        XXH3_64bits_update(&state, piece.data(), piece.size());
        madvise(const_cast<std::uint8_t*>(piece.data()), piece.size(), MADV_DONTNEED);
        rest = rest.subspan(piece.size());
    }
    return fmt::format("{:016x}", XXH3_64bits_digest(&state));
}

}  // namespace moonsite

// Reading and writing whole files, with every failure reported by name.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "moonsite/core/memory.h"

namespace moonsite {

namespace fs = std::filesystem;

/// Bytes to be written one after another, without first being joined.
using ByteChunks = std::vector<ByteView>;

std::size_t size_of(const ByteChunks& pieces);

/// Throws InputError, naming `name` and the limit, if there are too many `bytes`.
void require_size_within(const std::string& name, std::size_t bytes, std::size_t most_megabytes);

/// A file's bytes, paged in as they are touched. Throws InputError if it cannot be read, or is too large.
class MappedFile {
public:
    explicit MappedFile(const fs::path& path, std::optional<std::size_t> most_megabytes = {});

    ByteView bytes() const { return {static_cast<const std::uint8_t*>(memory_.get()), size_}; }
    std::string_view text() const { return {static_cast<const char*>(memory_.get()), size_}; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

std::string read_text(const fs::path& path);

/// A new file. Throws MachineError on any failure, so call `close` to learn of the last.
class OutputFile {
public:
    explicit OutputFile(fs::path path);

    void write(ByteView bytes);
    void close();

private:
    [[noreturn]] void fail() const;

    fs::path path_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// A file, made if absent, that any thread may read and write anywhere. Throws MachineError on any failure.
class RandomAccessFile {
public:
    explicit RandomAccessFile(fs::path path);
    RandomAccessFile(const RandomAccessFile&) = delete;
    RandomAccessFile& operator=(const RandomAccessFile&) = delete;
    ~RandomAccessFile();

    /// What lies past the end of the file reads as zeros.
    void read(std::int64_t offset, std::span<std::uint8_t> bytes) const;
    void write(std::int64_t offset, ByteView bytes) const;

    /// Returns when the disk has it all.
    void sync() const;

private:
    void require(bool succeeded) const;

    fs::path path_;
    int descriptor_;
};

/// Makes the folders above `path` too.
void write_file(const fs::path& path, const ByteChunks& pieces);

/// Refuses an output that cannot fit on the disk that will hold `target`.
void require_free_space(const fs::path& target, double bytes);

/// XXH3, as 16 hexadecimal digits.
std::string hash_of(const ByteChunks& pieces);
std::string hash_of_file(const fs::path& path);

}  // namespace moonsite

#include "moonsite/io/ownership.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <cassert>
#include <fstream>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/io/folder_lock.h"

namespace moonsite {
namespace {

/// A line of a file's entry in the ledger. An entry has two only while the file is being replaced.
struct Version {
    Digest digest;
    std::uintmax_t bytes = 0;
    std::string recipe;

    std::string line() const {
        return fmt::format("{} {} {} {}\n", digest.hash, digest.piece_bytes, bytes, recipe);
    }
};

/// The folder's own, unless it has none and the ledger of a folder above has a branch for it.
fs::path ledger_of(const fs::path& folder) {
    constexpr int deepest_branch = 3;
    std::error_code unreadable;
    fs::path above = folder;
    for (int depth = 0; depth <= deepest_branch; ++depth, above = above.parent_path()) {
        fs::path ledger = above / ledger_name;
        if (depth > 0) ledger /= folder.lexically_relative(above);
        if (fs::is_directory(ledger, unreadable)) return ledger;
        if (above == above.parent_path()) break;
    }
    return folder / ledger_name;
}

fs::path entry_of(const fs::path& file) {
    return ledger_of(file.parent_path()) / (file.filename().string() + ".xxh3");
}

std::vector<Version> read_entry(const fs::path& file) {
    std::vector<Version> versions;
    std::ifstream entry(entry_of(file));
    Version version;
    while (entry >> version.digest.hash >> version.digest.piece_bytes >> version.bytes &&
           std::getline(entry.ignore(), version.recipe))
        versions.push_back(version);
    return versions;
}

void write_entry(const fs::path& file, const std::string& lines, const fs::path& scratch) {
    const fs::path entry = entry_of(file);
    // Whoever may write in the folder must be able to write in its ledger.
    if (fs::create_directory(entry.parent_path())) copy_access(file.parent_path(), entry.parent_path());
    write_file(scratch, {bytes_of(lines)});
    fs::rename(scratch, entry);
}

// Reading a huge raster again would cost a good part of making it. So, much as in Git's index, an entry's
// modification time is set to its file's change time, which every write, rename or `touch` moves and which no
// program can set.

constexpr std::uintmax_t always_hashed_bytes = 1U << 20U;

/// So that its modification time is before its change time, however coarse the file system's clock.
void backdate(const fs::path& file) {
    std::error_code unsupported;
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::nanoseconds(1), unsupported);
}

void seal_entry(const fs::path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return;
    const std::array times{status.st_ctim, status.st_ctim};
    utimensat(AT_FDCWD, entry_of(file).c_str(), times.data(), 0);
}

bool is_sealed(const fs::path& file) {
    struct stat status{};
    struct stat entry{};
    if (stat(file.c_str(), &status) != 0 || stat(entry_of(file).c_str(), &entry) != 0) return false;
    const auto instant = [](const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); };
    // A write within the clock's tick of the sealing leaves the change time alone, but makes these two equal.
    return instant(entry.st_mtim) == instant(status.st_ctim) &&
           instant(status.st_mtim) < instant(status.st_ctim);
}

bool has_digest(const fs::path& file, const Digest& digest) {
    return digest.hash ==
           (digest.piece_bytes == 0 ? hash_of_file(file) : digest_in_pieces(file, digest.piece_bytes).hash);
}

/// Of a mapped file, so that a huge one takes no memory.
void give_back_pages(ByteView bytes) {
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(bytes.data()) % getpagesize();
    madvise(const_cast<std::uint8_t*>(bytes.data()) - into_page, bytes.size() + into_page, MADV_DONTNEED);
}

struct Finding {
    Ownership ownership;
    Version version{};  ///< If it is ours.
};

/// Of a resolved path, in a folder that the caller has locked.
Finding examine(const fs::path& file, std::string_view listed_hash) {
    if (!fs::exists(file)) return {Ownership::vacant};
    if (!fs::is_regular_file(file)) return {Ownership::foreign};
    const std::uintmax_t bytes = fs::file_size(file);
    if (bytes == 0) return {Ownership::vacant};

    std::vector<Version> versions = read_entry(file);
    if (versions.size() == 1 && versions[0].bytes == bytes && bytes > always_hashed_bytes && is_sealed(file))
        return {Ownership::ours, versions[0]};
    const Digest listed{std::string(listed_hash)};
    if (!listed_hash.empty()) versions.push_back({listed, bytes, ""});
    if (versions.empty() || access(file.c_str(), R_OK) != 0) return {Ownership::foreign};
    for (const Version& version : versions) {
        if (version.bytes == bytes && has_digest(file, version.digest)) return {Ownership::ours, version};
    }
    return {Ownership::edited};
}

Finding examine_in_turn(const fs::path& path, std::string_view listed_hash) {
    if (!fs::exists(path)) return {Ownership::vacant};
    const fs::path file = resolved(path);
    const FolderLock turn(file.parent_path(), LOCK_SH);
    return examine(file, listed_hash);
}

void require_plain_file(const fs::path& file) {
    if (!file.has_filename() || (fs::exists(file) && !fs::is_regular_file(file)))
        throw InputError("{} is not a plain file; name a file to write", file.string());
}

void require_ours(const fs::path& file, Ownership ownership) {
    if (ownership != Ownership::edited && ownership != Ownership::foreign) return;
    throw InputError("{} {}; move it, write somewhere else, or give --force to replace it", file.string(),
                     ownership == Ownership::edited ? "has been edited since Moonsite wrote it"
                                                    : "was not written by Moonsite, or its record is gone");
}

}  // namespace

fs::path resolved(const fs::path& path) {
    const fs::path whole = fs::weakly_canonical(fs::absolute(path));
    return whole.has_filename() ? whole : whole.parent_path();
}

void require_folders_above(const fs::path& path) {
    for (fs::path above = fs::absolute(path).parent_path(); !fs::is_directory(above);
         above = above.parent_path()) {
        if (fs::exists(above))
            throw InputError("cannot write {}: {} is not a folder", path.string(), above.string());
    }
}

Ownership ownership_of(const fs::path& file, std::string_view listed_hash) {
    return examine_in_turn(file, listed_hash).ownership;
}

void require_replaceable(const fs::path& file, Overwrite overwrite, std::string_view listed_hash) {
    require_plain_file(file);
    if (overwrite == Overwrite::only_ours) require_ours(file, ownership_of(file, listed_hash));
}

bool is_made_by(const fs::path& file, std::string_view recipe) {
    const Finding finding = examine_in_turn(file, {});
    return finding.ownership == Ownership::ours && finding.version.recipe == recipe;
}

Digest digest_in_pieces(const fs::path& file, std::size_t piece_bytes, std::span<const std::string> known) {
    const MappedFile mapped(file);
    const std::size_t bytes = mapped.bytes().size();
    std::vector<std::string> hashes((bytes + piece_bytes - 1) / piece_bytes);
    assert(known.size() <= hashes.size());
    std::ranges::copy_backward(known, hashes.end());
    parallel_for(hashes.size(), [&](std::size_t n) {
        if (!hashes[n].empty()) return;
        const std::size_t end = bytes - (hashes.size() - 1 - n) * piece_bytes;
        const ByteView piece = mapped.bytes().first(end).last(std::min(end, piece_bytes));
        hashes[n] = hash_of({piece});
        give_back_pages(piece);
    });
    ByteChunks all;
    for (const std::string& hash : hashes) all.push_back(bytes_of(hash));
    return {hash_of(all), piece_bytes};
}

void publish(const StagedFile& staged, const fs::path& target, Overwrite overwrite,
             std::string_view listed_hash) {
    assert(staged.recipe.find('\n') == std::string::npos);
    require_plain_file(target);
    const fs::path file = resolved(target);
    const FolderLock turn(file.parent_path(), LOCK_EX);
    // The file may have been edited while the work was done.
    const Finding old = examine(file, listed_hash);
    if (overwrite == Overwrite::only_ours) require_ours(target, old.ownership);
    backdate(staged.path);
    copy_access(file, staged.path);

    // The ledger vouches for both versions until the new one is in place.
    const std::string line = Version{staged.digest, fs::file_size(staged.path), staged.recipe}.line();
    const std::string old_line = old.ownership == Ownership::ours ? old.version.line() : "";
    const fs::path scratch = staged.path.string() + ".xxh3";
    write_entry(file, line + old_line, scratch);
    fs::rename(staged.path, file);
    if (!old_line.empty()) write_entry(file, line, scratch);
    seal_entry(file);
}

bool remove_if_ours(const fs::path& file, std::string_view listed_hash) {
    const FolderLock turn(fs::absolute(file).parent_path(), LOCK_EX);
    if (examine(file, listed_hash).ownership != Ownership::ours) return false;
    fs::remove(file);
    std::error_code absent_or_in_use;
    const fs::path entry = entry_of(file);
    fs::remove(entry, absent_or_in_use);
    fs::remove(entry.parent_path(), absent_or_in_use);
    return true;
}

void copy_access(const fs::path& model, const fs::path& file) {
    struct stat status{};
    if (stat(model.c_str(), &status) != 0) return;
    constexpr auto same_owner = static_cast<uid_t>(-1);
    const bool has_group = chown(file.c_str(), status.st_uid, status.st_gid) == 0 ||
                           chown(file.c_str(), same_owner, status.st_gid) == 0;

    constexpr const char* access_list = "system.posix_acl_access";
    std::array<char, 4096> list{};
    if (const ssize_t size = getxattr(model.c_str(), access_list, list.data(), list.size()); size > 0)
        setxattr(file.c_str(), access_list, list.data(), size, 0);

    // What one group was allowed is not passed on to another, which gets no more than everybody.
    const mode_t withheld = has_group ? 0 : S_IRWXG & ~((status.st_mode & S_IRWXO) << 3U);
    chmod(file.c_str(), status.st_mode & ALLPERMS & ~withheld);
}

}  // namespace moonsite

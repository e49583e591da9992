// The rule for every output: a file is replaced or removed only if Moonsite wrote it and its content is
// unchanged since.
//
// The proof is a hash. Beside its outputs, a folder has a hidden ledger with one small entry for each, so any
// number of processes can write there and none reads more than it needs. A hash that a manifest or a sidecar
// lists serves as well.
#pragma once

#include <span>

#include "moonsite/io/files.h"

namespace moonsite {

inline constexpr const char* ledger_name = ".moonsite_hashes";

enum class Overwrite : std::uint8_t {
    only_ours,  ///< What Moonsite wrote and nobody has changed.
    any_file,   ///< --force. Never a folder or a device.
};

enum class Ownership : std::uint8_t {
    vacant,   ///< Nothing is there, or an empty file.
    ours,     ///< Written by Moonsite, and unchanged.
    edited,   ///< Moonsite wrote something else under that name.
    foreign,  ///< Nothing shows that Moonsite wrote it.
};

/// `listed_hash` is what a manifest or a sidecar says of the file, if one does.
Ownership ownership_of(const fs::path& file, std::string_view listed_hash = {});

/// Throws InputError, naming the file, unless the rule lets it be replaced.
void require_replaceable(const fs::path& file, Overwrite overwrite, std::string_view listed_hash = {});

/// Whether the file is ours, unchanged, and was published with this recipe. A large file is read only if
/// something has touched it since.
bool is_made_by(const fs::path& file, std::string_view recipe);

/// A hash of a file's content.
struct Digest {
    std::string hash;
    std::size_t piece_bytes = 0;  ///< 0 if it is `hash_of_file`.
};

/// The hash of the hashes of the file's pieces, which all threads share. Pieces are counted back from the
/// end, so that a header does not shift them off a raster's blocks. A writer that has already hashed the last
/// pieces gives those hashes, in the file's order; an empty one is computed.
Digest digest_in_pieces(const fs::path& file, std::size_t piece_bytes,
                        std::span<const std::string> known = {});

/// A finished file that waits on the file system of its target, in a folder that no other process uses.
struct StagedFile {
    fs::path path;
    Digest digest;
    std::string recipe{};  ///< One line that stands for all that decided its content.
};

/// Renames the file onto `target`, whose mode and group it takes, and enters it in the ledger. After a kill
/// at any moment the target is whole, old or new, and still known as ours. Throws as `require_replaceable`
/// does.
void publish(const StagedFile& staged, const fs::path& target, Overwrite overwrite,
             std::string_view listed_hash = {});

/// Removes the file and its entry if it is ours and unchanged, and returns whether it did.
bool remove_if_ours(const fs::path& file, std::string_view listed_hash = {});

/// Gives `file` the mode, owner, group and access list of `model`, as far as this user may. Does nothing if
/// there is no `model`.
void copy_access(const fs::path& model, const fs::path& file);

/// Throws InputError if a file stands where a folder above `path` should be.
void require_folders_above(const fs::path& path);

/// Absolute, with links followed and no final slash.
fs::path resolved(const fs::path& path);

}  // namespace moonsite

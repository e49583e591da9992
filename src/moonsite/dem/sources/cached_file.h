// A file on the web, and the parts of it that the cache holds.
//
// The parts lie at their own offsets in a sparse file under parts/, beside a journal that lists them. Only a
// file that is whole appears in the folder above, so nothing partial can be taken for whole.
#pragma once

#include "moonsite/core/error.h"
#include "moonsite/dem/sources/http.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// The server has no such file.
class AbsentFile : public MachineError {
public:
    using MachineError::MachineError;
};

/// The file changed on the server, so the parts that were held have been dropped.
class ChangedFile : public MachineError {
public:
    using MachineError::MachineError;
};

/// Told the count of each batch of new bytes.
using ByteCounter = std::function<void(std::int64_t)>;

class CachedFile {
public:
    /// Gets the first bytes unless they are held. Files from one folder of a server share a folder here, so
    /// that a label finds its data. Throws InputError, and keeps nothing, if the file is too large.
    CachedFile(std::string address, const fs::path& cache, std::size_t most_megabytes);

    const std::string& address() const { return address_; }
    const FileFacts& facts() const { return facts_; }
    ByteRange all() const { return {0, facts_.length}; }

    /// Of the file's full length, with zeros where nothing is held.
    const fs::path& parts() const { return parts_; }

    /// How many bytes `get` would download.
    std::int64_t cost_of(ByteRange range) const;

    /// Downloads what is not held, and tries again while that gets anywhere. Throws MachineError, naming the
    /// address; what did arrive is kept.
    void get(ByteRange range, const ByteCounter& count = {});

    /// The path of the whole file, all of which must be held.
    fs::path whole() const;

    /// Forgets it all.
    void discard();

private:
    std::vector<ByteRange> gaps_in(ByteRange range) const;
    std::int64_t held_bytes() const;
    void hold(ByteRange range);
    HttpFailure request(ByteRange range, const ByteCounter& count);
    [[noreturn]] void start_anew();
    void read_journal();
    void write_journal() const;

    std::string address_;
    fs::path parts_;
    std::size_t most_megabytes_;
    FileFacts facts_;
    std::vector<ByteRange> held_;  ///< In order, and apart.
};

/// The name of the file at an address, without its query.
std::string file_name_in(const std::string& address);

/// The address of another file in the same folder.
std::string sibling_of(const std::string& address, const std::string& name);

}  // namespace moonsite

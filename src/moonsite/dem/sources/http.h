// One request for a stretch of a file, through libcurl. This is the only code that touches the network.
#pragma once

#include <functional>
#include <string>

#include "moonsite/core/memory.h"

namespace moonsite {

struct ByteRange {
    std::int64_t begin = 0;
    std::int64_t end = 0;

    std::int64_t size() const { return end - begin; }
};

/// What a server says of a file.
struct FileFacts {
    std::int64_t length = 0;
    std::string version{};  ///< Changes when the file does; may be empty.
    bool takes_ranges = false;
};

struct HttpReceiver {
    std::function<void(const FileFacts&)> on_facts;  ///< Before any bytes.
    std::function<void(std::int64_t offset, ByteView bytes)> on_bytes;
};

struct HttpFailure {
    std::string cause{};         ///< Empty if all went well.
    bool may_pass = false;       ///< Whether to try again.
    bool is_absent = false;      ///< The server has no such file.
    bool is_beyond_end = false;  ///< The file is shorter than was thought.
    double wait_s = 0;           ///< If the server asked for a pause.
};

/// A server that takes no ranges sends the file from its start, and is cut off at the end of `wanted`. What
/// the receiver throws comes through. Throws InputError if `address` is not one.
HttpFailure http_get(const std::string& address, ByteRange wanted, const HttpReceiver& receiver);

}  // namespace moonsite

// A web server on loopback that fails in the ways that archives do.
#pragma once

#include <atomic>
#include <limits>
#include <thread>

#include "moonsite/io/files.h"

namespace moonsite::testing {

/// Serves the files under a folder, one request at a time.
class Server {
public:
    explicit Server(fs::path folder);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    ~Server();

    /// "http://127.0.0.1:PORT"
    const std::string& address() const { return address_; }

    static constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

    std::atomic<bool> takes_ranges = true;
    std::atomic<bool> states_length = true;
    std::atomic<int> busy_replies = 0;                 ///< So many requests get 503.
    std::atomic<std::int64_t> cut_after = unlimited;   ///< Bytes of each body.
    std::atomic<std::int64_t> bytes_left = unlimited;  ///< Then every body is cut at once.
    std::atomic<std::int64_t> length_error = 0;        ///< Added to the length that it states.

    std::atomic<int> requests = 0;
    std::atomic<std::int64_t> bytes_sent = 0;

private:
    void answer(int connection);

    fs::path folder_;
    int socket_;
    std::string address_;
    std::thread thread_;
};

}  // namespace moonsite::testing

#include "server.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <regex>

#include "moonsite/core/error.h"

namespace moonsite::testing {

Server::Server(fs::path folder)
    : folder_(std::move(folder)), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in place{};
    place.sin_family = AF_INET;
    place.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* name = reinterpret_cast<sockaddr*>(&place);
    socklen_t size = sizeof(place);
    if (bind(socket_, name, size) != 0 || listen(socket_, 8) != 0 || getsockname(socket_, name, &size) != 0)
        throw MachineError("cannot listen on loopback");
    address_ = fmt::format("http://127.0.0.1:{}", ntohs(place.sin_port));
    thread_ = std::thread([this] {
        for (int connection = 0; (connection = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;
             close(connection))
            answer(connection);
    });
}

Server::~Server() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
}

void Server::answer(int connection) {
    std::string request;
    std::array<char, 1024> buffer{};
    while (!request.ends_with("\r\n\r\n")) {
        const ssize_t count = recv(connection, buffer.data(), buffer.size(), 0);
        if (count <= 0) return;
        request.append(buffer.data(), count);
    }
    ++requests;
    const auto say = [&](std::string_view text) {
        return send(connection, text.data(), text.size(), MSG_NOSIGNAL);
    };
    const auto say_only = [&](std::string_view status) {
        say(fmt::format("HTTP/1.1 {}\r\nContent-Length: 5\r\n\r\nSorry", status));
    };

    const std::size_t start = request.find('/') + 1;
    const std::string path = request.substr(start, request.find_first_of(" ?", start) - start);
    if (path.starts_with("moved/")) return say_only("302 Found\r\nLocation: " + path.substr(path.find('/')));
    if (busy_replies > 0) {
        --busy_replies;
        return say_only("503 Service Unavailable");
    }
    if (!fs::is_regular_file(folder_ / path)) return say_only("404 Not Found");

    const MappedFile file(folder_ / path);
    const std::int64_t length = std::ssize(file.text()) + length_error;
    std::int64_t begin = 0;
    std::int64_t end = length;
    std::string head = "HTTP/1.1 200 OK\r\n";
    if (std::smatch range;
        takes_ranges && std::regex_search(request, range, std::regex(R"(Range: bytes=(\d+)-(\d+))"))) {
        begin = std::stoll(range.str(1));
        end = std::min<std::int64_t>(std::stoll(range.str(2)) + 1, length);
        if (begin >= length) return say_only("416 Range Not Satisfiable");
        head = fmt::format("HTTP/1.1 206 Partial Content\r\nContent-Range: bytes {}-{}/{}\r\n", begin,
                           end - 1, length);
    }
    if (states_length) head += fmt::format("Content-Length: {}\r\n", end - begin);
    say(fmt::format("{}ETag: \"{}\"\r\n\r\n", head,
                    fs::last_write_time(folder_ / path).time_since_epoch().count()));

    const std::string_view body =
        file.text().substr(std::min(begin, std::ssize(file.text())),
                           std::min({end - begin, cut_after.load(), bytes_left.load()}));
    bytes_left -= std::ssize(body);
    bytes_sent += std::ssize(body);
    say(body);
}

}  // namespace moonsite::testing

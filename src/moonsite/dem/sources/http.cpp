#include "moonsite/dem/sources/http.h"

#include <curl/curl.h>

#include <array>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/interrupt.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

constexpr long whole_content = 200;
constexpr long partial_content = 206;

/// A reply as it arrives. libcurl's callbacks may not throw, so an exception waits here.
struct Transfer {
    CURL* curl;
    ByteRange wanted;
    const HttpReceiver* receiver;
    std::map<std::string, std::string> headers{};
    std::optional<ByteRange> coming{};  ///< What is left of the body, once it has begun.
    std::string fault{};
    std::exception_ptr thrown{};

    long status() const {
        long code = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &code);
        return code;
    }

    bool is_complete() const { return coming && coming->size() <= 0; }

    /// Without a length, a connection that is cut could not be told from the file's end.
    bool begin_body() {
        FileFacts facts{
            .version = headers.contains("last-modified") ? headers["last-modified"] : headers["etag"],
            .takes_ranges = status() == partial_content};
        // As in "bytes 0-99/1234".
        const std::string range = replaced(replaced(headers["content-range"], "bytes", ""), "/", "-");
        const std::vector<std::string_view> fields = split(range, '-');
        const auto number = [](std::string_view text) {
            return static_cast<std::int64_t>(std::clamp(parse_number(text).value_or(-1), -1.0, 1e15));
        };
        ByteRange body{0, number(headers["content-length"])};
        facts.length = body.end;
        if (facts.takes_ranges) {
            body = fields.size() == 3 ? ByteRange{number(fields[0]), number(fields[1]) + 1} : ByteRange{};
            facts.length = number(fields.back());
        }
        if (body.begin < 0 || body.size() <= 0 || body.end > facts.length) {
            fault = "the server does not say how long the file is";
            return false;
        }
        coming = {body.begin, std::min(body.end, wanted.end)};
        receiver->on_facts(facts);
        return true;
    }

    /// Whether to go on.
    bool receive(ByteView bytes) {
        if (status() != whole_content && status() != partial_content) return false;
        if ((!coming && !begin_body()) || is_complete()) return false;
        const ByteView used = bytes.first(std::min<std::size_t>(bytes.size(), coming->size()));
        receiver->on_bytes(coming->begin, used);
        coming->begin += std::ssize(used);
        return used.size() == bytes.size();
    }
};

std::size_t on_header(char* text, std::size_t /*one*/, std::size_t size, void* transfer) {
    std::map<std::string, std::string>& headers = static_cast<Transfer*>(transfer)->headers;
    const std::string_view line(text, size);
    // A redirection's headers are not the file's.
    if (line.starts_with("HTTP/")) headers.clear();
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
        headers[lower_case(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    return size;
}

std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* state) {
    Transfer& transfer = *static_cast<Transfer*>(state);
    try {
        return transfer.receive({reinterpret_cast<const std::uint8_t*>(bytes), size}) ? size : 0;
    } catch (...) {
        transfer.thrown = std::current_exception();
        return 0;
    }
}

/// libcurl calls it at least once a second, even while the server is silent.
int on_progress(void* state, curl_off_t /*to_get*/, curl_off_t /*got*/, curl_off_t /*to_send*/,
                curl_off_t /*sent*/) {
    try {
        stop_if_interrupted();
        return 0;
    } catch (const Interrupted&) {
        static_cast<Transfer*>(state)->thrown = std::current_exception();
        return 1;
    }
}

}  // namespace

HttpFailure http_get(const std::string& address, ByteRange wanted, const HttpReceiver& receiver) {
    const std::unique_ptr<CURL, void (*)(CURL*)> session(curl_easy_init(), curl_easy_cleanup);
    CURL* curl = session.get();
    if (curl == nullptr) throw MachineError("cannot start libcurl");
    Transfer transfer{curl, wanted, &receiver};
    std::array<char, CURL_ERROR_SIZE> message{};
    curl_easy_setopt(curl, CURLOPT_URL, replaced(address, " ", "%20").c_str());
    curl_easy_setopt(curl, CURLOPT_RANGE, fmt::format("{}-{}", wanted.begin, wanted.end - 1).c_str());
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Moonsite/" MOONSITE_VERSION);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 30L);
    // A minute of silence counts as a cut.
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, 60L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, message.data());
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);

    const CURLcode result = curl_easy_perform(curl);
    if (transfer.thrown) std::rethrow_exception(transfer.thrown);
    if (transfer.is_complete()) return {};
    if (!transfer.fault.empty()) return {.cause = transfer.fault};
    const long status = transfer.status();
    if (result == CURLE_URL_MALFORMAT && status == 0) throw InputError("{} is not an address", address);
    // A status that brings no file. After a redirection that failed, libcurl's own message says more.
    const bool is_final = result == CURLE_OK || result == CURLE_WRITE_ERROR;
    if (status >= 400 || (is_final && status != whole_content && status != partial_content)) {
        constexpr long forbidden = 403;  // A bucket's word for a file that it lacks.
        constexpr long not_found = 404;
        constexpr long range_not_satisfiable = 416;
        constexpr long too_many_requests = 429;
        return {.cause = fmt::format("the server answered {}", status),
                .may_pass = status >= 500 || status == too_many_requests,
                .is_absent = status == not_found || status == forbidden,
                .is_beyond_end = status == range_not_satisfiable,
                .wait_s = parse_number(transfer.headers["retry-after"]).value_or(0)};
    }
    if (result == CURLE_OK && transfer.headers["content-length"] == "0")
        return {.cause = "the file is empty"};
    if (result == CURLE_OK) return {.cause = "the server sent less than it promised", .may_pass = true};
    return {.cause = message[0] != '\0' ? message.data() : curl_easy_strerror(result),
            .may_pass = result != CURLE_URL_MALFORMAT && result != CURLE_TOO_MANY_REDIRECTS &&
                        result != CURLE_PEER_FAILED_VERIFICATION};
}

}  // namespace moonsite

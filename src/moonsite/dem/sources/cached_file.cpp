#include "moonsite/dem/sources/cached_file.h"

#include <cassert>
#include <nlohmann/json.hpp>
#include <thread>

#include "moonsite/core/interrupt.h"
#include "moonsite/io/atomic_output.h"

namespace moonsite {
namespace {

/// Enough for a label, or for a GeoTIFF's table of strips.
constexpr std::int64_t head_bytes = 256 << 10;

/// A run that is killed loses no more than this.
constexpr std::int64_t journal_every_bytes = 16 << 20;

constexpr int most_fruitless_tries = 4;

/// In short steps, so that it can be interrupted.
void pause_for(double seconds) {
    constexpr int steps_per_second = 10;
    for (int step = 0; step < seconds * steps_per_second; ++step) {
        stop_if_interrupted();
        std::this_thread::sleep_for(std::chrono::duration<double>(1.0 / steps_per_second));
    }
}

/// Where in an address its file's name begins and ends.
std::pair<std::size_t, std::size_t> name_span(const std::string& address) {
    const std::size_t end = std::min(address.find_first_of("?#"), address.size());
    return {address.rfind('/', end - 1) + 1, end};
}

fs::path parts_path(const std::string& address, const fs::path& cache) {
    const std::string given = file_name_in(address);
    constexpr std::size_t longest_name = 150;  // A file system allows 255, and the journal's adds to it.
    std::string name = given.substr(given.size() - std::min(given.size(), longest_name));
    const auto is_odd = [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; };
    std::ranges::replace_if(name, is_odd, '_');
    // Two names that differ only in what was lost must not share a file.
    if (name != given) name.insert(0, hash_of({bytes_of(given)}) + "_");
    if (name.empty() || name[0] == '.' || name == "parts") name.insert(0, "file");
    return cache / hash_of({bytes_of(sibling_of(address, ""))}) / "parts" / name;
}

fs::path journal_of(fs::path parts) {
    return parts += ".journal";
}

fs::path whole_of(const fs::path& parts) {
    return parts.parent_path().parent_path() / parts.filename();
}

}  // namespace

std::string file_name_in(const std::string& address) {
    const auto [begin, end] = name_span(address);
    return address.substr(begin, end - begin);
}

std::string sibling_of(const std::string& address, const std::string& name) {
    const auto [begin, end] = name_span(address);
    return address.substr(0, begin) + name + address.substr(end);
}

CachedFile::CachedFile(std::string address, const fs::path& cache, std::size_t most_megabytes)
    : address_(std::move(address)), parts_(parts_path(address_, cache)), most_megabytes_(most_megabytes) {
    read_journal();
    get({0, head_bytes});
}

std::vector<ByteRange> CachedFile::gaps_in(ByteRange range) const {
    if (facts_.length > 0) range.end = std::min(range.end, facts_.length);
    std::vector<ByteRange> gaps;
    for (const ByteRange& part : held_) {
        if (const ByteRange before{range.begin, std::min(part.begin, range.end)}; before.size() > 0)
            gaps.push_back(before);
        range.begin = std::max(range.begin, part.end);
    }
    if (range.size() > 0) gaps.push_back(range);
    return gaps;
}

std::int64_t CachedFile::held_bytes() const {
    std::int64_t bytes = 0;
    for (const ByteRange& part : held_) bytes += part.size();
    return bytes;
}

void CachedFile::hold(ByteRange range) {
    std::erase_if(held_, [&](const ByteRange& part) {
        if (part.end < range.begin || part.begin > range.end) return false;
        range = {std::min(range.begin, part.begin), std::max(range.end, part.end)};
        return true;
    });
    held_.insert(std::ranges::upper_bound(held_, range.begin, {}, &ByteRange::begin), range);
}

std::int64_t CachedFile::cost_of(ByteRange range) const {
    std::int64_t bytes = 0;
    for (const ByteRange& gap : gaps_in(range)) bytes = facts_.takes_ranges ? bytes + gap.size() : gap.end;
    return bytes;
}

void CachedFile::get(ByteRange range, const ByteCounter& count) {
    int fruitless = 0;
    for (std::vector<ByteRange> gaps = gaps_in(range); !gaps.empty(); gaps = gaps_in(range)) {
        const std::int64_t before = held_bytes();
        const HttpFailure failure = request(facts_.takes_ranges ? gaps.front() : gaps.back(), count);
        fruitless = held_bytes() > before ? 0 : fruitless + 1;
        if (fruitless == 0) continue;

        const std::string cause =
            failure.cause.empty() ? "the server sent another part of it" : failure.cause;
        if (failure.is_absent) throw AbsentFile("cannot download {}: {}", address_, cause);
        if (!failure.may_pass || fruitless == most_fruitless_tries) {
            throw MachineError("cannot download {}: {}{}", address_, cause,
                               held_.empty() ? "" : ". What arrived is kept for the next run");
        }
        pause_for(std::clamp(failure.wait_s, std::ldexp(0.25, fruitless), 60.0));
    }
}

HttpFailure CachedFile::request(ByteRange range, const ByteCounter& count) {
    std::optional<RandomAccessFile> file;
    std::int64_t unrecorded = 0;
    const auto record = [&] {
        // The journal may never list bytes that the disk does not have.
        file->sync();
        write_journal();
        unrecorded = 0;
    };
    const auto on_facts = [&](const FileFacts& facts) {
        require_size_within(address_, facts.length, most_megabytes_);
        if (!held_.empty() && (facts.length != facts_.length || facts.version != facts_.version))
            start_anew();
        facts_ = facts;
        fs::create_directories(parts_.parent_path());
        file.emplace(parts_);
        fs::resize_file(parts_, facts_.length);
    };
    const auto on_bytes = [&](std::int64_t offset, ByteView bytes) {
        file->write(offset, bytes);
        hold({offset, offset + std::ssize(bytes)});
        if (count) count(std::ssize(bytes));
        unrecorded += std::ssize(bytes);
        if (unrecorded >= journal_every_bytes) record();
    };
    HttpFailure failure = http_get(address_, range, {on_facts, on_bytes});
    if (unrecorded > 0) record();
    if (failure.is_beyond_end && held_.empty()) return {.cause = "the file is empty"};
    if (failure.is_beyond_end) start_anew();
    return failure;
}

void CachedFile::start_anew() {
    discard();
    throw ChangedFile("cannot download {}: the server keeps changing its length or its date", address_);
}

fs::path CachedFile::whole() const {
    assert(gaps_in(all()).empty());
    fs::path path = whole_of(parts_);
    if (fs::exists(path)) return path;
    fs::create_symlink(fs::path("parts") / parts_.filename(), path);
    return path;
}

void CachedFile::discard() {
    for (const fs::path& file : {whole_of(parts_), journal_of(parts_), parts_}) fs::remove(file);
    held_.clear();
    facts_ = {};
}

void CachedFile::read_journal() {
    try {
        const auto journal = nlohmann::json::parse(read_text(journal_of(parts_)));
        facts_ = {journal.at("length"), journal.at("version"), journal.at("takes_ranges")};
        for (const auto& part : journal.at("held")) hold({part.at(0), part.at(1)});
        const bool is_ours = journal.at("address") == hash_of({bytes_of(address_)});
        if (is_ours && static_cast<std::int64_t>(fs::file_size(parts_)) == facts_.length) return;
    } catch (const std::exception&) {
        facts_ = {};
    }
    // Without a journal that fits, nothing is known to be held.
    discard();
}

void CachedFile::write_journal() const {
    // An address may hold a password, so only its hash is kept.
    nlohmann::json journal{{"address", hash_of({bytes_of(address_)})},
                           {"length", facts_.length},
                           {"version", facts_.version},
                           {"takes_ranges", facts_.takes_ranges},
                           {"held", nlohmann::json::array()}};
    for (const ByteRange& part : held_) journal["held"].push_back({part.begin, part.end});
    const std::string text = journal.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    replace_file(journal_of(parts_), {bytes_of(text)});
}

}  // namespace moonsite

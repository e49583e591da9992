#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <vector>

namespace moonsite {

struct Lap {
    std::string stage;
    double seconds;
};

/// Wall time of the stages of a command.
class Stopwatch {
public:
    /// Ends the stage that began at the last call.
    void lap(std::string stage);
    const std::vector<Lap>& laps() const { return laps_; }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    std::vector<Lap> laps_;
};

/// Called from any thread as a job gains each percent, and with `Progress::finished` when it ends or fails.
using ProgressListener = void (*)(std::string_view label, int percent);

/// The library itself prints nothing.
void listen_to_progress(ProgressListener listen);

/// A long job's steps. Any thread may advance it.
class Progress {
public:
    static constexpr int finished = -1;

    Progress(std::string label, std::size_t steps) : label_(std::move(label)), steps_(steps) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance();

private:
    std::string label_;
    std::size_t steps_;
    std::atomic<std::size_t> done_ = 0;
};

}  // namespace moonsite

#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <vector>

namespace moonsite {

/// Wall time of the stages of a command.
class Stopwatch {
public:
    /// Ends the stage that began at the last call.
    void lap(std::string stage);

    /// "levels 0.12 s, images 0.05 s; 0.17 s in all"
    std::string summary() const;

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
    std::vector<std::pair<std::string, double>> stages_;
};

/// On standard error: a bar on a terminal, and otherwise a line twice a minute. Any thread may advance it.
class Progress {
public:
    Progress(std::string label, std::size_t steps) : label_(std::move(label)), steps_(steps) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void advance();

private:
    std::string label_;
    std::size_t steps_;
    std::atomic<std::size_t> done_ = 0;
    std::atomic<std::chrono::steady_clock::time_point> logged_ = std::chrono::steady_clock::now();
};

}  // namespace moonsite

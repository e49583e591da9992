#include "moonsite/core/progress.h"

#include <fmt/format.h>
#include <unistd.h>

namespace moonsite {

void Stopwatch::lap(std::string stage) {
    const auto now = std::chrono::steady_clock::now();
    stages_.emplace_back(std::move(stage), std::chrono::duration<double>(now - last_).count());
    last_ = now;
}

std::string Stopwatch::summary() const {
    std::string text;
    double total = 0;
    for (const auto& [stage, seconds] : stages_) {
        text += fmt::format("{}{} {:.2f} s", text.empty() ? "" : ", ", stage, seconds);
        total += seconds;
    }
    return fmt::format("{}; {:.2f} s in all", text, total);
}

Progress::~Progress() {
    if (isatty(STDERR_FILENO) != 0) std::fputs("\r\033[K", stderr);
}

void Progress::advance() {
    const std::size_t done = ++done_;
    const std::size_t percent = 100 * done / steps_;
    if (percent == 100 * (done - 1) / steps_) return;
    if (isatty(STDERR_FILENO) != 0) {
        fmt::print(stderr, "\r{} [{:<25}] {:3} %", label_, std::string(percent / 4, '#'), percent);
    } else if (const auto now = std::chrono::steady_clock::now();
               now - logged_.load() > std::chrono::seconds(30)) {
        logged_ = now;
        fmt::print(stderr, "{}: {} %\n", label_, percent);
    }
}

}  // namespace moonsite

#include "moonsite/core/progress.h"

#include "moonsite/core/interrupt.h"

namespace moonsite {
namespace {

std::atomic<ProgressListener> listener = nullptr;

void report(std::string_view label, int percent) {
    if (const ProgressListener listen = listener) listen(label, percent);
}

}  // namespace

void Stopwatch::lap(std::string stage) {
    const auto now = std::chrono::steady_clock::now();
    laps_.push_back({std::move(stage), std::chrono::duration<double>(now - last_).count()});
    last_ = now;
}

void listen_to_progress(ProgressListener listen) {
    listener = listen;
}

Progress::~Progress() {
    report(label_, finished);
}

void Progress::advance() {
    stop_if_interrupted();
    const std::size_t done = ++done_;
    const std::size_t percent = 100 * done / steps_;
    if (percent != 100 * (done - 1) / steps_) report(label_, static_cast<int>(percent));
}

}  // namespace moonsite

// Stopping a job part-way, for a caller that must outlive it, such as an interpreter at Ctrl-C.
#pragma once

#include <functional>
#include <stdexcept>

namespace moonsite {

/// Unwinds work that is no longer wanted. It never reaches the caller of `run_watched`.
class Interrupted : public std::runtime_error {
public:
    Interrupted() : std::runtime_error("interrupted") {}
};

/// Runs `work` on at most `threads` other threads, or with 0 one for each core, while this thread calls
/// `watch` fifty times a second. If `watch` throws, the work stops at its next step, and that exception is
/// thrown here.
void run_watched(int threads, const std::function<void()>& work, const std::function<void()>& watch);

/// A step of a long loop. Parallel loops and `Progress` take such steps by themselves.
void stop_if_interrupted();

}  // namespace moonsite

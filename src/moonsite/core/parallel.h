#pragma once

#include <cstddef>
#include <functional>

#include "moonsite/core/memory.h"

namespace moonsite {

/// Runs `body(0)` to `body(count - 1)` on all threads. Each takes a run of neighbours, far from the others'
/// runs, so they seldom wait for the same block of terrain. If a body throws, no more are started and it is
/// thrown here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

template <class Items, class Body>
void parallel_for_each(Items& items, Body body) {
    parallel_for(items.size(), [&](std::size_t i) { body(items[i]); });
}

void in_parallel(const std::vector<std::function<void()>>& jobs);

/// Runs `make(0)` to `make(count - 1)` on all threads and hands each result to `take`, one at a time and in
/// order. Only a few results exist at once.
void parallel_stream(std::size_t count, const std::function<Bytes(std::size_t)>& make,
                     const std::function<void(std::size_t, Bytes&)>& take);

/// Runs `work` with at most `threads` threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

/// How many threads the caller may use, for libraries that start their own.
int thread_count();

}  // namespace moonsite

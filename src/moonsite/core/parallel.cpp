#include "moonsite/core/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <algorithm>

#include "moonsite/core/interrupt.h"

namespace moonsite {
namespace {

/// When the work round a loop is cancelled, TBB ends the loop as if it were done. Its caller must not go on,
/// and perhaps cache half a result.
void require_finished(tbb::task_group_context& loop) {
    if (loop.is_group_execution_cancelled()) throw Interrupted();
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    tbb::task_group_context loop;
    tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner(), loop);
    require_finished(loop);
}

void in_parallel(const std::vector<std::function<void()>>& jobs) {
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i](); });
}

void parallel_stream(std::size_t count, const std::function<Bytes(std::size_t)>& make,
                     const std::function<void(std::size_t, Bytes&)>& take) {
    std::size_t started = 0;
    const auto next = [&](tbb::flow_control& flow) {
        if (started == count) flow.stop();
        return started++;
    };
    // The pipeline carries only numbers, since it leaks what it holds when a stage throws.
    std::vector<Bytes> ring(std::size_t{4} * thread_count());
    const auto fill = [&](std::size_t n) {
        ring[n % ring.size()] = make(n);
        return n;
    };
    const auto empty = [&](std::size_t n) { take(n, ring[n % ring.size()]); };
    tbb::task_group_context loop;
    tbb::parallel_pipeline(ring.size(),
                           tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, next) &
                               tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, fill) &
                               tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, empty),
                           loop);
    require_finished(loop);
}

int thread_count() {
    return tbb::this_task_arena::max_concurrency();
}

void with_threads(int threads, const std::function<void()>& work) {
    const int cores = tbb::info::default_concurrency();
    tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(work);
}

}  // namespace moonsite

#include "moonsite/core/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <algorithm>

namespace moonsite {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner());
}

void in_parallel(const std::vector<std::function<void()>>& jobs) {
    parallel_for(jobs.size(), [&](std::size_t i) { jobs[i](); });
}

void parallel_stream(std::size_t count, const std::function<Bytes(std::size_t)>& make,
                     const std::function<void(std::size_t, Bytes&)>& take) {
    std::size_t started = 0;
    std::size_t taken = 0;
    const auto next = [&](tbb::flow_control& flow) {
        if (started == count) flow.stop();
        return started++;
    };
    tbb::parallel_pipeline(std::size_t{4} * tbb::this_task_arena::max_concurrency(),
                           tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, next) &
                               tbb::make_filter<std::size_t, Bytes>(tbb::filter_mode::parallel, make) &
                               tbb::make_filter<Bytes, void>(tbb::filter_mode::serial_in_order,
                                                             [&](Bytes bytes) { take(taken++, bytes); }));
}

void with_threads(int threads, const std::function<void()>& work) {
    const int cores = tbb::info::default_concurrency();
    tbb::task_arena(threads > 0 ? std::min(threads, cores) : cores).execute(work);
}

}  // namespace moonsite

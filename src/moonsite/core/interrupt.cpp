// The work is one of TBB's task groups, so cancelling it reaches every loop within it, in the plugins too.
#include "moonsite/core/interrupt.h"

#include <tbb/task_group.h>

#include <future>

#include "moonsite/core/parallel.h"

namespace moonsite {

void run_watched(int threads, const std::function<void()>& work, const std::function<void()>& watch) {
    tbb::task_group_context context(tbb::task_group_context::isolated);
    std::future<void> done = std::async(std::launch::async, [&] {
        with_threads(threads, [&] { tbb::task_group(context).run_and_wait(work); });
    });
    try {
        while (done.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) watch();
    } catch (...) {
        context.cancel_group_execution();
        done.wait();
        throw;
    }
    done.get();
}

void stop_if_interrupted() {
    if (tbb::is_current_task_group_canceling()) throw Interrupted();
}

}  // namespace moonsite

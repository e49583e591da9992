#include "moonsite/core/lru_cache.h"

#include <atomic>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "support/support.h"

namespace moonsite::testing {

TEST_CASE("A cache makes each value once, evicts the oldest, and spares its reserve") {
    std::atomic<int> made = 0;
    LruCache<int, int> cache(3, {[](int key) { return key / 100; }, 1});
    const auto get = [&](int key) {
        return cache.get(key, [&] {
            ++made;
            return -key;
        });
    };
    parallel_for(64, [&](std::size_t) { get(100); });
    CHECK(made == 1);

    const std::shared_ptr<const int> evicted = get(1);
    for (const int key : {2, 3, 4, 100, 4}) CHECK(*get(key) == -key);
    CHECK(made == 5);
    CHECK(*evicted == -1);
    get(1);
    CHECK(made == 6);

    CHECK_THROWS(cache.get(7, []() -> int { throw InputError("no"); }));
    CHECK(*get(7) == -7);
}

}  // namespace moonsite::testing

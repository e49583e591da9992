#include "moonsite/verify/pictures/frame.h"

#include <mutex>

#include "moonsite/core/parallel.h"

namespace moonsite {

Tally tally_pixels(const Picture& picture, int spacing, const std::function<Verdict(int, int)>& judge) {
    Tally tally;
    std::mutex mutex;
    parallel_for(picture.size.y / spacing, [&](std::size_t row) {
        for (int x = spacing / 2; x + 1 < picture.size.x; x += spacing) {
            const Verdict verdict = judge(x, static_cast<int>(row) * spacing + spacing / 2);
            const std::scoped_lock lock(mutex);
            if (verdict) tally.add(*verdict);
        }
    });
    return tally;
}

}  // namespace moonsite

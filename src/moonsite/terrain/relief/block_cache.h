#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "moonsite/terrain/relief/block.h"

namespace moonsite {

/// The blocks last used, and the last few of every octave: a coarse block is seldom asked for, but making it
/// again takes every octave above it. A block is a pure function of its name, so eviction can cost time but
/// never changes a result.
class BlockCache {
public:
    struct Name {
        int octave;
        int x;
        int y;
        int stage;

        auto operator<=>(const Name&) const = default;
    };

    explicit BlockCache(std::size_t capacity) : capacity_(capacity) {}

    /// Calls `make` if the block is absent; other threads that want it wait. `make` may get other blocks.
    std::shared_ptr<const Block> get(const Name& name, const std::function<Block()>& make);

    void clear();

private:
    struct Entry {
        std::mutex making;
        std::optional<Block> block;
        std::list<Name>::iterator place;
    };

    static constexpr int kept_per_octave = 12;

    std::shared_ptr<Entry> touch(const Name& name);
    void evict_one();

    std::size_t capacity_;
    std::mutex mutex_;
    std::map<Name, std::shared_ptr<Entry>> entries_;
    std::list<Name> recent_;
    std::map<int, int> count_by_octave_;
};

}  // namespace moonsite

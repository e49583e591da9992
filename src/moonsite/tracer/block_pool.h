#pragma once

#include <mutex>

#include "moonsite/core/memory.h"

namespace moonsite {

/// Blocks of one size, cut from huge pages. A frame touches a few bytes of thousands of tiles, and in
/// ordinary pages it would spend a third of its time translating addresses. Any thread may take and give
/// back.
class BlockPool {
public:
    explicit BlockPool(std::size_t block_bytes)
        : block_bytes_((block_bytes + cache_line - 1) / cache_line * cache_line) {}

    void* take() {
        const std::scoped_lock lock(mutex_);
        if (free_.empty()) {
            Buffer<std::byte>& slab = slabs_.emplace_back(slab_bytes);
            for (std::size_t at = slab_bytes / block_bytes_; at-- > 0;)
                free_.push_back(&slab[at * block_bytes_]);
        }
        void* block = free_.back();
        free_.pop_back();
        return block;
    }

    void give_back(void* block) {
        const std::scoped_lock lock(mutex_);
        free_.push_back(block);
    }

private:
    static constexpr std::size_t cache_line = 64;
    static constexpr std::size_t slab_bytes = (std::size_t{8} << 20U) - cache_line;

    std::size_t block_bytes_;
    std::mutex mutex_;
    std::vector<Buffer<std::byte>> slabs_;
    std::vector<void*> free_;
};

}  // namespace moonsite

#include "moonsite/terrain/relief/block_cache.h"

namespace moonsite {

std::shared_ptr<const Block> BlockCache::get(const Name& name, const std::function<Block()>& make) {
    const std::shared_ptr<Entry> entry = touch(name);
    const std::scoped_lock lock(entry->making);
    if (!entry->block) entry->block = make();
    return {entry, &*entry->block};
}

void BlockCache::clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
    recent_.clear();
    count_by_octave_.clear();
}

std::shared_ptr<BlockCache::Entry> BlockCache::touch(const Name& name) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Entry>& entry = entries_[name];
    if (entry) {
        recent_.splice(recent_.begin(), recent_, entry->place);
        return entry;
    }
    entry = std::make_shared<Entry>();
    entry->place = recent_.insert(recent_.begin(), name);
    ++count_by_octave_[name.octave];
    if (entries_.size() > capacity_) evict_one();
    return entry;
}

void BlockCache::evict_one() {
    // Those spared become the newest, which keeps the search short.
    for (std::size_t spared = 1;
         spared < capacity_ && count_by_octave_[recent_.back().octave] <= kept_per_octave; ++spared)
        recent_.splice(recent_.begin(), recent_, std::prev(recent_.end()));
    --count_by_octave_[recent_.back().octave];
    entries_.erase(recent_.back());
    recent_.pop_back();
}

}  // namespace moonsite

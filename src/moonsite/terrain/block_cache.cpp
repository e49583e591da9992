#include "moonsite/terrain/block_cache.h"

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
    if (entries_.size() > capacity_) {
        entries_.erase(recent_.back());
        recent_.pop_back();
    }
    return entry;
}

}  // namespace moonsite

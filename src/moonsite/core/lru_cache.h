#pragma once

#include <cassert>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace moonsite {

/// The values last used, for any number of threads. Each must be a pure function of its key, so that eviction
/// can cost time but never changes a result. Keys need `operator<`.
template <class Key, class Value>
class LruCache {
public:
    /// Spares the last few values of each group, for those that are seldom wanted but costly to make again.
    struct Reserve {
        std::function<int(const Key&)> group_of = [](const Key&) { return 0; };
        int per_group = 0;
    };

    explicit LruCache(std::size_t capacity) : LruCache(capacity, Reserve()) {}
    LruCache(std::size_t capacity, Reserve reserve) : capacity_(capacity), reserve_(std::move(reserve)) {
        assert(capacity > 0);
    }

    /// Calls `make()` if the value is absent; other threads that want it wait. The value lives as long as the
    /// pointer, evicted or not. `make` may get other keys, and if it throws, the next caller tries again. It
    /// must not start parallel work: while waiting for that, its thread could take a task that wants this
    /// key.
    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, Make&& make) {
        const std::shared_ptr<Entry> entry = touch(key);
        const std::scoped_lock lock(entry->making);
        if (!entry->value) entry->value.emplace(std::forward<Make>(make)());
        return {entry, &*entry->value};
    }

    /// Drops each value for whose key `is_stale` holds.
    template <class Predicate>
    void erase_if(Predicate is_stale) {
        const std::scoped_lock lock(mutex_);
        newest_first_.remove_if([&](const Key& key) {
            if (!is_stale(key)) return false;
            --group_sizes_[reserve_.group_of(key)];
            entries_.erase(key);
            return true;
        });
    }

private:
    struct Entry {
        std::mutex making;
        std::optional<Value> value;
        typename std::list<Key>::iterator place;
    };

    /// Finds or adds the key's entry, and makes it the newest.
    std::shared_ptr<Entry> touch(const Key& key) {
        const std::scoped_lock lock(mutex_);
        if (const auto found = entries_.find(key); found != entries_.end()) {
            renew(found->second->place);
            return found->second;
        }
        if (entries_.size() == capacity_) evict_one();
        const auto entry = std::make_shared<Entry>();
        entry->place = newest_first_.insert(newest_first_.begin(), key);
        ++group_sizes_[reserve_.group_of(key)];
        return entries_[key] = entry;
    }

    void renew(typename std::list<Key>::iterator place) {
        newest_first_.splice(newest_first_.begin(), newest_first_, place);
    }

    void evict_one() {
        const auto oldests_group_size = [&]() -> int& {
            return group_sizes_[reserve_.group_of(newest_first_.back())];
        };
        // Those spared become the newest, which keeps the search short.
        for (std::size_t spared = 1; spared < capacity_ && oldests_group_size() <= reserve_.per_group;
             ++spared)
            renew(std::prev(newest_first_.end()));
        --oldests_group_size();
        entries_.erase(newest_first_.back());
        newest_first_.pop_back();
    }

    std::size_t capacity_;
    Reserve reserve_;
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<Entry>> entries_;
    std::list<Key> newest_first_;
    std::map<int, int> group_sizes_;
};

}  // namespace moonsite

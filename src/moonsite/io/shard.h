// One of several processes that fill a folder without talking to each other.
#pragma once

#include <string_view>

namespace moonsite {

/// Number `index`, from 1, of `count` equal runs of tiles or frames.
struct Shard {
    int index = 1;
    int count = 1;

    /// Its run of `items`, which starts at the first and stops before the end.
    std::size_t first_of(std::size_t items) const { return items * (index - 1) / count; }
    std::size_t end_of(std::size_t items) const { return items * index / count; }
};

/// From "K/N". Throws InputError.
Shard parse_shard(std::string_view text);

}  // namespace moonsite

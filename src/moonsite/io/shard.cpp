#include "moonsite/io/shard.h"

#include "moonsite/core/error.h"
#include "moonsite/core/math.h"
#include "moonsite/core/text.h"

namespace moonsite {

Shard parse_shard(std::string_view text) {
    constexpr double most_shards = 1e6;
    const auto parts = split(text, '/');
    const dvec2 numbers(parse_number(parts.front()).value_or(0), parse_number(parts.back()).value_or(0));
    if (parts.size() != 2 || numbers != glm::clamp(glm::floor(numbers), 1.0, most_shards) ||
        numbers.x > numbers.y)
        throw InputError(
            "--shard must be K/N, whole numbers with K from 1 to N and N at most a million, not '{}'", text);
    return {static_cast<int>(numbers.x), static_cast<int>(numbers.y)};
}

}  // namespace moonsite

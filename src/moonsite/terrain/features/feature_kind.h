#pragma once

#include <cstdint>
#include <string_view>

namespace moonsite {

enum class FeatureKind : std::uint8_t { craters, rocks };

/// "crater" or "rock".
constexpr std::string_view name_of(FeatureKind kind) {
    return kind == FeatureKind::craters ? "crater" : "rock";
}

}  // namespace moonsite

// The shapes that solid rocks are made from. Each is a radius for every direction, inside the unit ball with
// z up. A rock stretches, mirrors, turns and buries one, so a few dozen serve for all.
#pragma once

#include <array>
#include <cstdint>

#include "moonsite/geometry/box.h"

namespace moonsite {

/// Its radii are on an octahedral map (Cigolle et al. 2014): the upper half is the diamond in the middle of a
/// square, and the lower half is folded out into the corners.
struct RadialShape {
    static constexpr int cells = 120;  ///< Across the map.
    static constexpr int row_bits = 7;
    static constexpr float code_of_one = 32767;

    /// The vertex's own radius.
    int code(int x, int y) const { return pairs[(y << row_bits) + x] & 0xffff; }

    Box extent;

    /// Each vertex's code in the low half, and that of the next in its row in the high.
    std::array<std::int32_t, (cells + 1) << row_bits> pairs;
};

inline constexpr int rock_shape_count = 32;

/// From sharp and new at 0 to worn round. They are the same for every site, and are made on first use.
const RadialShape& rock_shape(int number);

}  // namespace moonsite

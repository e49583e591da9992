// Keyed random numbers. Nothing shares a stream, so any part of the ground can be made alone, in any order.
#pragma once

#include <concepts>
#include <cstdint>
#include <pcg_random.hpp>

namespace moonsite {

/// These numbers are part of every stored site's identity.
enum class Layer : std::uint8_t {
    relief = 1,
    craters = 2,
    rocks = 3,
    globe = 4,
    rock_shape = 5,
    crater_shape = 6,
    ejecta = 7,
    survey = 8,
    grain = 9
};

/// A hash that names a stream.
class Key {
public:
    Key(std::uint64_t seed, Layer layer) : bits_(mix(mix(seed) + static_cast<std::uint64_t>(layer))) {}

    /// The key of a part of this stream, such as a cell's. The order of the coordinates matters.
    Key hashed_with(std::integral auto... coordinates) const {
        Key child = *this;
        ((child.bits_ = mix(child.bits_ + static_cast<std::uint64_t>(coordinates))), ...);
        return child;
    }

    std::uint64_t bits() const { return bits_; }

private:
    /// One step of SplitMix64 (Steele, Lea and Flood 2014).
    static std::uint64_t mix(std::uint64_t z) {
        z += 0x9e3779b97f4a7c15U;
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
        return z ^ (z >> 31U);
    }

    std::uint64_t bits_;
};

class Random {
public:
    explicit Random(Key key) : engine_(key.bits()) {}

    std::uint32_t bits() { return engine_(); }

    /// In (0, 1).
    double uniform() { return (bits() + 0.5) * 0x1p-32; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

private:
    pcg32 engine_;
};

}  // namespace moonsite

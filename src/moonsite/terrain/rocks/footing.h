// Standing solid rocks on the ground. Each stands on the coarsest octave that shows it, whatever the lattice
// that asks, so that it is in one place at every level of detail.
#pragma once

#include <functional>
#include <mutex>

#include "moonsite/terrain/rocks/solid.h"

namespace moonsite {

/// Any thread may ask.
class Footings {
public:
    /// Heights above the sphere, with no rock, fillet or grain.
    using BareGround = std::function<Raster<double>(const Grid& grid, const Window& window)>;

    explicit Footings(BareGround ground) : ground_(std::move(ground)) {}

    /// Calls `stand_on` for each. `known` is some bare ground on `known_grid`, which saves asking for it
    /// again.
    void stand(std::span<SolidRock> solids, const Grid& known_grid, const Raster<double>& known) const;

private:
    struct Footing {
        std::uint64_t id = 0;
        double height_m = 0;
        dvec2 gradient{0};
    };

    /// A rock is in many tiles and levels, so recent footings are kept. Each id has one place among them.
    Footing& place_of(std::uint64_t id) const;
    bool stand_as_before(SolidRock& solid) const;
    void stand_afresh(SolidRock& solid, const Grid& grid, const Raster<double>& ground) const;

    BareGround ground_;
    mutable std::mutex mutex_;
    mutable std::vector<Footing> recent_;
};

}  // namespace moonsite

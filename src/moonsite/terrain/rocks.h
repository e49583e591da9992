// Rocks stand on the ground and are drawn only at the output texel: an upsampled rock is a blur inside a
// moat.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/terrain/population.h"

namespace moonsite {

struct Rock {
    std::uint64_t id;
    dvec2 position;
    double diameter_m;
    double height_m;  ///< At its centre, above the ground there.
};

class Rocks {
public:
    /// A lattice shows the rocks that are at least this many of its texels wide.
    static constexpr double least_texels = 1.5;

    explicit Rocks(const Config& config);

    const std::vector<SizeClass>& classes() const { return classes_; }

    /// Those centred in `area`, largest class first.
    void for_each(const Bounds& area, double min_diameter_m,
                  const std::function<void(const Rock&)>& visit) const;

    /// Draws into heights above the ground, which start at 0, and into `ids` unless that is empty.
    void draw(const Grid& grid, Raster<float>& heights, Raster<std::uint64_t>& ids) const;

private:
    Rock rock_of(const Disc& disc) const;

    RockConfig law_;
    Key shape_key_;
    std::vector<SizeClass> classes_;
};

}  // namespace moonsite

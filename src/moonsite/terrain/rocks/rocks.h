// Rocks stand on the ground and are drawn only at the output texel: an upsampled rock is a blur inside a
// moat.
#pragma once

#include "moonsite/terrain/rocks/ejecta.h"
#include "moonsite/terrain/rocks/solid.h"

namespace moonsite {

class Rocks {
public:
    /// A lattice shows the rocks that are at least this many of its texels wide.
    static constexpr double least_texels = 1.5;

    /// `craters` must outlive this.
    Rocks(const Config& config, const Craters& craters);

    const std::vector<SizeClass>& classes() const { return classes_; }

    const Ejecta& ejecta() const { return ejecta_; }

    /// Those centred in `area`: scattered, then thrown from craters, then the user's own.
    void for_each(const Bounds& area, double min_diameter_m,
                  const std::function<void(const Rock&)>& visit) const {
        for_each_near(area, 0, min_diameter_m, visit);
    }

    /// Otherwise they are height fields.
    bool are_solid() const { return law_.shape == RockForm::solid; }

    /// On level soil of height 0. `Terrain` stands it on the ground.
    SolidRock solid_of(const Rock& rock) const {
        return random_solid(rock, Random(shape_key_.hashed_with(rock.id)));
    }

    /// The same for each rock that may reach `area`, with its fillet.
    std::vector<SolidRock> solids_near(const Bounds& area, double min_diameter_m) const;

    /// Draws height fields into heights above the ground, which start at 0, and into `ids` unless that is
    /// empty.
    void draw(const Grid& grid, Raster<float>& heights, Raster<std::uint64_t>& ids) const;

private:
    void for_each_near(const Bounds& area, double reach, double min_diameter_m,
                       const std::function<void(const Rock&)>& visit) const;

    RockConfig law_;
    Key shape_key_;
    std::vector<SizeClass> classes_;
    Ejecta ejecta_;
    Placed<Rock> own_;
    std::vector<Clearing> clearings_;
};

}  // namespace moonsite

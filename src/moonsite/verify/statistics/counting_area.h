// Where craters and rocks are counted: ground from which nothing is meant to remove any.
#pragma once

#include "moonsite/levels/level.h"
#include "moonsite/terrain/craters/craters.h"

namespace moonsite {

/// Some cells of a lattice. The area is exact, so the count of a Poisson scatter in it is Poisson.
class CountingArea {
public:
    /// A square round the site.
    static CountingArea of_square(double side_m);
    static CountingArea of_level(const Level& level);

    /// Leaves out the landing pads and props, and whatever they could take from features up to `diameter_m`
    /// wide.
    void avoid_clearings(const Config& config, double diameter_m);

    /// Leaves out the craters that are wide and young enough to bury one up to `diameter_m` wide. L07 checks
    /// what happens inside them.
    void avoid_young_craters(const Craters& craters, double diameter_m);

    Bounds bounds() const { return grid_.bounds(open_.window()); }
    /// Of the site.
    void keep_within(double radius_m);

    bool contains(dvec2 position) const;
    double area_m2() const;

private:
    CountingArea(const Grid& grid, const Window& cells) : grid_(grid), open_(cells, true) {}

    void avoid(dvec2 centre, double radius_m);

    Grid grid_;
    Raster<bool> open_;
};

}  // namespace moonsite

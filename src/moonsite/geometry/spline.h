// A smooth motion through timed points.
#pragma once

#include <vector>

#include "moonsite/core/math.h"

namespace moonsite {

/// Cubic Hermite legs with a continuous velocity. It starts and ends at rest, and a value that rises or falls
/// between two knots never overshoots them (Fritsch and Butland's harmonic mean of the legs' speeds).
class Spline {
public:
    struct Knot {
        double time;
        dvec2 value;
        double pace = 1;  ///< Speed follows it geometrically along a leg, as a camera's should its height.
    };

    /// Two or more, in order of time.
    explicit Spline(std::vector<Knot> knots);

    dvec2 at(double time) const;

    /// The leg that holds a time: from that knot to the next.
    std::size_t leg_at(double time) const;

private:
    /// The part of a leg's way that is covered in a part of its time, and the derivative.
    double covered(std::size_t leg, double part) const;
    double covered_per_second(std::size_t leg, double part) const;
    double growth(std::size_t leg) const { return std::log(knots_[leg + 1].pace / knots_[leg].pace); }

    std::vector<Knot> knots_;
    std::vector<dvec2> velocities_;
};

}  // namespace moonsite

#include "moonsite/geometry/spline.h"

#include <cassert>

namespace moonsite {
namespace {

/// Below this growth a leg's pace is even, to rounding.
constexpr double least_growth = 1e-9;

/// From 0 to `end` as `part` goes from 0 to 1, with the given derivatives at either end.
template <class Value>
Value hermite(Value end, Value first_slope, Value last_slope, double part) {
    return end * smooth_step(part) + (first_slope * (1 - part) - last_slope * part) * part * (1 - part);
}

}  // namespace

Spline::Spline(std::vector<Knot> knots) : knots_(std::move(knots)), velocities_(knots_.size(), dvec2(0)) {
    assert(knots_.size() >= 2);
    for (std::size_t i = 1; i + 1 < knots_.size(); ++i) {
        const dvec2 arriving = (knots_[i].value - knots_[i - 1].value) * covered_per_second(i - 1, 1);
        const dvec2 leaving = (knots_[i + 1].value - knots_[i].value) * covered_per_second(i, 0);
        const double before = glm::length(arriving);
        const double after = glm::length(leaving);
        // Half way between the two directions, and slower the sharper the turn.
        if (before > 0 && after > 0)
            velocities_[i] = (arriving * after + leaving * before) / (before + after);
    }
}

std::size_t Spline::leg_at(double time) const {
    const auto next = std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, time, {}, &Knot::time);
    return next - knots_.begin() - 1;
}

double Spline::covered(std::size_t leg, double part) const {
    const double k = growth(leg);
    return std::abs(k) < least_growth ? part : std::expm1(k * part) / std::expm1(k);
}

double Spline::covered_per_second(std::size_t leg, double part) const {
    const double k = growth(leg);
    const double per_part = std::abs(k) < least_growth ? 1 : k * std::exp(k * part) / std::expm1(k);
    return per_part / (knots_[leg + 1].time - knots_[leg].time);
}

dvec2 Spline::at(double time) const {
    const std::size_t leg = leg_at(time);
    const Knot& from = knots_[leg];
    const Knot& to = knots_[leg + 1];
    const dvec2 chord = to.value - from.value;

    // A stop is made by slowing the leg's clock, which leaves its shape and its pace alone.
    const auto rests = [&](int end) { return velocities_[leg + end] == dvec2(0); };
    const auto slope = [&](int end) {
        return rests(end) ? chord : velocities_[leg + end] / covered_per_second(leg, end);
    };
    const double part = std::clamp((time - from.time) / (to.time - from.time), 0.0, 1.0);
    const double eased = hermite(1.0, rests(0) ? 0.0 : 1.0, rests(1) ? 0.0 : 1.0, part);
    return from.value + hermite(chord, slope(0), slope(1), covered(leg, eased));
}

}  // namespace moonsite

#include "moonsite/tracer/beam.h"

namespace moonsite {
namespace {

/// Whether any level as fine as the one for `footprint_m` may reach `height_m` within an area. What finer
/// levels add is bounded by the rocks that this level is too coarse for, and by the most that it adds to the
/// next.
bool may_reach(TileReader& tiles, float footprint_m, const Bounds& area, double height_m) {
    const TileCache& cache = tiles.cache();
    const int level = cache.level_for(footprint_m);
    const double rocks_m = cache.source().unseen_rocks_m(cache.lattice(level).texel_m);
    if (std::isinf(rocks_m)) return true;
    constexpr int node_scale = 3;
    const auto [ground_m, detail_m] = tiles.highest(level, area, node_scale);
    return ground_m + detail_m + rocks_m >= height_m;
}

}  // namespace

double clearance_m(TileReader& tiles, const Anchor& anchor) {
    const MapPoint eye = anchor.on_map({0, 0, 0});
    const double above_ceiling_m = eye.height_m - tiles.cache().source().frame.origin_height_m() - ceiling_m;
    constexpr double least_m = 1e-3;
    double radius_m = 4 * coarsest_rough_m;
    while (radius_m > least_m && may_reach(tiles, static_cast<float>(radius_m / 8),
                                           Bounds::around(eye.map, radius_m), eye.height_m - radius_m))
        radius_m /= 2;
    return std::max(radius_m, above_ceiling_m);
}

double Beam::next_contact_m(double t) {
    while ((contacts_.empty() || contacts_.back().end_m <= t) && std::isfinite(explored_m_)) explore();
    const auto next = std::ranges::upper_bound(contacts_, t, {}, &Stretch::end_m);
    return next == contacts_.end() ? HUGE_VAL : std::max(t, next->start_m);
}

void Beam::explore() {
    const double start_m = parent_ != nullptr ? parent_->next_contact_m(explored_m_) : explored_m_;
    explored_m_ = start_m;
    if (std::isinf(start_m)) return;

    // A step is twice the beam's width, and is bounded by a box on the map.
    const double end_m = start_m * (1 + std::min(4 * cone_.spread, 1.0));
    const MapPoint from = anchor_->on_map(cone_.axis * start_m);
    const MapPoint to = anchor_->on_map(cone_.axis * end_m);
    const double sag_m = square(end_m - start_m) / (8 * moon_radius_m);
    const double radius_m = 1.01 * cone_.spread * end_m + sag_m;
    const double lowest_m = std::min(from.height_m, to.height_m) - radius_m;
    explored_m_ = end_m;

    // A ray that is climbing, and further from the Moon's centre than the ceiling, never comes back.
    const double ceiling_radius_m =
        moon_radius_m + tiles_->cache().source().frame.origin_height_m() + ceiling_m;
    const double eye_radius_m = glm::length(anchor_->from_centre());
    const double steepest_m = glm::dot(anchor_->from_centre(), cone_.axis) - cone_.spread * eye_radius_m;
    const bool all_climbing = start_m + steepest_m > 0;
    const bool all_left =
        square(eye_radius_m) + start_m * (2 * steepest_m + start_m) > square(ceiling_radius_m);
    if (all_climbing && all_left) explored_m_ = HUGE_VAL;
    if (std::isinf(explored_m_) || moon_radius_m + lowest_m > ceiling_radius_m) return;

    // A beam too wide for the levels that it may use leaves the search to its children.
    const double footprint_m = cone_.spread * end_m / 2;
    const bool too_wide = footprint_m > std::max(2.0 * coarsest_rough_m, 8 * pixel_angle_ * end_m);
    const auto on_moon = [](dvec2 map) { return glm::clamp(map, -moon_radius_m, moon_radius_m); };
    const Bounds area{on_moon(glm::min(from.map, to.map) - radius_m),
                      on_moon(glm::max(from.map, to.map) + radius_m)};
    if (too_wide || may_reach(*tiles_, static_cast<float>(footprint_m), area, lowest_m))
        contacts_.push_back({start_m, end_m});
}

}  // namespace moonsite

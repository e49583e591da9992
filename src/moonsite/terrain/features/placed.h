// Features from a list, found by place.
#pragma once

#include <span>

#include "moonsite/core/grid.h"

namespace moonsite {

template <class Feature>
class Placed {
public:
    Placed() = default;

    explicit Placed(std::vector<Feature> features) : features_(std::move(features)) {
        std::ranges::stable_sort(features_, {}, easting);
        for (const Feature& feature : features_) widest_m_ = std::max(widest_m_, feature.diameter_m);
    }

    const std::vector<Feature>& all() const { return features_; }

    /// Visits, from the west, those within `reach` of their own radii of `area`.
    template <class Visit>
    void for_each_near(const Bounds& area, double reach, Visit visit) const {
        const Bounds strip = area.grown(reach * widest_m_ / 2);
        for (auto feature = std::ranges::lower_bound(features_, strip.min.x, {}, easting);
             feature != features_.end() && easting(*feature) < strip.max.x; ++feature) {
            if (area.grown(reach * feature->diameter_m / 2).contains(feature->position)) visit(*feature);
        }
    }

private:
    static double easting(const Feature& feature) { return feature.position.x; }

    std::vector<Feature> features_;
    double widest_m_ = 0;
};

}  // namespace moonsite

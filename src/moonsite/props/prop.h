// A model as the configuration has it: painted, scaled and standing on the ground.
#pragma once

#include "moonsite/config/config.h"
#include "moonsite/geo/ray_cast.h"
#include "moonsite/props/model.h"

namespace moonsite {

/// What the prop is called in messages and pictures.
std::string prop_name(const PropConfig& prop);

/// Applies the configured materials and scale, and puts the middle of its underside at the origin. Throws
/// InputError for a material out of range or an impossible size.
PropModel dressed(PropModel model, const PropConfig& prop);

/// The furthest that it reaches from its upright axis.
double footprint_radius_m(const PropModel& model);

/// A rigid motion from a model's axes into the site's Cartesian ones.
struct Stance {
    dvec3 origin{0};
    std::array<dvec3, 3> axes{};

    dmat3 rotation() const { return {axes[0], axes[1], axes[2]}; }
};

/// Tilts a dressed model to the ground under its feet, and lowers it until none is in the air.
Stance settle(const PropModel& model, const PropConfig& prop, const SiteFrame& frame,
              const HeightField& ground);

struct Prop {
    std::string name;
    PropModel model;  ///< Dressed.
    Stance stance;
};

}  // namespace moonsite

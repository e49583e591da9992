// A cone round a block of pixels' rays, which finds the stretches where any of them could touch the ground.
// It looks at a level about as coarse as it is wide, so empty space is crossed in few steps and makes no fine
// tiles.
#pragma once

#include "moonsite/tracer/ray.h"
#include "moonsite/tracer/tile_cache.h"

namespace moonsite {

/// Metres from the eye within which there is surely no ground.
double clearance_m(TileReader& tiles, const Anchor& anchor);

struct Cone {
    dvec3 axis;     ///< From the eye; of unit length.
    double spread;  ///< At distance t, no ray is further than `spread` t from the axis.
};

class Beam {
public:
    /// The widest beam, which starts `start_m` from the eye. The references must outlive it.
    Beam(TileReader& tiles, const Anchor& anchor, const Cone& cone, double start_m, double pixel_angle)
        : tiles_(&tiles), anchor_(&anchor), cone_(cone), pixel_angle_(pixel_angle), explored_m_(start_m) {}

    /// A beam round some of the parent's rays, which looks only where the parent may touch.
    Beam(Beam& parent, const Cone& cone)
        : tiles_(parent.tiles_),
          anchor_(parent.anchor_),
          parent_(&parent),
          cone_(cone),
          pixel_angle_(parent.pixel_angle_) {}

    /// The least distance, from `t` on, at which a ray may touch the ground; infinite if there is none.
    double next_contact_m(double t);

    /// The same for a caller that will itself search all that lies before `t`, and so needs no more of it.
    double next_contact_after_m(double t) {
        explored_m_ = std::max(explored_m_, t);
        return next_contact_m(t);
    }

private:
    struct Stretch {
        double start_m;
        double end_m;
    };

    void explore();

    TileReader* tiles_;
    const Anchor* anchor_;
    Beam* parent_ = nullptr;
    Cone cone_;
    double pixel_angle_;
    double explored_m_ = 0;
    std::vector<Stretch> contacts_;  ///< Those before `explored_m_`, in order.
};

}  // namespace moonsite

// Rocks that are taken out of the ground, each to be a closed mesh of its own.
#pragma once

#include <unordered_set>

#include "moonsite/export/region.h"
#include "moonsite/geometry/mesh.h"

namespace moonsite {

enum class RockStyle : std::uint8_t { surface, separate, none };

/// Which rocks an export has in its surface, and which apart from it.
class RockSplit {
public:
    RockSplit() = default;

    /// With `RockStyle::separate`, takes out those centred in `area` that are `min_diameter_m` wide or more.
    /// Throws InputError if the law expects over `most` of them.
    RockSplit(const Terrain& terrain, RockStyle style, const Bounds& area, double min_diameter_m,
              double most);

    RockStyle style() const { return style_; }
    const std::vector<Rock>& separate() const { return separate_; }

    /// `Terrain::sample`, in which the rocks that are not in the surface have neither height nor albedo.
    Sample sample(const Terrain& terrain, const Grid& grid, const Window& window, Channels channels) const;

private:
    RockStyle style_ = RockStyle::surface;
    std::vector<Rock> separate_;
    std::unordered_set<std::uint64_t> separate_ids_;
};

struct RockMesh {
    Mesh mesh;      ///< In the site's Cartesian axes, less an origin. It may be empty.
    double albedo;  ///< Relative to the soil of the Hapke set.
};

/// A solid rock is itself, to about `max_error_m`. A rock of the height field is closed underneath, and takes
/// its top from `grid` if that shows it, or else from a finer one.
RockMesh rock_mesh(const Terrain& terrain, const Rock& rock, const Grid& grid, const dvec3& origin,
                   double max_error_m);

}  // namespace moonsite

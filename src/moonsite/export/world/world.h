// What every simulator is told, whatever its file format.
#pragma once

#include "moonsite/export/raster/raster_plan.h"
#include "moonsite/export/world/worlds.h"

namespace moonsite {

/// The ground is z over a level lattice whose nodes lie as near the texels' centres as the curvature allows.
struct World {
    Region region;
    dvec3 origin{};  ///< In the site's frame. All else is relative to it.
    dvec2 centre{};
    dvec2 span{};  ///< From the first node to the last.
    RasterPlan z{};
    dvec2 z_range{};
    dvec3 gravity{};
    WorldSun sun{};

    /// Enough disk space for any format.
    double bytes() const { return 8 * z.bytes(); }
};

/// `options` must outlive it. Throws InputError unless the region is from 2 to 8193 texels a side.
World make_world(const Terrain& terrain, const WorldOptions& options);

/// Writes the world's own file, and commits it with its companions and a sidecar.
WorldResult commit_world(ExportOutput& output, const std::string& xml, const SiteFrame& frame,
                         const World& world, std::size_t rocks);

/// As an attribute or an element holds it.
std::string xyz(const dvec3& v);

}  // namespace moonsite

// G01 to G03: the ground that a camera at eye level sees, which is finer than the atlas.
#pragma once

#include "moonsite/terrain/terrain.h"
#include "moonsite/tracer/ground_source.h"
#include "moonsite/verify/report/check.h"

namespace moonsite {

/// Gives the tracer its ground. A test may put in a faulty one.
using SourceOfGround = std::function<GroundSource(const Terrain&)>;

/// Seen from above, the tracer's soil and rocks are where exports have them.
Check check_traced_depth(const Terrain& terrain, const SourceOfGround& source = terrain_source);

/// Level soil with the site's grain is as bright when pixels resolve the grain as when they do not.
Check check_grain_brightness(const Config& config, const SourceOfGround& source = terrain_source);

/// Up to 200 of the site's rocks, about as large as those that were scanned. None if rocks are not solid.
std::vector<SolidRock> hand_samples(const Terrain& terrain);

/// Their proportions and convexity are those of scanned Apollo samples.
Check check_rock_shapes(std::span<const SolidRock> solids);

}  // namespace moonsite

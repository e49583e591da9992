// Which `levels.quality` a planetarium needs.
#pragma once

#include <string>

#include "moonsite/levels/layout.h"

namespace moonsite {

/// The least whole `levels.quality` at which no texel is wider than 2.6 pixels of a dome master, as seen from
/// the path. That is a little sharper than the default quality in a 1280 x 720 window.
int quality_for_dome(int master_px);

/// A line each for a 4K and an 8K dome: the setting that suits it, and the GPU memory that the site would
/// then take.
std::string dome_advice(const Config& config, std::span<const Viewpoint> viewpoints = {});

}  // namespace moonsite

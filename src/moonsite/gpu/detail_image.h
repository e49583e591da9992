// The site model's third image: swatches of soil for shaders/grain.glsl, and shapes for shaders/rocks.glsl.
// docs/formats.md has the layout.
#pragma once

#include "moonsite/core/image.h"
#include "moonsite/terrain/terrain.h"

namespace moonsite {

/// RGBA. A site with neither grain nor solid rocks gets a single pixel.
Image detail_image(const Terrain& terrain);

}  // namespace moonsite

// A picture of the whole Moon, held to what is known of it: the maria are on the near side, and half as
// bright as the highlands.
#pragma once

#include "moonsite/config/dem_config.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// For a picture that does not say at which longitude it starts. Throws InputError if the maria are behind.
void check_near_side(const Raster<float>& globe, const DemConfig& mosaic);

/// If the picture was stretched for display, raises all its values to the power that gives the Moon's
/// contrast, and returns true.
bool undo_stretch(Raster<float>& globe, std::span<Raster<float>> octaves);

}  // namespace moonsite

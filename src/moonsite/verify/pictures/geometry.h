// Where the ground, its shadows and its edge are drawn, against the tracer.
#pragma once

#include "moonsite/verify/pictures/stage.h"

namespace moonsite {

Check check_heights(Stage& stage);      ///< A16
Check check_phase_bands(Stage& stage);  ///< C04
Check check_skyline(Stage& stage);      ///< C11
Check check_shadows(Stage& stage);      ///< C12

}  // namespace moonsite

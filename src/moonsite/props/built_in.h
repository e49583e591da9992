// Hardware made in code.
#pragma once

#include "moonsite/props/model.h"

namespace moonsite {

/// A four-legged lander, 6.6 m across its feet and 5.6 m high, with its ladder in front.
PropModel lander();

/// A 1.5 m board that leans back 30 degrees. Its top row is six matte greys, its second six colours, and on a
/// shelf before it stand five spheres.
PropModel calibration_target();

inline constexpr std::array target_greys{0.9, 0.6, 0.36, 0.18, 0.09, 0.03};

}  // namespace moonsite

// How a frame describes its camera.
#pragma once

#include "moonsite/core/json.h"
#include "moonsite/scene/scene.h"

namespace moonsite {

/// To the microsecond, without trailing zeros.
std::string precise_utc(Instant time);

/// As many as the lens model's own programs would write.
std::vector<double> distortion_of(const Lens& lens);

/// A frame's time, camera and gain.
Json camera_json(const Scene& scene);

}  // namespace moonsite

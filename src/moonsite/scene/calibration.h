// Other programs' calibration files: ROS's, OpenCV's, Kalibr's with EuRoC's, and JPL's CAHV and CAHVOR.
#pragma once

#include "moonsite/scene/camera.h"
#include "moonsite/scene/camera_file.h"

namespace moonsite {

struct CalibratedCamera {
    std::string file;
    std::optional<ivec2> size;
    Lens lens;
    Placement placement{};  ///< In a frame that the cameras of one calibration share.
    bool on_body = false;   ///< Whether that is the frame of an IMU.
    bool in_metres = true;  ///< OpenCV's lengths are in whatever unit its target was given in.
};

/// Whether it is one, or a part of one, and not a rig of Moonsite's own.
bool is_calibration(const CameraFile& file);

/// The cameras of files that were calibrated together, in order. `stated` settles a model that a file leaves
/// open. Throws InputError.
std::vector<CalibratedCamera> read_calibrations(const std::vector<CameraFile>& files,
                                                std::optional<LensModel> stated);

/// With the simplest model that is the same lens. Throws InputError, beginning with `source`, if the
/// coefficients do not suit the model.
Lens make_lens(Lens matrix, LensModel model, std::vector<double> coefficients, std::string_view source);

}  // namespace moonsite

// A camera rig as it is typed; scene/rig.h resolves it. Its axes are x right, y down and z forward.
#pragma once

#include "moonsite/config/parameters.h"

namespace moonsite {

enum class LensModel : std::uint8_t {
    pinhole,
    opencv,           ///< Radial, tangential and thin-prism: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4.
    fisheye,          ///< OpenCV's, after Kannala and Brandt: k1 k2 k3 k4.
    cahvor,           ///< JPL's: r0 r1 r2, and the x and y of the unit optical axis O.
    dome,             ///< A dome master: equidistant, and 180 degrees across.
    equirectangular,  ///< The whole sphere, in longitude and latitude.
};

/// As a rig's `lens` gives it.
std::string_view lens_model_name(LensModel model);

inline constexpr std::size_t most_lens_coefficients = 12;

/// What a trajectory's poses are poses of.
enum class BodyAxes : std::uint8_t {
    automatic,  ///< The rig; in a EuRoC file, the calibration's body.
    imu,        ///< The calibration's body.
    camera,     ///< x right, y down, z forward.
    flu,        ///< x forward, y left, z up, as in ROS.
    frd,        ///< x forward, y right, z down, as in flight.
    euroc,      ///< x up, y right, z forward, as the IMU of EuRoC's vehicle.
};

struct OpticsConfig {
    double width_px{};
    double height_px{};
    LensModel lens{};
    double fx_px{};
    double fy_px{};
    double cx_px{};
    double cy_px{};
    std::vector<double> distortion;
};

/// Where a camera or a lamp sits on the rig, and where it points.
struct MountConfig {
    double x_m{};
    double y_m{};
    double z_m{};
    double pan_deg{};
    double tilt_deg{};
};

struct CameraConfig {
    std::string name;
    std::filesystem::path calibration;
    OpticsConfig optics;
    MountConfig mount;
    double roll_deg{};
};

struct LampConfig {
    MountConfig mount;
    double intensity_cd{};
    double beam_deg{};
};

struct SensorConfig {
    double exposure_s{};  ///< 0 if it is metered.
    double longest_exposure_s{};
    double f_number{};
    double blur_px{};
    double vignetting{};
    bool motion_blur{};
    double pixel_um{};
    double quantum_efficiency{};
    double full_well_e{};
    double read_noise_e{};
    double dark_current_e_per_s{};
    double prnu{};
    double dsnu_e{};
    double gain_dn_per_e{};
    double black_level_dn{};
    double bits{};
    bool colour{};
    std::uint64_t seed{};
};

struct RigConfig {
    std::filesystem::path calibration;
    OpticsConfig optics;
    double baseline_m{};
    std::vector<CameraConfig> cameras;
    double pitch_deg{};
    double step_m{};
    BodyAxes body_axes{};
    std::vector<LampConfig> lamps;
    SensorConfig sensor;
};

std::vector<Parameter> parameters(CameraConfig& camera);
std::vector<Parameter> parameters(LampConfig& lamp);
std::vector<Parameter> parameters(RigConfig& rig);

}  // namespace moonsite

#include "moonsite/config/rig.h"

#include "moonsite/core/image.h"

namespace moonsite {
namespace {

std::vector<Parameter> in_sequence(std::initializer_list<std::vector<Parameter>> lists) {
    std::vector<Parameter> all;
    for (const std::vector<Parameter>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
}

/// In the enumeration's order.
const std::vector<std::string>& lens_model_names() {
    static const std::vector<std::string> names{"pinhole", "opencv", "fisheye",
                                                "cahvor",  "dome",   "equirectangular"};
    return names;
}

// clang-format off
std::vector<Parameter> optics_parameters(std::filesystem::path& calibration, OpticsConfig& optics) {
    using enum Source;
    return {
        {"calibration", &calibration, "''", assumed, "A ROS, OpenCV, Kalibr or CAHVOR file that gives the size and the lens."},
        {"width_px", number(optics.width_px, 1, max_image_side), "1280", assumed, "Of each image. A calibration is scaled to it."},
        {"height_px", number(optics.height_px, 1, max_image_side), "720", assumed,
         "If left out, a dome master is square and a panorama half as high as wide."},
        {"lens", choice(optics.lens, lens_model_names()), "pinhole", assumed, "If left out beside `distortion`, `opencv`."},
        {"fx_px", number(optics.fx_px, 1, 1e7), "762.7", derived,
         "Focal length. If left out, the field of view is 80 degrees, or a fisheye's 180."},
        {"fy_px", number(optics.fy_px, 1, 1e7), "762.7", derived, "If left out, the same as `fx_px`."},
        {"cx_px", number(optics.cx_px, -1e5, 1e5), "639.5", derived,
         "Principal point, with the top left pixel's centre at (0, 0) as in OpenCV. If left out, the middle."},
        {"cy_px", number(optics.cy_px, -1e5, 1e5), "359.5", derived, ""},
        {"distortion", NumbersField{&optics.distortion, most_lens_coefficients}, "[]", assumed,
         "The [lens model's coefficients](lenses.md#lenses)."},
    };
}

std::vector<Parameter> mount_parameters(MountConfig& mount, std::string_view default_y_m) {
    using enum Source;
    return {
        {"x_m", number(mount.x_m, -100, 100), "0", assumed, "Right of the rig's origin, which is by default the left camera."},
        {"y_m", number(mount.y_m, -100, 100), default_y_m, assumed, "Below it."},
        {"z_m", number(mount.z_m, -100, 100), "0", assumed, "Ahead of it."},
        {"pan_deg", number(mount.pan_deg, -360, 360), "0", assumed, "Turned to the right of the rig's axis."},
        {"tilt_deg", number(mount.tilt_deg, -90, 90), "0", assumed, "Turned up from it."},
    };
}

std::vector<Parameter> sensor_parameters(SensorConfig& sensor) {
    using enum Source;
    return {
        {"sensor.exposure_s", number(sensor.exposure_s, 0, 1000), "0", assumed, "0 leaves it to the meter, or to `--exposure`."},
        {"sensor.longest_exposure_s", number(sensor.longest_exposure_s, 1e-6, 1000), "1", assumed, "That the meter may choose."},
        {"sensor.f_number", number(sensor.f_number, 0.5, 1000), "8", assumed, "The aperture. It sets how much light comes in."},
        {"sensor.blur_px", number(sensor.blur_px, 0, 20), "0.5", assumed, "The deviation of the lens's Gaussian blur."},
        {"sensor.vignetting", number(sensor.vignetting, 0, 0.99), "0.2", assumed, "The part of the light that the furthest corner loses."},
        {"sensor.motion_blur", &sensor.motion_blur, "true", assumed, "Whether the rig moves during the exposure."},
        {"sensor.pixel_um", number(sensor.pixel_um, 0.1, 1000), "5.5", assumed, "The side of a pixel."},
        {"sensor.quantum_efficiency", number(sensor.quantum_efficiency, 1e-6, 1), "0.5", assumed,
         "Electrons for each photon from 400 to 700 nm, with the losses of lens and filters."},
        {"sensor.full_well_e", number(sensor.full_well_e, 10, 1e7), "15000", assumed, "The most electrons that a pixel holds."},
        {"sensor.read_noise_e", number(sensor.read_noise_e, 0, 1e4), "10", assumed, "Temporal dark noise, before quantising."},
        {"sensor.dark_current_e_per_s", number(sensor.dark_current_e_per_s, 0, 1e7), "0", assumed, ""},
        {"sensor.prnu", number(sensor.prnu, 0, 0.2), "0", assumed, "The deviation of the pixels' responses, the same in every frame."},
        {"sensor.dsnu_e", number(sensor.dsnu_e, 0, 1e4), "0", assumed, "The same of their dark signals."},
        {"sensor.bits", number(sensor.bits, 8, 16), "8", assumed, "Of each value."},
        {"sensor.gain_dn_per_e", number(sensor.gain_dn_per_e, 0, 1e4), "0", assumed, "EMVA 1288's K. 0 puts the full well at the top value."},
        {"sensor.black_level_dn", number(sensor.black_level_dn, 0, 65535), "0", assumed, "Added to every value."},
        {"sensor.colour", &sensor.colour, "false", assumed, "Red, green and blue at each pixel, with a third of the light each."},
        {"sensor.seed", &sensor.seed, "0", assumed, "Of the noise, beside the site's seed, the camera and the frame's number."},
    };
}

}  // namespace

std::vector<Parameter> parameters(CameraConfig& camera) {
    using enum Source;
    return in_sequence({
        {{"name", &camera.name, "''", assumed, "In its files' names. If left out: `left`, `right`, `cam2`, `cam3` and so on."}},
        optics_parameters(camera.calibration, camera.optics),
        mount_parameters(camera.mount, "0"),
        {{"roll_deg", number(camera.roll_deg, -180, 180), "0", assumed, "Turned right side down."}},
    });
}

std::vector<Parameter> parameters(LampConfig& lamp) {
    using enum Source;
    return in_sequence({
        mount_parameters(lamp.mount, "-0.1"),
        {{"intensity_cd", number(lamp.intensity_cd, 0, 1e8), "20000", assumed, "On its axis."},
         {"beam_deg", number(lamp.beam_deg, 1, 180), "40", assumed, "Full width of its Gaussian beam at half power."}},
    });
}

std::vector<Parameter> parameters(RigConfig& rig) {
    using enum Source;
    return in_sequence({
        optics_parameters(rig.calibration, rig.optics),
        {{"baseline_m", number(rig.baseline_m, 0, 100), "0", assumed,
          "A second camera this far to the right; 0 for none. It rescales a calibrated pair."},
         {"cameras", records(rig.cameras), "[]", assumed, "Each with its own place. They take what they leave out from the keys above."},
         {"pitch_deg", number(rig.pitch_deg, -90, 90), "0", assumed,
          "The rig tilted up by this: on the rover, and where a trajectory starts from the identity."},
         {"step_m", number(rig.step_m, 0.01, 1e4), "5", assumed, "On the rover: the distance between frames."},
         {"body_axes", choice(rig.body_axes, {"auto", "imu", "camera", "flu", "frd", "euroc"}), "auto", assumed,
          "What a [trajectory](datasets.md#trajectories) gives the poses of."},
         {"lamps", records(rig.lamps), "[]", assumed, "In place of the view's own lamp."}},
        sensor_parameters(rig.sensor),
    });
}
// clang-format on

std::string_view lens_model_name(LensModel model) {
    return lens_model_names().at(static_cast<std::size_t>(model));
}

}  // namespace moonsite

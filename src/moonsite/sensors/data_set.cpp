#include "moonsite/sensors/data_set.h"

#include <fmt/ranges.h>

#include <chrono>
#include <cstring>
#include <glm/gtc/quaternion.hpp>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/scene/trajectory.h"
#include "moonsite/sensors/camera_json.h"

namespace moonsite {
namespace {

constexpr std::array data_format_names{"frames", "kitti", "euroc", "colmap"};

/// A 3 x 4 matrix, row by row. Each number has a point and an exponent, so YAML 1.1 takes it for a float.
std::string matrix_text(const dmat3& left, const dvec3& last, std::string_view separator) {
    std::vector<double> numbers;
    for (int row = 0; row < 3; ++row)
        numbers.insert(numbers.end(),
                       {left[0][row] + 0.0, left[1][row] + 0.0, left[2][row] + 0.0, last[row] + 0.0});
    return fmt::format("{:.12e}", fmt::join(numbers, separator));
}

/// w first.
std::string quaternion_text(const dmat3& axes, std::string_view separator) {
    const glm::dquat q = glm::quat_cast(axes);
    return fmt::format("{:.15f}", fmt::join(std::array{q.w, q.x, q.y, q.z}, separator));
}

std::string vector_text(const dvec3& v, std::string_view separator) {
    return fmt::format("{:.9f}", fmt::join(std::array{v.x, v.y, v.z}, separator));
}

std::string euroc_transform(const Placement& placement) {
    return fmt::format("T_BS:\n  cols: 4\n  rows: 4\n  data: [{}, 0.0, 0.0, 0.0, 1.0]\n",
                       matrix_text(placement.axes, placement.origin, ", "));
}

std::int64_t unix_microseconds(Instant time) {
    using namespace std::chrono;
    const std::string utc = format_utc(time, 6);  // 2026-10-17T12:00:16.000000
    const auto field = [&](std::size_t start, std::size_t length) {
        return std::stoi(utc.substr(start, length));
    };
    const sys_days date = year(field(0, 4)) / field(5, 2) / field(8, 2);
    return (date.time_since_epoch() + hours(field(11, 2)) + minutes(field(14, 2)) + seconds(field(17, 2)) +
            microseconds(field(20, 6)))
        .count();
}

bool is_equidistant(const Lens& lens) {
    return lens.projection.model() == LensModel::fisheye || lens.projection.model() == LensModel::dome;
}

/// At least the four that both EuRoC's models and COLMAP's have.
std::vector<double> four_or_more_coefficients(const Lens& lens) {
    std::vector<double> coefficients = distortion_of(lens);
    coefficients.resize(std::max<std::size_t>(coefficients.size(), 4));
    return coefficients;
}

std::string colmap_camera(const RigCamera& camera) {
    const Lens& lens = camera.lens;
    std::vector<double> k = lens.is_pinhole() ? std::vector<double>() : four_or_more_coefficients(lens);
    if (k.size() > 4) k.resize(8);
    const char* model = is_equidistant(lens) ? "OPENCV_FISHEYE"
                        : k.empty()          ? "PINHOLE"
                        : k.size() == 4      ? "OPENCV"
                                             : "FULL_OPENCV";
    // COLMAP has the top left pixel's centre at (0.5, 0.5).
    k.insert(k.begin(), {lens.focal_px.x, lens.focal_px.y, lens.centre_px.x + 0.5, lens.centre_px.y + 0.5});
    return fmt::format("{} {} {} {}", model, camera.size.x, camera.size.y, fmt::join(k, " "));
}

}  // namespace

DataFormat parse_data_format(std::string_view name) {
    const auto* found = std::ranges::find(data_format_names, lower_case(name));
    if (found == data_format_names.end())
        throw InputError("--format must be one of {}, not '{}'", fmt::join(data_format_names, ", "), name);
    return static_cast<DataFormat>(found - data_format_names.begin());
}

FrameLayers default_layers(DataFormat format) {
    using enum FrameLayer;
    return format == DataFormat::frames ? default_layers() : FrameLayers{image, kind, rock, features};
}

DataSet::DataSet(DataFormat format, const Rig& rig, const Poses& poses) : format_(format), rig_(&rig) {
    if (format == DataFormat::frames) return;
    for (const RigCamera& camera : rig.cameras) check_camera(camera);
    if (format == DataFormat::kitti && rig.cameras.size() > 4)
        throw InputError("--format kitti has room for four cameras, not {}", rig.cameras.size());
    if (format == DataFormat::colmap && rig.sensor && rig.sensor->bits > 8)
        throw InputError("--format colmap needs sensor.bits: 8, since COLMAP works on 8 bits");
    find_stops(poses);
}

void DataSet::check_camera(const RigCamera& camera) {
    const Lens& lens = camera.lens;
    const char* format = data_format_names.at(static_cast<std::size_t>(format_));
    const auto refuse = [&](std::string_view what) {
        throw InputError("--format {} cannot describe the camera '{}', which has {}; {}frames can", format,
                         camera.name, what,
                         format_ == DataFormat::kitti
                             ? "KITTI's images are rectified, so give a pinhole. --format "
                             : "--format ");
    };
    const std::size_t coefficients = distortion_of(lens).size();
    const bool is_opencvs = lens.projection.model() == LensModel::opencv || is_equidistant(lens);
    if (!lens.is_pinhole() && (format_ == DataFormat::kitti || !is_opencvs))
        refuse(fmt::format("the lens {}", lens_model_name(lens.projection.model())));
    if (lens.skew_px != 0) refuse("skew");
    if (format_ == DataFormat::colmap && coefficients > 8) refuse("thin-prism terms");
    if (format_ == DataFormat::euroc && coefficients > 4) {
        notices_.push_back(fmt::format(
            "The camera '{}' has {} distortion coefficients, all in its sensor.yaml; EuRoC's own have 4",
            camera.name, coefficients));
    }
}

void DataSet::find_stops(const Poses& poses) {
    const Instant start = poses.at(0).time;
    first_unix_microseconds_ = unix_microseconds(start);
    std::optional<std::string> disorder;
    bool has_times = poses.count == 1;
    for (std::size_t i = 0; i < poses.count; ++i) {
        const RigPose pose = poses.at(i);
        stops_.push_back({pose.placement(), std::llround((pose.time - start) * 1e6)});
        has_times = has_times || stops_[i].microseconds != 0;
        if (i > 0 && !disorder && stops_[i].microseconds <= stops_[i - 1].microseconds) disorder = pose.place;
    }
    if (format_ == DataFormat::colmap) return;
    if (has_times && disorder)
        throw InputError("{}: this pose is no later than the one before, and a data set's times must rise",
                         *disorder);
    if (format_ == DataFormat::euroc && first_unix_microseconds_ < 0)
        throw InputError("--format euroc counts time from 1970; give a later --time");
    if (!has_times) {
        for (std::size_t i = 0; i < stops_.size(); ++i)
            stops_[i].microseconds = std::llround(1e6 * untimed_step_s * static_cast<double>(i));
        notices_.push_back(
            fmt::format("The poses are all of one time, so they are stamped {} s apart", untimed_step_s));
    }
}

std::string DataSet::stem_of(std::size_t frame) const {
    if (format_ == DataFormat::euroc)
        return fmt::format("{}000", first_unix_microseconds_ + stops_[frame].microseconds);
    return fmt::format("{:06}", frame);
}

bool DataSet::is_picture(FrameLayer layer) const {
    using enum FrameLayer;
    return layer == image || (format_ != DataFormat::frames &&
                              (layer == kind || layer == rock || layer == prop || layer == provenance));
}

fs::path DataSet::file_of(std::size_t frame, std::size_t camera, std::optional<FrameLayer> layer) const {
    const std::string& name = rig_->cameras[camera].name;
    if (format_ == DataFormat::frames)
        return fmt::format("frame_{:05}_{}{}", frame, name, layer ? format_of(*layer).suffix : ".json");
    const std::string stem = stem_of(frame);
    if (!layer) return fmt::format("truth/{}/camera/{}.json", name, stem);
    if (*layer != FrameLayer::image) {
        const char* extension = is_picture(*layer) ? "png" : layer == FrameLayer::features ? "json" : "npy";
        return fmt::format("truth/{}/{}/{}.{}", name, format_of(*layer).name, stem, extension);
    }
    if (format_ == DataFormat::kitti) return fmt::format("sequences/00/image_{}/{}.png", camera, stem);
    if (format_ == DataFormat::euroc) return fmt::format("mav0/cam{}/data/{}.png", camera, stem);
    return fmt::format("images/{}/{}.png", name, stem);
}

std::vector<TextFile> DataSet::index_files() const {
    if (format_ == DataFormat::frames) return {};
    return format_ == DataFormat::kitti   ? kitti_files()
           : format_ == DataFormat::euroc ? euroc_files()
                                          : colmap_files();
}

/// KITTI measures everything from its first camera, and the poses from where that starts.
std::vector<TextFile> DataSet::kitti_files() const {
    const std::vector<RigCamera>& cameras = rig_->cameras;
    std::string calibration;
    // Readers expect four cameras and a scanner, so the cameras repeat, and Tr has x forward and z up.
    for (std::size_t i = 0; i < 4; ++i) {
        const RigCamera& camera = cameras[i % cameras.size()];
        const Placement first = camera.mount.inverse() * cameras[0].mount;
        calibration += fmt::format(
            "P{}: {}\n", i,
            matrix_text(camera.lens.matrix() * first.axes, camera.lens.matrix() * first.origin, " "));
    }
    calibration += fmt::format(
        "Tr: {}\n", matrix_text({dvec3(0, 0, 1), dvec3(-1, 0, 0), dvec3(0, -1, 0)}, dvec3(0), " "));
    std::string times;
    std::string poses;
    const Placement site = (stops_[0].rig * cameras[0].mount).inverse();
    for (const Stop& stop : stops_) {
        const Placement pose = site * stop.rig * cameras[0].mount;
        times += fmt::format("{:.6f}\n", static_cast<double>(stop.microseconds) / 1e6);
        poses += matrix_text(pose.axes, pose.origin, " ") + "\n";
    }
    return {
        {"sequences/00/calib.txt", calibration}, {"sequences/00/times.txt", times}, {"poses/00.txt", poses}};
}

/// The body is the calibration's IMU if it has one, and otherwise the rig. The world is the site.
std::vector<TextFile> DataSet::euroc_files() const {
    const Placement on_body = rig_->on_body.value_or(Placement());
    std::string images = "#timestamp [ns],filename\n";
    std::string states =
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], "
        "v_RS_R_x [m s^-1], v_RS_R_y [m s^-1], v_RS_R_z [m s^-1], b_w_RS_S_x [rad s^-1], b_w_RS_S_y [rad "
        "s^-1], "
        "b_w_RS_S_z [rad s^-1], b_a_RS_S_x [m s^-2], b_a_RS_S_y [m s^-2], b_a_RS_S_z [m s^-2]\n";
    const auto body_at = [&](std::size_t i) { return stops_[i].rig * on_body.inverse(); };
    for (std::size_t i = 0; i < stops_.size(); ++i) {
        const std::size_t before = i - std::min<std::size_t>(i, 1);
        const std::size_t after = std::min(i + 1, stops_.size() - 1);
        const auto microseconds = static_cast<double>(
            std::max<std::int64_t>(stops_[after].microseconds - stops_[before].microseconds, 1));
        const dvec3 velocity = (body_at(after).origin - body_at(before).origin) * (1e6 / microseconds);
        images += fmt::format("{0},{0}.png\n", stem_of(i));
        states += fmt::format("{},{},{},{},0,0,0,0,0,0\n", stem_of(i), vector_text(body_at(i).origin, ","),
                              quaternion_text(body_at(i).axes, ","), vector_text(velocity, ","));
    }
    std::vector<TextFile> files{{"mav0/body.yaml", "comment: Rendered by Moonsite\n"},
                                {"mav0/state_groundtruth_estimate0/data.csv", states},
                                {"mav0/state_groundtruth_estimate0/sensor.yaml",
                                 "sensor_type: visual-inertial\n" + euroc_transform({})}};
    const double rate_hz = 1e6 * static_cast<double>(stops_.size() - 1) /
                           static_cast<double>(std::max<std::int64_t>(stops_.back().microseconds, 1));
    for (std::size_t i = 0; i < rig_->cameras.size(); ++i) {
        const RigCamera& camera = rig_->cameras[i];
        const Lens& lens = camera.lens;
        files.push_back({fmt::format("mav0/cam{}/data.csv", i), images});
        files.push_back(
            {fmt::format("mav0/cam{}/sensor.yaml", i),
             fmt::format(
                 "sensor_type: camera\ncomment: \"{}\"\n{}rate_hz: {:.6g}\nresolution: [{}, "
                 "{}]\ncamera_model: pinhole\n"
                 "intrinsics: [{:.12e}]\ndistortion_model: {}\ndistortion_coefficients: [{:.12e}]\n",
                 camera.name, euroc_transform(on_body * camera.mount), rate_hz, camera.size.x, camera.size.y,
                 fmt::join(std::array{lens.focal_px.x, lens.focal_px.y, lens.centre_px.x, lens.centre_px.y},
                           ", "),
                 is_equidistant(lens) ? "equidistant" : "radial-tangential",
                 fmt::join(four_or_more_coefficients(lens), ", "))});
    }
    return files;
}

/// A text model with no points. Each image has the transform from the site to its camera.
std::vector<TextFile> DataSet::colmap_files() const {
    std::string cameras = "# CAMERA_ID, MODEL, WIDTH, HEIGHT, PARAMS[]\n";
    std::string images =
        "# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n# POINTS2D[] as (X, Y, POINT3D_ID)\n";
    // COLMAP's feature extractor numbers the images, and a camera for each folder, in the order of their
    // names.
    std::map<std::string, const RigCamera*> by_folder;
    for (const RigCamera& camera : rig_->cameras) by_folder[camera.name + "/"] = &camera;
    std::size_t camera_id = 0;
    std::size_t image_id = 0;
    for (const auto& [folder, camera] : by_folder) {
        cameras += fmt::format("{} {}\n", ++camera_id, colmap_camera(*camera));
        for (std::size_t i = 0; i < stops_.size(); ++i) {
            const Placement site = (stops_[i].rig * camera->mount).inverse();
            images += fmt::format("{} {} {} {} {}{}.png\n\n", ++image_id, quaternion_text(site.axes, " "),
                                  vector_text(site.origin, " "), camera_id, folder, stem_of(i));
        }
    }
    return {{"sparse/0/cameras.txt", cameras},
            {"sparse/0/images.txt", images},
            {"sparse/0/points3D.txt",
             "# POINT3D_ID, X, Y, Z, R, G, B, ERROR, TRACK[] as (IMAGE_ID, POINT2D_IDX)\n"}};
}

Image label_picture(FrameLayer layer, LayerArray array) {
    if (array.kind == 'u') return std::move(array.pixels);
    Image picture(array.pixels.width, array.pixels.height, layer == FrameLayer::rock ? 3 : 1);
    for_each_texel({0, 0, picture.width, picture.height}, [&](int x, int y) {
        float value = 0;
        std::memcpy(&value, array.pixels.pixel(x, y), sizeof(value));
        const auto number = std::isnan(value) ? 0 : static_cast<std::uint32_t>(value);
        std::memcpy(picture.pixel(x, y), &number, picture.channels);  // The low byte is first.
    });
    return picture;
}

}  // namespace moonsite

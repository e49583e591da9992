#include "moonsite/scene/calibration.h"

#include <fmt/ranges.h>

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

const KeyNames camera_matrix_keys{"cameramatrix", "intrinsicmatrix", "mtx", "k", "m"};
const KeyNames distortion_keys{
    "distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "d"};

const std::initializer_list<std::size_t> opencv_coefficient_counts{4, 5, 8, 12, 14};

constexpr std::size_t most_chained_cameras = 80;

bool is_zero(std::span<const double> values) {
    return std::ranges::all_of(values, [](double value) { return value == 0; });
}

/// The left three columns of a matrix that is written row by row.
dmat3 leading_block(const std::vector<double>& v, std::size_t columns) {
    const auto row = [&](std::size_t i) {
        return dvec3(v[i * columns], v[i * columns + 1], v[i * columns + 2]);
    };
    return glm::transpose(dmat3(row(0), row(1), row(2)));
}

dmat3 required_rotation(const CameraFile& file, const dmat3& matrix, std::string_view key) {
    const std::optional<dmat3> rotation = as_rotation(matrix);
    if (!rotation) file.fail(fmt::format("{} does not hold a rotation", key));
    return *rotation;
}

/// A 4 x 4 matrix, as Kalibr and EuRoC write it.
std::optional<Placement> transform_in(const CameraFile& file, std::string_view key) {
    const std::vector<double> v = file.numbers({lower_case(replaced(key, "_", ""))}, {12, 16});
    if (v.empty()) return {};
    if (v.size() == 16 &&
        glm::distance(glm::dvec4(v[12], v[13], v[14], v[15]), glm::dvec4(0, 0, 0, 1)) > 1e-6)
        file.fail(fmt::format("{} must be written row by row, and end in 0 0 0 1", key));
    return Placement{{v[3], v[7], v[11]}, required_rotation(file, leading_block(v, 4), key)};
}

std::optional<ivec2> image_size_in(const CameraFile& file) {
    std::vector<double> sides =
        file.numbers({"resolution", "dimensions", "imagesize", "cameraresolution"}, {2});
    if (sides.empty()) {
        sides = file.numbers({"imagewidth", "width"}, {1});
        for (const double height : file.numbers({"imageheight", "height"}, {1})) sides.push_back(height);
    }
    if (sides.empty()) return {};
    const dvec2 size(sides.front(), sides.back());
    if (sides.size() != 2 || size != glm::clamp(glm::floor(size), 1.0, double{max_image_side}))
        file.fail(fmt::format("the image needs a width and a height, each a whole number from 1 to {}",
                              max_image_side));
    return size;
}

/// As the file names it, or else as the user has.
std::optional<LensModel> lens_model_in(const CameraFile& file, std::optional<LensModel> stated) {
    using enum LensModel;
    static const std::map<std::string, LensModel> names{
        {"plumb_bob", opencv}, {"rational_polynomial", opencv},
        {"radtan", opencv},    {"radial-tangential", opencv},
        {"none", opencv},      {"equidistant", fisheye},
        {"equi", fisheye},     {"fisheye", fisheye}};
    const std::string camera = file.word({"cameramodel"});
    if (!camera.empty() && camera != "pinhole")
        file.fail(fmt::format(
            "the camera model '{}' is not supported; calibrate as pinhole-radtan or pinhole-equi", camera));
    std::string name = file.word({"distortionmodel"});
    if (const std::string flag = file.word({"fisheyemodel"}); name.empty() && !flag.empty())
        name = flag == "0" || flag == "false" ? "plumb_bob" : "fisheye";
    if (name.empty()) return stated;
    if (!names.contains(name)) {
        file.fail(fmt::format(
            "the distortion model '{}' is not supported; plumb_bob, rational_polynomial, radtan and "
            "equidistant are",
            name));
    }
    if (stated && stated != names.at(name))
        file.fail(fmt::format("its model is {}, so leave out the rig's lens", name));
    return names.at(name);
}

Lens distorted(const CameraFile& file, const Lens& matrix, std::optional<LensModel> stated,
               std::string_view suffix) {
    const std::optional<LensModel> model = lens_model_in(file, stated);
    if (!file.find(distortion_keys, suffix) && file.word({"distortionmodel"}) != "none")
        file.fail("there is a camera matrix but no distortion_coefficients; give zeros if the lens has none");
    const std::vector<double> coefficients = file.numbers(distortion_keys, {}, suffix);
    // Any other count was cut short, or has decimal commas.
    if (!is_zero(coefficients) && std::ranges::count(opencv_coefficient_counts, coefficients.size()) == 0) {
        file.fail(fmt::format("there are {} distortion coefficients, and must be {}, with decimal points",
                              coefficients.size(), fmt::join(opencv_coefficient_counts, " or ")));
    }
    if (!model && coefficients.size() == 4 && !is_zero(coefficients)) {
        file.fail(
            "four coefficients may be k1 k2 p1 p2, or a fisheye's; add distortion_model: plumb_bob or "
            "distortion_model: fisheye");
    }
    return make_lens(matrix, model.value_or(LensModel::opencv), coefficients, file.origin.name);
}

/// ROS's and OpenCV's camera, whose keys may end in `suffix`.
CalibratedCamera read_matrix_camera(const CameraFile& file, std::optional<LensModel> stated,
                                    std::string_view suffix) {
    const std::vector<double> k = file.numbers(camera_matrix_keys, {9}, suffix);
    if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        file.fail("the camera matrix must be, row by row: fx skew cx, 0 fy cy, 0 0 1");
    CalibratedCamera camera{file.origin.name, image_size_in(file),
                            distorted(file, {{k[0], k[4]}, {k[2], k[5]}, k[1]}, stated, suffix)};

    // ROS places each camera of a pair in the rectified frame: R turns it, and P holds -f times its offset.
    const std::vector<double> p =
        suffix.empty() ? file.numbers({"projectionmatrix", "p"}, {9, 12}) : std::vector<double>();
    if (p.size() == 12 && p[0] >= 1 && p[5] >= 1) {
        camera.placement.origin = {-p[3] / p[0], -p[7] / p[5], 0};
        const std::vector<double> r = file.numbers({"rectificationmatrix", "r"}, {9});
        if (!is_zero(r))
            camera.placement.axes = required_rotation(file, leading_block(r, 3), "rectification_matrix");
    }
    return camera;
}

/// A link of Kalibr's chain, or EuRoC's sensor.yaml.
CalibratedCamera read_chained_camera(const CameraFile& file, std::optional<LensModel> stated,
                                     const CalibratedCamera* last) {
    lens_model_in(file, stated);  // Another model is a better complaint than its number of intrinsics.
    const std::vector<double> k = file.numbers({"intrinsics"}, {4});
    if (k.empty()) file.origin.fail(file.map, "this camera has no intrinsics");
    CalibratedCamera camera{file.origin.name, image_size_in(file),
                            distorted(file, {{k[0], k[1]}, {k[2], k[3]}}, stated, "")};
    std::optional<Placement> on_body = transform_in(file, "T_BS");
    if (!on_body) on_body = transform_in(file, "T_imu_cam");
    if (const auto body = transform_in(file, "T_cam_imu")) on_body = body->inverse();
    const std::optional<Placement> from_last = transform_in(file, "T_cn_cnm1");
    if (from_last && last != nullptr) {
        camera.placement = last->placement * from_last->inverse();
    } else if (on_body) {
        camera.placement = *on_body;
        camera.on_body = true;
    }
    return camera;
}

/// Kalibr's cam0, cam1 and so on.
std::vector<CalibratedCamera> read_chain(const CameraFile& file, std::optional<LensModel> stated) {
    const auto link = [&](std::size_t number) { return file.find({"cam"}, std::to_string(number)); };
    std::vector<CalibratedCamera> chain;
    while (const std::optional<YAML::Node> next = link(chain.size())) {
        if (chain.size() == most_chained_cameras)
            file.fail(fmt::format("the limit is {} cameras", most_chained_cameras));
        chain.push_back(
            read_chained_camera({file.origin, *next}, stated, chain.empty() ? nullptr : &chain.back()));
    }
    if (link(chain.size() + 1))
        file.fail(fmt::format("there is a cam{} but no cam{}", chain.size() + 1, chain.size()));
    return chain;
}

/// A pixel is at (p.H / p.A, p.V / p.A), for a point p from C that has been moved away from the axis O.
CalibratedCamera read_jpl_camera(const CameraFile& file) {
    if (file.find({"e"}) || file.word({"model"}).starts_with("cahvore"))
        file.fail("CAHVORE is not supported, since its rays do not meet in a point; CAHV and CAHVOR are");
    const auto vector = [&](const char* name) {
        const std::vector<double> v = file.numbers({lower_case(name)}, {3});
        if (v.empty()) file.fail(fmt::format("the model has no line '{} = x y z'", name));
        return dvec3(v[0], v[1], v[2]);
    };
    const auto unit_vector = [&](const char* name) {
        if (std::abs(glm::length(vector(name)) - 1) > 0.01)
            file.fail(fmt::format("{} must be a unit vector", name));
        return glm::normalize(vector(name));
    };

    // In these axes V has no x, so H, V and A are the rows of a camera matrix.
    const dvec3 forward = unit_vector("A");
    const dvec3 right = glm::normalize(glm::cross(vector("V"), forward));
    const dmat3 axes(right, glm::cross(forward, right), forward);
    const dvec3 h = vector("H") * axes / glm::length(vector("A"));
    const dvec3 v = vector("V") * axes / glm::length(vector("A"));
    if (h.x < 0) file.fail("H, V and A give a mirrored image");

    LensModel model = LensModel::opencv;
    std::vector<double> coefficients;
    if (file.find({"o", "r"}) || file.word({"model"}) == "cahvor") {
        const dvec3 r = vector("R");
        const dvec3 o = unit_vector("O") * axes;
        if (o.z <= 0) file.fail("O points away from A");
        model = LensModel::cahvor;
        coefficients = {r.x, r.y, r.z, o.x, o.y};
    }
    // mrcal writes OpenCV's models as CAHV and one more line.
    for (const auto& entry : file.map) {
        const std::string key = replaced(entry.first.Scalar(), "_", "");
        if (!key.starts_with("lensmodelopencv") && !key.starts_with("distortionopencv")) continue;
        coefficients = file.numbers({key}, opencv_coefficient_counts);
        break;
    }
    return {file.origin.name,
            image_size_in(file),
            make_lens({{h.x, v.y}, {h.z, v.z}, h.y}, model, coefficients, file.origin.name),
            {vector("C"), axes}};
}

bool is_jpl_model(const CameraFile& file) {
    return file.find({"a", "c"}) && file.find({"h", "v"});
}

/// stereoCalibrate's R and T take a point from the first camera's axes to the second's.
bool has_stereo_pose(const CameraFile& file) {
    return file.find({"r"}) && file.find({"t"});
}

Placement second_from_first(const CameraFile& file) {
    const std::vector<double> r = file.numbers({"r"}, {3, 9});
    const std::vector<double> t = file.numbers({"t"}, {3});
    Placement first{{t[0], t[1], t[2]}};
    if (r.size() == 9) first.axes = required_rotation(file, leading_block(r, 3), "R");
    if (const dvec3 turn(r[0], r[1], r[2]); r.size() == 3 && glm::length(turn) > 0)
        first.axes = glm::mat3_cast(glm::angleAxis(glm::length(turn), glm::normalize(turn)));
    return first.inverse();
}

/// What the keys of its cameras end in, if it has camera matrices.
std::vector<std::string_view> matrix_suffixes(const CameraFile& file) {
    std::vector<std::string_view> suffixes;
    for (const std::string_view suffix : {"", "1", "2", "left", "right"}) {
        const std::optional<YAML::Node> matrix = file.find(camera_matrix_keys, suffix);
        if (matrix && !matrix->IsScalar()) suffixes.push_back(suffix);  // k1 may be a coefficient.
    }
    return suffixes;
}

bool has_camera(const CameraFile& file) {
    return is_jpl_model(file) || file.find({"cam0", "intrinsics"}) || !matrix_suffixes(file).empty();
}

}  // namespace

bool is_calibration(const CameraFile& file) {
    return has_camera(file) || has_stereo_pose(file);
}

std::vector<CalibratedCamera> read_calibrations(const std::vector<CameraFile>& files,
                                                std::optional<LensModel> stated) {
    std::vector<CalibratedCamera> cameras;
    for (const CameraFile& file : files) {
        if (!is_calibration(file)) file.fail("this is not a ROS, OpenCV, Kalibr or CAHVOR calibration");
        if (is_jpl_model(file)) {
            cameras.push_back(read_jpl_camera(file));
        } else if (file.find({"cam0"})) {
            std::ranges::move(read_chain(file, stated), std::back_inserter(cameras));
        } else if (matrix_suffixes(file).empty() && file.find({"intrinsics"})) {
            cameras.push_back(read_chained_camera(file, stated, nullptr));
        } else {
            for (const std::string_view suffix : matrix_suffixes(file))
                cameras.push_back(read_matrix_camera(file, stated, suffix));
        }
    }
    for (const CameraFile& file : files) {
        if (cameras.size() != 2 && has_stereo_pose(file) && !has_camera(file)) {
            file.fail(fmt::format(
                "there is a pair's R and T, but the count of cameras is {}; give the pair's intrinsics too",
                cameras.size()));
        }
        if (cameras.size() != 2 || !has_stereo_pose(file)) continue;
        cameras[1].placement = cameras[0].placement * second_from_first(file);
        cameras[1].in_metres = false;
    }
    return cameras;
}

Lens make_lens(Lens matrix, LensModel model, std::vector<double> coefficients, std::string_view source) {
    const dvec2 focal = matrix.focal_px;
    const bool is_positive = focal.x > 0 && focal.y > 0;  // not if NaN
    if (!is_positive)
        throw InputError("{}: the focal length is not positive; is the camera calibrated?", source);
    if (focal != glm::clamp(focal, 0.1, 1e7) || std::abs(matrix.skew_px) > focal.x ||
        glm::length(matrix.centre_px) > 2e5)
        throw InputError(
            "{}: the limits are 0.1 to 1e7 pixels for a focal length, as much skew, and 2e5 for the "
            "principal point",
            source);

    while (!coefficients.empty() && coefficients.back() == 0) coefficients.pop_back();
    if (coefficients.size() > coefficient_count(model)) {
        const bool is_tilted =
            model == LensModel::opencv && coefficients.size() <= most_lens_coefficients + 2;
        throw InputError("{}: the lens model {} has {} distortion coefficients, not {}{}", source,
                         lens_model_name(model), coefficient_count(model), coefficients.size(),
                         is_tilted ? "; a tilted sensor is not supported" : "");
    }
    if (model == LensModel::cahvor && coefficients.size() > 3 &&
        std::hypot(coefficients[3], coefficients.size() > 4 ? coefficients[4] : 0) >= 1)
        throw InputError("{}: CAHVOR's last two coefficients are the x and y of a unit vector", source);
    if (model == LensModel::opencv || model == LensModel::pinhole)
        model = coefficients.empty() && matrix.skew_px == 0 ? LensModel::pinhole : LensModel::opencv;
    matrix.projection = Projection(model, coefficients);
    return matrix;
}

}  // namespace moonsite

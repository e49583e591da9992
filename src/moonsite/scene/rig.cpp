#include "moonsite/scene/rig.h"

#include <ranges>

#include "moonsite/config/settings.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/raster.h"
#include "moonsite/core/text.h"
#include "moonsite/scene/calibration.h"

namespace moonsite {
namespace {

/// A pair that is further apart than this, in a file that names no unit, was probably not measured in metres.
constexpr double widest_unitless_baseline = 2;

/// The keys that describe a camera, with which of them were typed, and where.
struct TypedOptics {
    OpticsConfig values;
    std::set<std::string> given;
    std::string source;

    bool has(const char* key) const { return given.contains(key); }

    std::optional<LensModel> stated_lens() const {
        if (!has("lens")) return {};
        return values.lens;
    }

    /// A side that is left out follows from the other, by `shape`.
    ivec2 size(std::optional<dvec2> shape) const {
        dvec2 sides(values.width_px, values.height_px);
        if (sides != glm::floor(sides))
            throw InputError("{}: width_px and height_px must be whole numbers", source);
        if (shape && !has("height_px")) sides.y = std::round(sides.x * shape->y / shape->x);
        if (shape && has("height_px") && !has("width_px"))
            sides.x = std::round(sides.y * shape->x / shape->y);
        if (std::max(sides.x, sides.y) > max_image_side)
            throw InputError("{}: the image would be {} x {}; the limit on a side is {}", source, sides.x,
                             sides.y, max_image_side);
        return glm::max(sides, 1.0);
    }

    void refuse_intrinsics(std::string_view because) const {
        for (const char* key : {"fx_px", "fy_px", "cx_px", "cy_px", "distortion"}) {
            if (has(key)) throw InputError("{}: leave out {}, which {}", source, key, because);
        }
    }
};

RigCamera typed_camera(const TypedOptics& optics) {
    const OpticsConfig& typed = optics.values;
    const LensModel model = optics.stated_lens().value_or(LensModel::opencv);
    const bool is_dome = model == LensModel::dome;
    if (is_dome || model == LensModel::equirectangular) {
        optics.refuse_intrinsics("follows from the size of a dome master or a panorama");
        const dvec2 size = optics.size(dvec2(is_dome ? 1 : 2, 1));
        const dvec2 focal = is_dome ? dvec2(std::min(size.x, size.y) / pi) : size / dvec2(2 * pi, pi);
        return {"", size, make_lens({focal, (size - 1.0) / 2.0}, model, {}, optics.source)};
    }
    if (model == LensModel::pinhole && !typed.distortion.empty())
        throw InputError("{}: a pinhole has no distortion; give lens: opencv, fisheye or cahvor",
                         optics.source);

    const ivec2 size = optics.size({});
    Lens lens = Lens::with_field(size, 80);
    if (model == LensModel::fisheye) lens.focal_px = dvec2(size.x / pi);
    if (optics.has("fx_px")) lens.focal_px = dvec2(typed.fx_px);
    if (optics.has("fy_px")) lens.focal_px = {optics.has("fx_px") ? typed.fx_px : typed.fy_px, typed.fy_px};
    if (optics.has("cx_px")) lens.centre_px.x = typed.cx_px;
    if (optics.has("cy_px")) lens.centre_px.y = typed.cy_px;
    return {"", size, make_lens(lens, model, typed.distortion, optics.source)};
}

RigCamera calibrated_camera(const CalibratedCamera& camera, const TypedOptics& optics) {
    optics.refuse_intrinsics("the calibration gives");
    if (!camera.size) {
        if (!optics.has("width_px") || !optics.has("height_px"))
            throw InputError("{} does not give the image's size; give --size WxH, or width_px and height_px",
                             camera.file);
        return {"", optics.size({}), camera.lens};
    }
    if (!optics.has("width_px") && !optics.has("height_px")) return {"", *camera.size, camera.lens};
    const dvec2 own = *camera.size;
    const dvec2 size = optics.size(own);
    if (std::abs(size.y - size.x * own.y / own.x) > 1) {
        throw InputError("{} is for {} x {} pixels, and cannot be scaled to {} x {}, which is another shape",
                         camera.file, own.x, own.y, size.x, size.y);
    }
    return {"", size, size == own ? camera.lens : camera.lens.scaled(size / own)};
}

Placement mount_of(const MountConfig& mount, double roll_deg) {
    return {{mount.x_m, mount.y_m, mount.z_m},
            glm::transpose(camera_axes(dmat3(1))) *
                camera_axes(attitude(mount.pan_deg, mount.tilt_deg, roll_deg))};
}

/// An entry of `cameras`, which takes what it leaves out from the rig's own keys and calibration.
RigCamera listed_camera(const CameraFile& entry, const TypedOptics& shared,
                        std::vector<CameraFile> calibration) {
    CameraConfig config;
    Settings settings(parameters(config));
    config.optics = shared.values;
    settings.apply(entry.map, entry.origin);
    TypedOptics optics{config.optics, shared.given, entry.origin.at(entry.map.Mark())};
    optics.given.merge(settings.given());

    if (!config.calibration.empty()) calibration = std::vector{CameraFile::read(config.calibration)};
    const std::vector<CalibratedCamera> calibrated = read_calibrations(calibration, optics.stated_lens());
    if (calibrated.size() > 1) {
        throw InputError("{}: {} has {} cameras and their places, so it cannot be one entry of cameras",
                         optics.source, calibrated[0].file, calibrated.size());
    }
    RigCamera camera = calibrated.empty() ? typed_camera(optics) : calibrated_camera(calibrated[0], optics);
    camera.name = config.name;
    camera.mount = mount_of(config.mount, config.roll_deg);
    return camera;
}

/// The first of them is the rig's origin.
void add_calibrated(const std::vector<CalibratedCamera>& cameras, const TypedOptics& optics,
                    double baseline_m, Rig& rig) {
    if (cameras[0].on_body) rig.on_body = cameras[0].placement;
    if (baseline_m > 0 && cameras.size() > 2)
        throw InputError("{}: baseline_m is for two cameras, not {}", optics.source, cameras.size());
    rig.cameras.push_back(calibrated_camera(cameras[0], optics));
    for (const CalibratedCamera& camera : std::span(cameras).subspan(1)) {
        rig.cameras.push_back(calibrated_camera(camera, optics));
        Placement& mount = rig.cameras.back().mount = cameras[0].placement.inverse() * camera.placement;
        const double apart = glm::length(mount.origin);
        constexpr double least_apart_m = 1e-6;
        if (baseline_m > 0) {
            mount.origin = baseline_m * (apart > least_apart_m ? mount.origin / apart : dvec3(1, 0, 0));
        } else if (apart < least_apart_m && angle_between(mount.axes[2], {0, 0, 1}) < 1e-6) {
            throw InputError(
                "{} does not say where camera {} is from the first; add --camera with the file of R and T, "
                "or with a rig that gives baseline_m",
                camera.file, rig.cameras.size());
        } else if (apart > (camera.in_metres ? 100 : widest_unitless_baseline)) {
            throw InputError(
                "{}: two cameras are {:.4g} apart, which is probably not in metres; add --camera with a "
                "rig that gives baseline_m",
                camera.file, apart);
        }
    }
}

void name_cameras(std::vector<RigCamera>& cameras, const std::string& source) {
    std::set<std::string> names;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
        std::string& name = cameras[i].name;
        if (name.empty()) name = i == 0 ? "left" : i == 1 ? "right" : fmt::format("cam{}", i);
        const std::string lower = lower_case(name);
        if (name.size() > 40 ||
            lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") != std::string::npos ||
            lower.ends_with("_features")) {
            throw InputError(
                "{}: '{}' would be part of file names; give up to 40 of a-z, 0-9, _ and -, not ending in "
                "_features",
                source, name);
        }
        if (!names.insert(lower).second) throw InputError("{}: two cameras are named '{}'", source, name);
    }
}

/// A polynomial that was fitted in the middle of an image often folds back before its corners.
void note_blind_pixels(const RigCamera& camera, const std::string& source, Rig& rig) {
    if (camera.lens.projection.coefficients().empty()) return;
    constexpr int side = 48;
    int blind = 0;
    for_each_texel({0, 0, side, side}, [&](int x, int y) {
        blind += camera.lens.ray(dvec2(camera.size - 1) * dvec2(x, y) / (side - 1.0)) ? 0 : 1;
    });
    if (blind == side * side)
        throw InputError("{}: with this distortion, no pixel of '{}' sees anything", source, camera.name);
    if (blind > 0) {
        rig.notices.push_back(fmt::format(
            "About {:.1f} % of the camera '{}' is beyond the reach of its lens model, and is black",
            100.0 * blind / (side * side), camera.name));
    }
}

SensorConfig completed_sensor(SensorConfig sensor, const std::vector<RigCamera>& cameras,
                              const std::string& source) {
    if (sensor.bits != std::floor(sensor.bits))
        throw InputError("{}: sensor.bits must be a whole number", source);
    const double top_dn = std::exp2(sensor.bits) - 1;
    if (sensor.black_level_dn >= top_dn)
        throw InputError("{}: sensor.black_level_dn must be under the top value, {}", source, top_dn);
    if (sensor.gain_dn_per_e == 0)
        sensor.gain_dn_per_e = (top_dn - sensor.black_level_dn) / sensor.full_well_e;
    for (const RigCamera& camera : cameras) {
        if (1.0 * camera.size.x * camera.size.y > most_sensor_pixels)
            throw InputError("{}: the limit for a sensor is as many pixels as 8192 x 8192", source);
    }
    return sensor;
}

/// The value that the last of `documents` to have one gives a key.
std::optional<CameraFile> last_given(const std::vector<CameraFile>& documents, std::string_view key) {
    for (const CameraFile& document : std::views::reverse(documents)) {
        if (const std::optional<YAML::Node> value = document.find({key}))
            return CameraFile{document.origin, *value};
    }
    return {};
}

}  // namespace

Rig load_rig(const RigSources& sources) {
    // Sort the sources into calibrations and documents of our own keys.
    std::vector<CameraFile> calibration;
    std::vector<CameraFile> documents;
    for (const fs::path& path : sources.files) {
        const CameraFile file = CameraFile::read(path);
        (is_calibration(file) ? calibration : documents).push_back(file);
    }
    if (documents.size() > 1)
        throw InputError("{} and {} are both rigs; give one", documents[0].origin.name,
                         documents[1].origin.name);
    const std::string source = documents.empty() ? "the rig" : documents[0].origin.name;
    for (const auto& [key, value] : sources.settings) {
        YAML::Node map;
        map[key] = parse_yaml(value, {key});
        documents.push_back({{"the rig"}, map});
    }

    RigConfig config;
    Settings settings(parameters(config));
    for (const CameraFile& document : documents) settings.apply(document.map, document.origin);
    TypedOptics optics{config.optics, settings.given(), source};
    if (sources.size) {
        if (optics.has("width_px") || optics.has("height_px"))
            throw InputError("{} gives the image's size, so leave out --size", source);
        optics.values.width_px = sources.size->x;
        optics.values.height_px = sources.size->y;
        optics.given.insert({"width_px", "height_px"});
    }
    if (!config.calibration.empty()) calibration.push_back(CameraFile::read(config.calibration));

    // The cameras are listed, calibrated or typed.
    Rig rig{.pitch_deg = config.pitch_deg, .step_m = config.step_m, .body_axes = config.body_axes};
    if (!documents.empty() && documents[0].map.IsNull())
        rig.notices.push_back(source + " is empty, and describes no camera");
    if (!config.cameras.empty()) {
        if (config.baseline_m > 0)
            throw InputError("{}: give cameras, each with its x_m, or baseline_m; not both", source);
        const CameraFile list = last_given(documents, "cameras").value();
        for (const auto& entry : list.map)
            rig.cameras.push_back(listed_camera({list.origin, entry}, optics, calibration));
    } else if (!calibration.empty()) {
        add_calibrated(read_calibrations(calibration, optics.stated_lens()), optics, config.baseline_m, rig);
    } else {
        rig.cameras = {typed_camera(optics)};
    }
    if (config.baseline_m > 0 && rig.cameras.size() == 1)
        rig.cameras.push_back({"", rig.cameras[0].size, rig.cameras[0].lens, {{config.baseline_m, 0, 0}}});
    name_cameras(rig.cameras, source);
    for (const RigCamera& camera : rig.cameras)
        note_blind_pixels(camera, calibration.empty() ? source : calibration[0].origin.name, rig);

    for (const LampConfig& lamp : config.lamps) {
        const Placement mount = mount_of(lamp.mount, 0);
        rig.lamps.push_back({mount.origin, mount.axes[2], lamp.intensity_cd, lamp.beam_deg});
    }
    const auto is_of_sensor = [](const std::string& key) { return key.starts_with("sensor."); };
    if (last_given(documents, "sensor") || std::ranges::any_of(settings.given(), is_of_sensor))
        rig.sensor = completed_sensor(config.sensor, rig.cameras, source);
    return rig;
}

Camera usual_camera(const Rig& rig) {
    const RigCamera& largest = *std::ranges::max_element(
        rig.cameras, {}, [](const RigCamera& camera) { return camera.lens.focal_px.x * camera.size.x; });
    return {.size = largest.size, .lens = largest.lens};
}

std::vector<Scene> rig_scenes(const Rig& rig, const Placement& in_site, const Scene& setting) {
    Scene scene = seen_from(setting, in_site.origin, in_site.axes);
    if (!rig.lamps.empty()) scene.lamps.clear();
    for (const Lamp& lamp : rig.lamps)
        scene.lamps.push_back(
            {in_site * lamp.position, in_site.axes * lamp.axis, lamp.intensity_cd, lamp.beam_deg});
    std::vector<Scene> scenes;
    for (const RigCamera& camera : rig.cameras) {
        const Placement placed = in_site * camera.mount;
        scene.camera = {placed.origin, placed.axes, camera.size, camera.lens};
        scenes.push_back(scene);
    }
    return scenes;
}

}  // namespace moonsite

#include "moonsite/sensors/capture.h"

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/sensors/features_in_view.h"

namespace moonsite {
namespace {

/// An image that moves less than this during the exposure is drawn once. One that moves more is drawn at an
/// instant for each such step, up to the limit.
constexpr double sweep_step_px = 0.7;
constexpr int most_instants = 64;

/// How far the fastest point of these rows moves in the image, as the camera goes from `opening` to
/// `closing`.
double longest_sweep_px(const Camera& camera, const Raster<PixelTruth>& truth, const Placement& opening,
                        const Placement& closing) {
    constexpr int stride = 4;
    constexpr double sky_m = 1e9;
    const Placement own{camera.eye, camera.axes};
    const Placement in_opening = opening.inverse() * own;
    const Placement in_closing = closing.inverse() * own;
    double longest_px = 0;
    for (int y = truth.window().y; y < truth.window().y_end(); y += stride) {
        for (int x = 0; x < camera.size.x; x += stride) {
            const dvec3 direction = camera.lens.direction({x, y});
            const dvec3 point = direction * std::min<double>(truth.at(x, y).distance_m, sky_m);
            longest_px = std::max(longest_px, angle_between(in_opening * point, in_closing * point) /
                                                  camera.lens.pixel_angle(direction));
        }
    }
    return longest_px;
}

/// Adds a band to the layer's whole array, which the first band makes.
void keep_band(LayerArray band, FrameLayer layer, int first_row, ivec2 size, LayerArray& whole) {
    if (band.pixels.height == size.y) {
        whole = std::move(band);
        return;
    }
    if (first_row == 0) whole = LayerArray::of(layer, size);
    std::ranges::copy(band.pixels.bytes.span(), whole.pixels.pixel(0, first_row));
}

void add_rows(const Raster<vec3>& band, float weight, Raster<vec3>& sum) {
    for_each_texel(band.window(), [&](int x, int y) { sum.at(x, y) += band.at(x, y) * weight; });
}

Json sensor_json(const ImageSensor& sensor, double gain) {
    return {{"exposure_s", sensor.exposure_s(gain)},
            {"gain_dn_per_e", sensor.config().gain_dn_per_e},
            {"black_level_dn", sensor.config().black_level_dn},
            {"bits", round_int(sensor.config().bits)}};
}

}  // namespace

Quality quality_of(std::optional<int> samples, std::optional<int> bounces, const LightConfig& light) {
    const Quality quality{samples.value_or(Quality().samples),
                          bounces.value_or(light.bounce ? Quality().bounces : 0)};
    if (quality.samples < 1 || quality.samples > most_samples)
        throw InputError("samples must be from 1 to {}, not {}", most_samples, quality.samples);
    if (quality.bounces < 0 || quality.bounces > most_bounces)
        throw InputError("bounces must be from 0 to {}, not {}", most_bounces, quality.bounces);
    return quality;
}

void set_exposure(CaptureSettings& settings, std::string_view exposure) {
    settings.automatic = lower_case(exposure) == "auto";
    if (settings.automatic) return;
    const std::optional<double> stops = parse_number(exposure);
    if (!stops || std::abs(*stops) > 40)
        throw InputError("exposure must be auto, or a number of stops from -40 to 40, not '{}'", exposure);
    if (settings.rig.sensor && settings.rig.sensor->exposure_s > 0)
        throw InputError("give the exposure in stops or as the rig's sensor.exposure_s, not both");
    settings.setting.gain = std::exp2(*stops);
}

RigRenderer::RigRenderer(const Terrain& terrain, const Tracer& tracer, CaptureSettings settings,
                         RockRows rock_rows)
    : terrain_(&terrain),
      tracer_(&tracer),
      settings_(std::move(settings)),
      rock_rows_(std::move(rock_rows)),
      ground_(ground_of(tracer)),
      labeller_(terrain) {
    if (settings_.rig.sensor) sensor_.emplace(*settings_.rig.sensor);
    if (!settings_.shaders) return;
    if (sensor_) throw InputError("--as-openspace has no sensor; leave out the option, or the rig's sensor");
    for (const RigCamera& camera : settings_.rig.cameras) {
        if (camera.lens.is_pinhole()) continue;
        throw InputError(
            "--as-openspace draws only a pinhole, and the lens of the camera '{}' is {}; leave out the "
            "option",
            camera.name, lens_model_name(camera.lens.projection.model()));
    }
}

std::vector<Scene> RigRenderer::scenes_from(const RigPose& pose, const Placement& rig) const {
    Scene scene = settings_.setting;
    const Scene sky = scene_at(terrain_->frame(), tracer_->config().light, pose.time, scene.camera);
    scene.time = pose.time;
    scene.sun = {sky.sun.direction, sky.sun.distance_m, scene.sun.brightness};
    scene.earth = {sky.earth.direction, sky.earth.distance_m, scene.earth.brightness};
    scene.gain = pose.gain.value_or(scene.gain);
    return rig_scenes(settings_.rig, rig, scene);
}

std::vector<Scene> RigRenderer::scenes_of(const RigPose& pose) const {
    return scenes_from(pose, pose.placement());
}

std::string RigRenderer::obstruction_at(const RigPose& pose) const {
    for (const RigCamera& camera : settings_.rig.cameras) {
        const std::string inside =
            obstruction(terrain_->frame(), *tracer_, ground_, pose.placement() * camera.mount.origin);
        if (!inside.empty()) return "the camera is " + inside;
    }
    return "";
}

void RigRenderer::require_open_air(const RigPose& pose, std::string_view advice) const {
    const std::string fault = obstruction_at(pose);
    if (!fault.empty()) throw InputError("{}: {}{}", pose.place, fault, advice);
}

Tone RigRenderer::tone() const {
    if (!settings_.shaders) return Tone::srgb;
    const Mode mode = settings_.setting.mode;
    const bool false_colours =
        mode == Mode::lamp_phase || mode == Mode::sun_phase || mode == Mode::sun_visibility;
    return false_colours ? Tone::openspace : tracer_->config().show.tone;
}

int RigRenderer::band_rows(const Camera& camera) const {
    if (settings_.shaders || camera.size.x * camera.size.y <= pixels_at_once()) return camera.size.y;
    return std::max(pixels_at_once() / camera.size.x / tile_side, 1) * tile_side;
}

Frame RigRenderer::render_band(const Scene& scene, const Quality& quality, int first_row) const {
    if (settings_.shaders) return settings_.shaders(scene);
    return tracer_->render(scene, quality, first_row,
                           std::min(first_row + band_rows(scene.camera), scene.camera.size.y));
}

double RigRenderer::first_gain(const RigPose& pose, Scene scene, const Frame& first_band) const {
    if (sensor_ && sensor_->config().exposure_s > 0) return sensor_->gain_of(sensor_->config().exposure_s);
    if (!settings_.automatic || pose.gain) return scene.gain;

    // If the frame takes several bands, a small copy is metered.
    LightMeter meter = first_band.meter;
    if (Camera& camera = scene.camera; first_band.truth.window().height < camera.size.y) {
        constexpr double metered_pixels = 160 * 160;
        const double scale = std::sqrt(metered_pixels / camera.size.x / camera.size.y);
        camera.size = glm::ceil(dvec2(camera.size) * scale);
        camera.lens = camera.lens.scaled(dvec2(scale));
        meter = tracer_->render(scene, {.samples = 1, .bounces = settings_.quality.bounces}).meter;
    }
    const double gain = meter.gain(tracer_->expected_radiance(scene));
    return sensor_ ? std::min(gain, sensor_->gain_of(sensor_->config().longest_exposure_s)) : gain;
}

Raster<vec3> RigRenderer::swept_radiance(const RigPose& pose, std::size_t camera, double exposure_s,
                                         double sweep_px) const {
    const int instants = ceil_int(std::min<double>(sweep_px / sweep_step_px, most_instants));
    // The instants share the samples, but each keeps enough to smooth edges that lie along the motion.
    Quality quality = settings_.quality;
    quality.samples = std::max(ceil_div(quality.samples, instants), std::min(quality.samples, 4));
    const ivec2 size = settings_.rig.cameras[camera].size;
    Raster<vec3> sum({0, 0, size.x, size.y}, vec3(0));
    for (int i = 0; i < instants; ++i) {
        const Scene scene =
            scenes_from(pose, pose.placement_after(((i + 0.5) / instants - 0.5) * exposure_s))[camera];
        for (int row = 0; row < size.y; row += band_rows(scene.camera))
            add_rows(render_band(scene, quality, row).radiance, 1 / static_cast<float>(instants), sum);
    }
    return sum;
}

Capture RigRenderer::capture_camera(const RigPose& pose, std::size_t index, std::optional<double> gain,
                                    const RowWriters& writers) const {
    const RigCamera& rig_camera = settings_.rig.cameras.at(index);
    Scene scene = scenes_of(pose)[index];
    const Camera& camera = scene.camera;
    Frame band = render_band(scene, settings_.quality, 0);
    scene.gain = gain ? *gain : first_gain(pose, scene, band);
    Capture capture{rig_camera.name, scene.gain};

    // Each band gives its rows of the truth, and of the picture or of the light on the sensor.
    const bool senses = sensor_ && wants(FrameLayer::image);
    const double exposure_s = senses ? sensor_->exposure_s(scene.gain) : 0;
    Raster<vec3> light =
        senses ? Raster<vec3>({0, 0, camera.size.x, camera.size.y}, vec3(0)) : Raster<vec3>();
    double sweep_px = 0;
    Image picture = wants(FrameLayer::image) && !senses ? Image(camera.size.x, camera.size.y, 3) : Image();
    RockNumbers rock_numbers(rock_rows_);
    FeaturesInView features(*terrain_, ground_, camera);
    for (int row = 0; row < camera.size.y; row += band_rows(camera)) {
        if (row > 0) band = render_band(scene, settings_.quality, row);
        LabelledRows rows{camera, band};
        if (wants(FrameLayer::rock) || wants(FrameLayer::features))
            rows.rock_ids = labeller_.rock_ids(camera, band.truth);
        if (wants(FrameLayer::provenance)) rows.provenance = labeller_.provenance(camera, band.truth);
        if (pose.next) rows.next = *pose.next * rig_camera.mount;
        for (const FrameLayer layer : settings_.layers) {
            if (format_of(layer).channels == 0) continue;
            LayerArray array = array_rows(layer, rows, rock_numbers);
            if (writers.contains(layer)) {
                writers.at(layer)(array);
            } else {
                keep_band(std::move(array), layer, row, camera.size, capture.arrays[layer]);
            }
        }
        if (wants(FrameLayer::features)) features.add(band.truth, rows.rock_ids);
        if (senses) add_rows(band.radiance, 1, light);
        if (senses && sensor_->config().motion_blur) {
            sweep_px =
                std::max(sweep_px, longest_sweep_px(camera, band.truth,
                                                    pose.placement_after(-exposure_s / 2) * rig_camera.mount,
                                                    pose.placement_after(exposure_s / 2) * rig_camera.mount));
        }
        if (picture.width > 0) display(band.radiance, scene.gain, tone(), picture);
    }

    if (senses) {
        if (sweep_px > sweep_step_px) light = swept_radiance(pose, index, exposure_s, sweep_px);
        capture.arrays[FrameLayer::image] = {'u', sensor_->value_bytes(), sensor_->channels(),
                                             sensor_->expose(std::move(light), camera.lens, scene.gain,
                                                             {tracer_->config().seed, index, pose.number})};
    } else if (wants(FrameLayer::image)) {
        capture.arrays[FrameLayer::image] = {'u', 1, 3, std::move(picture)};
    }
    if (wants(FrameLayer::features)) capture.features = features.json();
    capture.description = camera_json(scene);
    if (sensor_) capture.description["sensor"] = sensor_json(*sensor_, scene.gain);
    if (wants(FrameLayer::rock)) capture.description["other_rocks"] = rock_numbers.others();
    if (pose.place.empty()) {
        const std::string inside = obstruction(terrain_->frame(), *tracer_, ground_, camera.eye);
        if (!inside.empty()) capture.description["camera_is"] = inside;
    }
    return capture;
}

std::vector<Capture> RigRenderer::capture(const RigPose& pose) const {
    std::vector<Capture> captures;
    captures.push_back(capture_camera(pose, 0, {}));
    while (captures.size() < settings_.rig.cameras.size())
        captures.push_back(capture_camera(pose, captures.size(), captures[0].gain));
    return captures;
}

}  // namespace moonsite

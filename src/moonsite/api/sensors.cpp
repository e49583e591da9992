// The installed header's cameras and lidar.
#include <atomic>

#include "moonsite/api/site_state.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/geo/times_of_day.h"
#include "moonsite/sensors/capture.h"
#include "moonsite/sensors/lidar_files.h"

namespace moonsite::api {
namespace {

KeyValues pairs_of(const Keys& keys) {
    KeyValues pairs;
    for (const Key& key : keys) pairs.emplace_back(key.name, key.value);
    return pairs;
}

RockRows rock_rows_of(const LoadedSite& site) {
    RockRows rows;
    for (int row = 0; const std::uint64_t id : site.listed_rocks()) rows[id] = ++row;
    return rows;
}

RigPose pose_on(const LoadedSite& site, const Tracer& tracer, const Keys& columns, Instant start) {
    return pose_from(pairs_of(columns),
                     {site.frame(), site.config().rover.eye_height_m, ground_of(tracer), start});
}

CaptureSettings settings_of(const LoadedSite& site, const Keys& rig, const CameraOptions& options) {
    CaptureSettings settings{.rig = load_rig({.files = options.files, .settings = pairs_of(rig)}),
                             .quality = quality_of(options.samples, options.bounces, site.config().light)};
    // A command writes a large frame band by band, but here every camera's arrays are in memory at once.
    double pixels = 0;
    for (const RigCamera& camera : settings.rig.cameras) pixels += 1.0 * camera.size.x * camera.size.y;
    if (pixels > square(double{max_image_side}))
        throw InputError("the rig has {0:.0f} pixels, and the limit in memory is as many as {1} x {1}",
                         pixels, max_image_side);
    if (!options.layers.empty()) settings.layers = parse_layers(options.layers);
    if (!options.exposure.empty()) set_exposure(settings, options.exposure);
    return settings;
}

Frame frame_of(Capture capture) {
    Frame frame{.camera = capture.camera,
                .layers = {},
                .description = json_text(capture.description),
                .features = capture.features.is_null() ? "" : capture.features.dump()};
    for (auto& [layer, array] : capture.arrays) {
        const auto owner = std::make_shared<LayerArray>(std::move(array));
        frame.layers[std::string(format_of(layer).name)] = {
            owner->kind, owner->value_bytes, owner->shape(), {owner, owner->pixels.bytes.data()}};
    }
    return frame;
}

}  // namespace

struct Camera::State {
    State(std::shared_ptr<const LoadedSite> on, const CaptureSettings& settings, std::string start)
        : site(std::move(on)),
          time(std::move(start)),
          tracer(site->config(), terrain_source(site->terrain()), site->props(), usual_camera(settings.rig)),
          renderer(site->terrain(), tracer, settings,
                   settings.layers.contains(FrameLayer::rock) ? rock_rows_of(*site) : RockRows()) {}

    /// A named time may cost a site in memory its atlas, so it is found only for a pose that needs it.
    RigPose pose(const Keys& columns) const {
        constexpr Instant unknown = std::numeric_limits<Instant>::quiet_NaN();
        RigPose dated = pose_on(*site, tracer, columns, unknown);
        return std::isnan(dated.time) ? pose_on(*site, tracer, columns, site->instant(time)) : dated;
    }

    std::shared_ptr<const LoadedSite> site;
    std::string time;
    Tracer tracer;
    RigRenderer renderer;
    std::atomic<std::size_t> frames = 0;
};

Camera::Camera(const Site& site, const Keys& rig, const CameraOptions& options) {
    const std::string time = options.time.empty() ? "morning" : options.time;
    TimesOfDay().named(time);  // which refuses one that it cannot read
    state_ = std::make_shared<State>(site.state_, settings_of(*site.state_, rig, options), time);
}

std::vector<std::string> Camera::notices() const {
    return state_->renderer.settings().rig.notices;
}

std::vector<Frame> Camera::render(const Keys& pose, const Step& step) const {
    const auto neighbour = [&](const Keys& columns) {
        return columns.empty() ? nullptr : std::make_unique<RigPose>(state_->pose(columns));
    };
    RigPose placed =
        with_neighbours(state_->pose(pose), neighbour(step.previous).get(), neighbour(step.next).get());
    state_->renderer.require_open_air(placed);
    placed.number = step.number ? *step.number : state_->frames++;
    std::vector<Frame> frames;
    for (Capture& capture : state_->renderer.capture(placed)) frames.push_back(frame_of(std::move(capture)));
    return frames;
}

struct Lidar::State {
    State(std::shared_ptr<const LoadedSite> on, LidarConfig lidar)
        : site(std::move(on)),
          scanner(site->terrain(), site->props(), rock_rows_of(*site), std::move(lidar)) {}

    std::shared_ptr<const LoadedSite> site;
    Scanner scanner;
};

Lidar::Lidar(const Site& site, const Keys& keys, const std::filesystem::path& file)
    : state_(std::make_shared<State>(site.state_, load_lidar(file, pairs_of(keys)))) {}

Scan Lidar::scan(const Keys& pose) const {
    const Scanner& scanner = state_->scanner;
    const RigPose placed = pose_on(*state_->site, scanner.tracer(), pose, 0);
    scanner.require_open_air(placed);
    const auto owner = std::make_shared<LidarScan>(scanner.scan(placed));
    const std::vector<int> shape{round_int(scanner.config().rows), round_int(scanner.config().columns),
                                 lidar_channels};
    return {{'f', sizeof(float), shape, {owner, owner->returns.data()}}, json_text(owner->description)};
}

void Scan::save(const std::filesystem::path& file, bool force) const {
    const std::size_t rays = static_cast<std::size_t>(returns.shape.at(0)) * returns.shape.at(1);
    save_scan({static_cast<const LidarReturn*>(returns.values.get()), rays}, returns.shape[1], file,
              overwrite_of(force));
}

}  // namespace moonsite::api

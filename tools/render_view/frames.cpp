// Frames with ground truth: --camera, --poses and --flight.
#include <malloc.h>

#include "moonsite/core/error.h"
#include "moonsite/io/table.h"
#include "moonsite/openspace/standin/shader_frames.h"
#include "moonsite/scene/flights.h"
#include "moonsite/scene/trajectory.h"
#include "moonsite/scene/views.h"
#include "moonsite/sensors/lidar_files.h"
#include "moonsite/sensors/sequence.h"
#include "request.h"

namespace moonsite {
namespace {

/// The view's lamp. The shaders take its exposure, mode and switches too, as OpenSpace would.
Scene setting_of(const View& view, const LightConfig& light, bool as_openspace) {
    const Scene scene = lit_as(view, light, {});
    return as_openspace ? scene : Scene{.lamps = scene.lamps};
}

CaptureSettings capture_settings(const RenderRequest& request, const Site& site, const View& view,
                                 DataFormat format) {
    CaptureSettings settings{
        .rig = load_rig({.files = {request.cameras.begin(), request.cameras.end()}, .size = request.size}),
        .setting = setting_of(view, site.config().light, request.as_openspace),
        .automatic = !request.as_openspace,
        .layers = request.layers.empty() ? default_layers(format) : parse_layers(request.layers),
        .quality = quality_of(request.samples, request.bounces, site.config().light)};
    if (!request.exposure.empty()) set_exposure(settings, request.exposure);
    if (settings.automatic && request.as_openspace)
        throw InputError("--as-openspace has no meter; give --exposure in stops, or leave it out");
    return settings;
}

Poses poses_of(const RenderRequest& request, const Site& site, const Tracer& tracer, Rig rig, Instant start) {
    if (request.poses.empty()) return traverse_poses(site, rig, start);
    Placing placing{.follow_ground = request.follow_ground};
    if (!request.start.empty()) placing.start = parse_start(request.start);
    // The site's own path gives the ground under the rover, where a table of poses would give the camera.
    if (hash_of({MappedFile(request.poses, most_table_megabytes).bytes()}) ==
        site.manifest().files.at("rover_path.csv")) {
        if (placing.start || placing.follow_ground)
            throw InputError("--start and --follow-ground cannot move the rover's own path");
        rig.step_m = 0;
        return traverse_poses(site, rig, start);
    }
    return read_poses(request.poses, rig,
                      {site.frame(), site.config().rover.eye_height_m, ground_of(tracer), start}, placing);
}

void print_notices(const std::vector<std::string>& notices) {
    for (const std::string& notice : notices) fmt::print("{}\n", notice);
}

void print_written(const char* what, std::size_t written, std::size_t kept, const fs::path& folder) {
    fmt::print("Wrote {} {} to {}{}\n", written, what, folder.string(),
               kept > 0 ? fmt::format(", and kept {} that were finished", kept) : "");
}

}  // namespace

int draw_frames(const RenderRequest& request) {
    const fs::path folder = request.out.empty() ? "output/frames" : request.out;
    if (fs::is_regular_file(folder))
        throw InputError("--out must be a folder for the frames, and {} is a file", folder.string());
    // Each frame takes the memory of the last. Fresh pages would cost a tenth of the run.
    mallopt(M_MMAP_THRESHOLD, 12 << 20);
    const Site site(request.site);
    const Tour tour = plan_tour(site, read_rover_csv(site.file("rover_path.csv")));
    std::optional<Flight> flight;
    if (!request.flight.empty())
        flight = fly(flight_named(flights_of(site, tour), request.flight), site, site.atlas(), tour);
    constexpr const char* lamplit_view = "T02";
    const View& view = tour.named(flight && flight->config.lamp ? lamplit_view : request.view);
    const Instant start = request.time.empty() ? view.moment.time : tour.times.named(request.time).time;

    const DataFormat format = parse_data_format(request.format);
    Sequence sequence{.capture = capture_settings(request, site, view, format),
                      .shard = request.shard.empty() ? Shard() : parse_shard(request.shard),
                      .format = format};
    const Rig& rig = sequence.capture.rig;
    print_notices(rig.notices);

    const Terrain terrain = site.terrain();
    const Tracer tracer(site.config(), terrain_source(terrain), site.props(), usual_camera(rig));
    sequence.poses = thinned(flight ? frames_of(*flight, site, tour, request.exposure.empty())
                                    : poses_of(request, site, tracer, rig, start),
                             request.every);
    print_notices(sequence.poses.notices);

    if (!request.lidar.empty()) {
        const LidarConfig lidar = load_lidar(request.lidar);
        if (fs::is_empty(request.lidar))
            fmt::print("{} is empty, so the lidar is the default one\n", request.lidar);
        const ScanReport scans =
            write_scans(site, terrain, lidar, sequence.poses, sequence.shard, folder, request.overwrite);
        print_notices(scans.notices);
        print_written("scans", scans.written, scans.kept, folder);
        if (request.cameras.empty()) return 0;
    }

    std::optional<TemporaryInstall> installed;
    std::optional<ShaderFrames> shaders;
    if (request.as_openspace) {
        installed.emplace(site);
        shaders.emplace(site, installed->views.state(view.id));
        sequence.capture.shaders = [&](const Scene& scene) {
            return shaders->draw(scene, sequence.capture.layers.contains(FrameLayer::sunlit));
        };
    } else if (view.mode != Mode::full) {
        fmt::print(
            "{} gives its time and lamp; its mode is one of the shaders', which --as-openspace draws\n",
            view.id);
    }

    const SequenceReport report = render_sequence(site, terrain, tracer, sequence, folder, request.overwrite);
    print_notices(report.notices);
    print_written("pictures", report.written, report.kept, folder);
    return 0;
}

}  // namespace moonsite

// Frames with ground truth: --camera and --poses.
#include <malloc.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/openspace/standin/shader_frames.h"
#include "moonsite/scene/views.h"
#include "moonsite/sensors/sequence.h"
#include "request.h"

namespace moonsite {
namespace {

/// The view's lamp. The shaders take its exposure, mode and switches too, as OpenSpace would.
Scene setting_of(const View& view, const LightConfig& light, bool as_openspace) {
    const Scene scene = lit_as(view, light, {});
    return as_openspace ? scene : Scene{.lamps = scene.lamps};
}

void apply_exposure(const RenderRequest& request, Sequence& sequence) {
    sequence.automatic = !request.as_openspace;
    if (request.exposure.empty() || (lower_case(request.exposure) == "auto" && sequence.automatic)) return;
    const std::optional<double> stops = parse_number(request.exposure);
    if (!stops || std::abs(*stops) > 40) {
        throw InputError(
            "--exposure must be a number of stops from -40 to 40, or without --as-openspace auto, not '{}'",
            request.exposure);
    }
    sequence.automatic = false;
    sequence.setting.gain = std::exp2(*stops);
}

std::vector<RigPose> poses_of(const RenderRequest& request, const Site& site, const Tracer& tracer, Rig rig,
                              Instant start) {
    const Shard shard = request.shard.empty() ? Shard{1, 1} : parse_shard(request.shard);
    if (request.poses.empty()) return traverse_poses(site, rig, start, shard);
    // The site's own path gives the ground under the rover, where a table of poses would give the camera.
    rig.step_m = 0;
    if (hash_of_file(request.poses) == site.manifest().files.at("rover_path.csv"))
        return traverse_poses(site, rig, start, shard);
    return read_poses(request.poses, site, ground_of(tracer), start, shard);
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
    const View& view = tour.named(request.view);
    const Instant start = request.time.empty() ? view.moment.time : tour.times.named(request.time).time;

    Sequence sequence{.rig = load_rig(request.camera, request.size),
                      .setting = setting_of(view, site.config().light, request.as_openspace)};
    if (!request.layers.empty()) sequence.layers = parse_layers(request.layers);
    sequence.quality = {request.samples.value_or(Quality().samples),
                        request.bounces.value_or(site.config().light.bounce ? Quality().bounces : 0)};
    apply_exposure(request, sequence);

    const Terrain terrain = site.terrain();
    const Tracer tracer(site.config(), terrain_source(terrain), site.props(), rig_camera(sequence.rig));
    sequence.poses = poses_of(request, site, tracer, sequence.rig, start);

    std::optional<TemporaryInstall> installed;
    std::optional<ShaderFrames> shaders;
    if (request.as_openspace) {
        installed.emplace(site);
        shaders.emplace(site, installed->views.state(view.id));
        sequence.shaders = [&](const Scene& scene) {
            return shaders->draw(scene, sequence.layers.contains(FrameLayer::sunlit));
        };
    } else if (view.mode != Mode::full) {
        fmt::print(
            "{} gives its time and lamp; its mode is one of the shaders', which --as-openspace draws\n",
            view.id);
    }

    const SequenceReport report = render_sequence(site, terrain, tracer, sequence, folder, request.overwrite);
    for (const std::string& notice : report.notices) fmt::print("{}\n", notice);
    fmt::print("Wrote {} pictures to {}{}\n", report.written, folder.string(),
               report.kept > 0 ? fmt::format(", and kept {} that were finished", report.kept) : "");
    return 0;
}

}  // namespace moonsite

#include "cli.h"
#include "moonsite/core/error.h"
#include "moonsite/core/image.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/text.h"
#include "moonsite/scene/sky_table.h"
#include "request.h"

using namespace moonsite;

namespace {

ivec2 parse_size(const std::string& text) {
    const std::string lower = lower_case(text);
    const auto sides = split(lower, 'x');
    const dvec2 size(parse_number(sides.front()).value_or(0), parse_number(sides.back()).value_or(0));
    if (sides.size() != 2 || size != glm::clamp(glm::floor(size), 1.0, static_cast<double>(max_image_side))) {
        throw InputError("--size must be WxH, each a whole number from 1 to {}, not '{}'", max_image_side,
                         text);
    }
    return size;
}

/// The options that only --camera, --poses and --flight take.
std::vector<CLI::Option*> add_frame_options(CLI::App& app, RenderRequest& request) {
    auto* samples = app.add_option("--samples", request.samples, "Rays a pixel, from 1 to 256 (default 8)")
                        ->check(CLI::Range(1, 256).description(""))
                        ->type_name("N");
    auto* bounces = app.add_option("--bounces", request.bounces, "Of light, from 0 to 8 (default 1)")
                        ->check(CLI::Range(0, 8).description(""))
                        ->type_name("N");
    return {
        samples,
        bounces,
        app.add_option("--layers", request.layers,
                       "Some of image, radiance, depth, normal, rock, prop (the default), sunlit, class, "
                       "provenance, features, range, flow; or all")
            ->type_name("A,B"),
        app.add_option("--format", request.format, "frames (default), or a data set: kitti, euroc or colmap")
            ->type_name("NAME"),
        app.add_option("--every", request.every, "Draw only every Nth pose")
            ->check(CLI::Range(1, 1'000'000).description(""))
            ->type_name("N"),
        app.add_option("--exposure", request.exposure,
                       "auto (default), or stops: the gain is 2 to this power")
            ->type_name("STOPS"),
        app.add_option("--shard", request.shard, "Draw part K of N of the poses")->type_name("K/N"),
        app.add_flag("--as-openspace", request.as_openspace,
                     "Draw the poses with the shaders, not the tracer")
            ->excludes(samples, bounces)};
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app(
        "Traces camera frames with ground truth from any pose, or draws a site's views as OpenSpace would.",
        "render-view");
    RenderRequest request;
    int threads = 0;
    add_site(app, request.site);
    auto* view = app.add_option("--view", request.view,
                                "T01 (default) to T19, or all; for frames, it gives the time and the lamp")
                     ->type_name("ID");
    auto* time =
        app.add_option("--time", request.time, "UTC, morning, noon, evening or night, in place of the view's")
            ->type_name("WHEN");
    app.add_option_function<std::string>(
           "--size", [&](const std::string& text) { request.size = parse_size(text); },
           "In pixels (default 1280x720)")
        ->type_name("WxH");
    auto* user_dir = add_path(app, "--user-dir", request.user_dir,
                              "Draw what is installed there, in place of the site folder");
    app.add_option("--name", request.name, "As given to make-assets")->type_name("NAME");
    add_path(app, "--out", request.out, "A file, or a folder (default output, or output/frames)");
    auto* sky =
        app.add_option("--sky", request.sky, "Print the Sun and Earth as JSON; or as CSV for START/END/STEP")
            ->type_name("UTC");
    auto* compare = add_path(app, "--compare", request.screenshots,
                             "Check a self-test's screenshots: their folder, or the user folder")
                        ->excludes(sky);
    app.add_option(
           "--camera", request.cameras,
           "A rig, or a ROS, OpenCV, Kalibr or CAHVOR calibration: frames with ground truth along the "
           "rover's path. Repeat it for a pair's files")
        ->transform(native_path())
        ->allow_extra_args(false)
        ->type_name("PATH")
        ->excludes(user_dir, sky, compare);
    add_path(app, "--lidar", request.lidar, "A lidar, in YAML: scans, at the same poses")
        ->excludes(user_dir, sky, compare);
    auto* poses = add_path(app, "--poses", request.poses,
                           "The same at the poses in a CSV file, or a TUM, KITTI or EuRoC trajectory")
                      ->excludes(user_dir, sky, compare);
    app.add_option("--start", request.start,
                   "Put a trajectory's first pose there, at the rover's eye height or HEIGHT")
        ->type_name("X,Y,HEADING[,HEIGHT]")
        ->needs(poses);
    app.add_flag("--follow-ground", request.follow_ground, "Keep every pose of a trajectory at that height")
        ->needs(poses);
    app.add_option("--flight", request.flight,
                   "Frames along a flight, 30 a second: descent, look_round, sunset or one of your own")
        ->type_name("NAME")
        ->excludes(user_dir, sky, compare, poses, view, time);
    const std::vector<CLI::Option*> frame_options = add_frame_options(app, request);
    add_threads(app, threads);
    add_force(app, request.overwrite);
    app.footer(
        "Examples:\n  render-view --camera rig.yaml --poses poses.csv --layers image,depth,class\n"
        "  render-view --camera camchain.yaml --poses groundtruth.txt --start 0,0,90 --format euroc\n"
        "  render-view --view all --out pictures\n  render-view --sky 2026-10-01/2026-11-01/6h\n"
        "  render-view --compare ~/OpenSpace");

    return run_command(app, argc, argv, [&] {
        const bool frames = !request.cameras.empty() || !request.poses.empty() || !request.flight.empty() ||
                            !request.lidar.empty();
        for (const char* name :
             {"--size", "--layers", "--samples", "--bounces", "--exposure", "--format", "--as-openspace"}) {
            if (app.count(name) > 0 && !request.lidar.empty() && request.cameras.empty())
                throw InputError("{} does not apply to a lidar; add --camera for frames too", name);
        }
        for (const CLI::Option* option : frame_options) {
            if (option->count() > 0 && !frames)
                throw InputError("{} needs --camera, --poses or --flight", option->get_name());
        }
        int status = 0;
        with_threads(threads, [&] {
            if (sky->count() > 0) {
                fmt::print("{}", describe(sky_table(Site(request.site), request.sky)));
            } else if (compare->count() > 0) {
                status = compare_self_test(request, app.count("site") > 0);
            } else {
                status = frames ? draw_frames(request) : draw_views(request);
            }
        });
        return status;
    });
}

#include "moonsite/openspace/standin/sequence.h"

#include <fmt/format.h>

#include <regex>

#include "moonsite/core/progress.h"
#include "moonsite/io/atomic_output.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/png.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/tracer/rock_ids.h"

namespace moonsite {
namespace {

/// Between OpenGL's camera axes and right, down, forward.
constexpr dvec3 flip(1, -1, -1);

template <class Value>
void write_npy(const fs::path& path, ivec2 size, int channels, Value value) {
    std::vector<float> values;
    values.reserve(static_cast<std::size_t>(size.x) * size.y * channels);
    for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
        const glm::vec3 pixel(value(x, y));
        for (int c = 0; c < channels; ++c) values.push_back(pixel[c]);
    });
    write_file(path,
               {bytes_of(npy_header(
                    'f', 4, channels > 1 ? std::vector{size.y, size.x, 3} : std::vector{size.y, size.x})),
                bytes_of(values)});
}

void write_frame(const std::string& stem, const Picture& picture, const Scene& scene, const RigPose& pose,
                 const SiteFrame& frame, RockRows& rocks) {
    const double gain = scene.gain;
    const auto point = [&](int x, int y) { return picture.position(x, y) * flip; };
    const auto on_ground = [&](auto value) {
        return [&picture, value](int x, int y) {
            return picture.is_ground(x, y) ? dvec3(value(x, y)) : dvec3(std::nan(""));
        };
    };
    write_file(stem + ".png", Png(picture.displayed()).pieces());
    write_npy(stem + "_radiance.npy", picture.size, 3,
              [&](int x, int y) { return picture.radiance(x, y) / gain; });
    write_npy(stem + "_depth.npy", picture.size, 1, on_ground([&](int x, int y) { return point(x, y).z; }));
    write_npy(stem + "_normal.npy", picture.size, 3,
              on_ground([&](int x, int y) { return picture.normal(x, y) * flip; }));
    write_npy(stem + "_rock.npy", picture.size, 1, on_ground([&](int x, int y) {
                  return picture.prop(x, y) > 0
                             ? 0
                             : rocks.at(frame.map_and_height(pose.eye + pose.axes * point(x, y)));
              }));
    write_npy(stem + "_prop.npy", picture.size, 1,
              on_ground([&](int x, int y) { return picture.prop(x, y); }));

    const dmat3 rows = glm::transpose(pose.axes);
    const Json description{{"utc", format_utc(scene.time)},
                           {"size_px", picture.size},
                           {"K",
                            {dvec3(picture.lens.focal_px.x, 0, picture.lens.centre_px.x),
                             dvec3(0, picture.lens.focal_px.y, picture.lens.centre_px.y), dvec3(0, 0, 1)}},
                           {"camera_to_site", {rows[0], rows[1], rows[2]}},
                           {"position_m", pose.eye},
                           {"gain", gain}};
    write_file(stem + ".json", {bytes_of(description.dump() + "\n")});
}

std::set<std::string> earlier_frames(const fs::path& folder) {
    const std::regex ours(
        R"(frame_\d{5,}_(left|right)(\.png|\.json|_(radiance|depth|normal|rock|prop)\.npy))");
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator(folder)) {
        if (std::regex_match(entry.path().filename().string(), ours)) names.insert(entry.path().filename());
    }
    return names;
}

}  // namespace

std::size_t render_sequence(const Site& site, const Atlas& atlas, InstalledViews& views,
                            const Sequence& sequence, const fs::path& folder) {
    const Rig& rig = sequence.rig;
    const std::size_t cameras = rig.baseline_m > 0 ? 2 : 1;
    const std::size_t count = cameras * sequence.poses.size();
    constexpr double bytes_per_pixel = 38;
    require_free_space(folder, static_cast<double>(count) * rig.width_px * rig.height_px * bytes_per_pixel);
    Renderer renderer({.size = {rig.width_px, rig.height_px},
                       .lens = Lens{{rig.fx_px, rig.fy_px}, {rig.cx_px, rig.cy_px}},
                       .view_scale = 1e4});
    RockRows rocks(site, atlas);
    AtomicOutput staging(folder);
    Progress progress("frames", count);
    for (std::size_t i = 0; i < count; ++i) {
        RigPose pose = sequence.poses[i / cameras];
        const double camera_x_m = i % cameras == 0 ? 0 : rig.baseline_m;
        pose.eye += pose.axes[0] * camera_x_m;
        const EngineState installed = views.state(sequence.view, pose.time ? pose.time : sequence.time);
        const dvec3 left = sequence.poses[i / cameras].eye;
        Scene scene = seen_from(decode(installed), left, pose.axes);
        if (!rig.lamps.empty()) scene.lamps.clear();
        for (const LampConfig& lamp : rig.lamps) {
            const dvec3 aim = bearing(lamp.pan_deg, lamp.tilt_deg);
            scene.lamps.push_back({left + pose.axes * dvec3(lamp.x_m, lamp.y_m, lamp.z_m),
                                   pose.axes * dvec3(aim.x, -aim.z, aim.y), lamp.intensity_cd,
                                   lamp.beam_deg});
        }
        scene.camera = {pose.eye,
                        pose.axes,
                        {rig.width_px, rig.height_px},
                        {{rig.fx_px, rig.fy_px}, {rig.cx_px, rig.cy_px}}};
        const std::string stem =
            staging.path() / fmt::format("frame_{:05}_{}", i / cameras, i % cameras == 0 ? "left" : "right");
        write_frame(stem, renderer.draw(scene, installed), scene, pose, site.frame(), rocks);
        progress.advance();
    }
    staging.commit_folder(earlier_frames);
    return count;
}

}  // namespace moonsite

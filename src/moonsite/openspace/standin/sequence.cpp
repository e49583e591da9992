#include "moonsite/openspace/standin/sequence.h"

#include <fmt/format.h>

#include <regex>

#include "moonsite/core/progress.h"
#include "moonsite/io/atomic_output.h"
#include "moonsite/io/png.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/tracer/rock_ids.h"

namespace moonsite {
namespace {

/// Between OpenGL's camera axes and right, down, forward.
constexpr dvec3 flip(1, -1, -1);

/// The lamp alone, as one camera of the rig sees it. The slots are those of shaders/host.glsl.
SceneState lit_by(SceneState scene, const LampConfig& lamp, double camera_x_m) {
    const dvec3 offset = dvec3(lamp.x_m - camera_x_m, lamp.y_m, lamp.z_m) * flip + dvec3(0, 1e-9, 0);
    const dvec3 aim = bearing(lamp.pan_deg, lamp.tilt_deg);
    for (ModelState& model : scene.models) {
        model.diffuse = 1;
        model.lights.at(0).intensity = model.lights.at(1).intensity = 0;
        model.lights.at(2) = {{aim.x, aim.z, -aim.y}, radians(lamp.beam_deg)};
        model.lights.at(3) = {glm::normalize(offset), glm::length(offset)};
        model.lights.at(6).intensity = lamp.intensity_cd / sunlight_lx;
    }
    return scene;
}

/// Light adds, so each lamp is a pass of its own.
Picture draw_with_lamps(Renderer& renderer, SceneState scene, const Rig& rig, double camera_x_m) {
    if (rig.lamps.empty()) return renderer.draw(scene);
    for (ModelState& model : scene.models) model.diffuse = 0;
    Picture picture = renderer.draw(scene);
    for (const LampConfig& lamp : rig.lamps) {
        const Picture pass = renderer.draw(lit_by(scene, lamp, camera_x_m));
        std::ranges::transform(picture.radiances.span(), pass.radiances.span(), picture.radiances.data(),
                               std::plus());
    }
    return picture;
}

template <class Value>
void write_npy(const fs::path& path, ivec2 size, int channels, Value value) {
    std::vector<float> values;
    values.reserve(static_cast<std::size_t>(size.x) * size.y * channels);
    for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
        const glm::vec3 pixel(value(x, y));
        for (int c = 0; c < channels; ++c) values.push_back(pixel[c]);
    });
    const std::string shape = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                                          size.y, size.x, channels > 1 ? ", 3" : "");
    write_file(path, {bytes_of(std::string_view("\x93NUMPY\x01\x00v\x00", 10)),
                      bytes_of(fmt::format("{:<117}\n", shape)), bytes_of(values)});
}

void write_frame(const std::string& stem, const Picture& picture, const SceneState& scene,
                 const RigPose& pose, const SiteFrame& frame, RockRows& rocks) {
    const double gain = std::pow(10, 6 * scene.models.at(0).ambient);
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

SceneState seen_from(SceneState scene, const dvec3& eye, const dmat3& axes) {
    const ModelState site = scene.models.at(0);
    const dmat3 site_to_view = glm::transpose(dmat3(axes[0], -axes[1], -axes[2]));
    const dmat3 turn = site_to_view * glm::transpose(site.to_view());
    for (ModelState& model : scene.models) {
        model.origin = turn * (model.origin - site.origin) - site_to_view * eye;
        for (dvec3& axis : model.axes) axis = turn * axis;
        for (const std::size_t slot : {0, 1})
            model.lights.at(slot).direction = turn * model.lights.at(slot).direction;
        model.lights.at(2).direction = {0, 0, -1};
        model.lights.at(3).direction = {0, 1, 0};
    }
    return scene;
}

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
        SceneState scene =
            seen_from(views.scene(sequence.view, pose.time ? pose.time : sequence.time), pose.eye, pose.axes);
        // The view's own lamp stays above the left camera.
        for (ModelState& model : scene.models) {
            const dvec3 offset(-camera_x_m, model.lights.at(3).intensity + 1e-9, 0);
            model.lights.at(3) = {glm::normalize(offset), glm::length(offset)};
        }
        const std::string stem =
            staging.path() / fmt::format("frame_{:05}_{}", i / cameras, i % cameras == 0 ? "left" : "right");
        write_frame(stem, draw_with_lamps(renderer, scene, rig, camera_x_m), scene, pose, site.frame(),
                    rocks);
        progress.advance();
    }
    staging.commit_folder(earlier_frames);
    return count;
}

}  // namespace moonsite

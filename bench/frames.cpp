// Times frames of the site's shader beside the plain one: bench-frames CT18B1_SITE MARE_SITE SHADERS
// OUT_FOLDER
#include <fmt/ranges.h>

#include <chrono>
#include <ctime>

#include "cli.h"
#include "moonsite/geo/sky.h"
#include "moonsite/gpu/glb.h"
#include "moonsite/io/png.h"
#include "moonsite/openspace/install.h"
#include "moonsite/openspace/standin/installed_views.h"

using namespace moonsite;

namespace {

/// 580,000 vertices, 5 cm apart at the middle of the lane and wider outward.
Mesh ground_mesh(const Site& site, const Atlas& atlas) {
    const ivec2 count(1160, 500);
    const double reach_m = atlas.levels.back().bounds().max.x - 8;
    const auto spread = [&](int i, int n, double lane_m) {
        const double u = 2.0 * i / (n - 1) - 1;
        return lane_m * u + (reach_m - lane_m) * std::pow(u, 9);
    };
    const SiteFrame frame = site.frame();
    Mesh mesh;
    for_each_texel({0, 0, count.x, count.y}, [&](int i, int j) {
        const dvec2 map(spread(i, count.x, 29), spread(j, count.y, 12.5));
        mesh.positions.emplace_back(frame.cartesian(map, atlas.height_m(map).value_or(0)));
        mesh.normals.emplace_back(0, 0, 1);
        const int corner = j * count.x + i;
        if (i + 1 == count.x || j + 1 == count.y) return;
        mesh.triangles.emplace_back(corner, corner + 1, corner + count.x + 1);
        mesh.triangles.emplace_back(corner, corner + count.x + 1, corner + count.x);
    });
    return mesh;
}

/// Writes the plain model and its constants beside the installed shaders.
void write_plain(const Site& site, const fs::path& folder, const fs::path& sources) {
    const Atlas atlas = site.atlas();
    Image image(atlas.image.width, atlas.image.height, 3);
    std::ranges::fill(image.bytes.span(), 0);
    std::array<std::vector<std::string>, 3> arrays;
    for (const Level& level : atlas.levels) {
        const Raster<double> heights = atlas.heights_m(level, level.texels);
        dvec2 range(1e9, -1e9);
        for_each_texel(level.texels, [&](int x, int y) {
            range = {std::min(range.x, heights.at(x, y)), std::max(range.y, heights.at(x, y))};
        });
        const double step_m = (range.y - range.x) / 65535;
        const ivec2 corner = level.tile(0, 0).slot * tile_side;
        for_each_texel(level.texels, [&](int x, int y) {
            const int code = round_int((heights.at(x, y) - range.x) / step_m);
            std::uint8_t* pixel = image.pixel(corner.x + x - level.texels.x, corner.y + y - level.texels.y);
            pixel[0] = code / 256;
            pixel[1] = code % 256;
        });
        const dvec2 half = level.bounds().max - 2 * level.texel_m;
        arrays[0].push_back(fmt::format("ivec2({}, {})", corner.x, corner.y));
        arrays[1].push_back(fmt::format("vec2({:e}, {:e})", half.x, half.y));
        arrays[2].push_back(fmt::format("vec2({:e}, {:e})", range.x, step_m));
    }
    write_file(folder / "plain_params.glsl",
               {bytes_of(fmt::format(
                   "const ivec2 CORNERS[3] = ivec2[]({});\nconst vec2 HALF_SIZES[3] = vec2[]({});\n"
                   "const vec2 RANGES[3] = vec2[]({});\n",
                   fmt::join(arrays[0], ", "), fmt::join(arrays[1], ", "), fmt::join(arrays[2], ", ")))});
    write_file(folder / "plain.glb", Glb(ground_mesh(site, atlas), {Png(image).pieces()}).pieces());
    fs::copy_file(sources / "plain_fs.glsl", folder / "plain_fs.glsl", fs::copy_options::overwrite_existing);
}

struct Timing {
    int runs = 3;
    bool cpu_time = false;

    double now_s() const {
        if (cpu_time) return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
        return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    }
};

/// The least of the runs, after one that loads and compiles.
double frame_seconds(Renderer& renderer, const EngineState& scene, const Timing& timing,
                     const fs::path& picture) {
    write_file(picture, Png(renderer.draw(scene).displayed()).pieces());
    double least_s = HUGE_VAL;
    for (int run = 0; run < timing.runs; ++run) {
        const double start_s = timing.now_s();
        renderer.draw(scene);
        least_s = std::min(least_s, timing.now_s() - start_s);
    }
    return least_s;
}

}  // namespace

int main(int argc, char** argv) {
    CLI::App app("Times frames beside those of a plain shader.", "bench-frames");
    std::array<std::string, 4> paths;
    for (std::size_t i = 0; const char* name : {"ct18b1", "mare", "shaders", "out"})
        app.add_option(name, paths.at(i++))->required();
    int width = 1280;
    Timing timing;
    app.add_option("--width", width, "Of a 16:9 frame, in pixels")->check(CLI::Range(16, 8192));
    app.add_option("--runs", timing.runs, "Of each frame; the fastest counts")->check(CLI::PositiveNumber);
    app.add_flag("--cpu-time", timing.cpu_time,
                 "In place of wall time: for software OpenGL on a busy machine");
    return run_command(app, argc, argv, [&] {
        const fs::path out = paths[3];
        const std::array sites{Site(paths[0]), Site(paths[1])};
        const std::array names{BundleNames("ct18b1"), BundleNames("mare")};
        for (const std::size_t i : {0, 1}) install(make_bundle(sites.at(i), names.at(i), false), out);
        const fs::path assets = out / names[0].asset_folder();
        write_plain(sites[0], assets, paths[2]);
        std::array viewers{InstalledViews(out, names[0]), InstalledViews(out, names[1])};
        Renderer renderer({.size = {width, width * 9 / 16}});

        fmt::print("{:<12} {:>8} {:>9} {:>7} {:>15} {:>13}\n", "frame", "plain s", "ct18b1 s", "mare s",
                   "ct18b1 / plain", "mare / plain");
        for (const std::string view : {"T01", "T02", "low_sun"}) {
            std::array<EngineState, 2> scenes;
            for (const std::size_t i : {0, 1}) {
                const EngineState installed = viewers.at(i).state(view == "low_sun" ? "T01" : view);
                Scene scene = decode(installed);
                if (view == "low_sun") scene.sun.direction = bearing(112, 1.5);
                scenes.at(i) = encode(scene, installed);
            }
            EngineState plain = scenes[0];
            plain.models[0].geometry = assets / "plain.glb";
            plain.models[0].fragment_shader = assets / "plain_fs.glsl";
            const double yardstick = frame_seconds(renderer, plain, timing, out / (view + "_plain.png"));
            const dvec2 ours(frame_seconds(renderer, scenes[0], timing, out / (view + "_ct18b1.png")),
                             frame_seconds(renderer, scenes[1], timing, out / (view + "_mare.png")));
            fmt::print("{:<12} {:8.4f} {:9.4f} {:7.4f} {:15.2f} {:13.2f}\n", view, yardstick, ours.x, ours.y,
                       ours.x / yardstick, ours.y / yardstick);
        }
        return 0;
    });
}

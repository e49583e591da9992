// Drives 20 m east from the site, and prints what a rover would meet.
#include <moonsite/moonsite.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

int main(int argc, char** argv) try {
    const moonsite::api::Site site(argc > 1 ? argv[1] : "output/site");
    const moonsite::api::Window lane{0, -2, 20, 2};
    constexpr double resolution = 0.125;

    const moonsite::api::Heights heights = site.heights(lane, resolution);
    const auto [low, high] = std::minmax_element(heights.values.begin(), heights.values.end());
    std::printf("%d x %d heights from %.4f to %.4f m\n", heights.columns, heights.rows, *low, *high);
    std::printf("%zu craters and %zu rocks of 0.2 m or more\n", site.craters(lane, 0.2).size(),
                site.rocks(lane, 0.2).size());

    for (int x = 0; x <= 20; x += 5) {
        const moonsite::api::SurfacePoint ground = site.at(x, 0, resolution);
        std::printf("at %2d m: height %.4f m, tilt %.1f degrees\n", x, ground.height,
                    std::acos(ground.normal[2]) * 180 / M_PI);
    }

    const moonsite::api::Camera camera(site, {{"width_px", 65}, {"height_px", 49}}, {{}, "depth"});
    const auto frames = camera.render({{"x_m", 20}, {"y_m", 0}, {"heading_deg", 90}, {"pitch_deg", -30}});
    std::printf("the camera's axis meets the ground %.2f m away\n",
                frames[0].layers.at("depth").data<float>()[24 * 65 + 32]);
} catch (const std::exception& error) {
    std::fprintf(stderr, "drive: %s\n", error.what());
    return 1;
}

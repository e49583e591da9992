// How bright the tracer draws things, and how it exposes them.
#include "moonsite/photometry/hapke.h"

#include <numeric>
#include "moonsite/photometry/opaque_surface.h"
#include "moonsite/tracer/direct_light.h"
#include "tracer/traced_site.h"

namespace moonsite::testing {
namespace {

/// Ground of any shape and of one albedo, with the levels of `like`.
GroundSource shaped_ground(GroundSource like, double albedo, const std::function<double(dvec2)>& height_m) {
    like.heights = [levels = like.levels, height_m](int level, const Window& texels) {
        Sample sample;
        sample.ground = Raster<double>(texels);
        sample.rock_height = {texels, 0};
        for_each_texel(texels, [&](int x, int y) {
            sample.ground.at(x, y) = height_m(levels[level].grid().centre(x, y));
        });
        return sample;
    };
    like.albedo = [albedo](int, const Window&) {
        return Raster<float>({0, 0, albedo_cells + 1, albedo_cells + 1}, static_cast<float>(albedo));
    };
    return like;
}

Image picture_of(const Tracer& tracer, const Scene& scene, const Frame& frame) {
    Image image(scene.camera.size.x, scene.camera.size.y, 3);
    display(frame.radiance, frame.meter.gain(tracer.expected_radiance(scene)), Tone::srgb, image);
    return image;
}

void check_exposure(const std::string& kind) {
    const TracedSite world(kind);
    ivec2 range(255, 0);
    int pictures = 0;
    for (const double elevation : {1.5, 5.0, 12.0, 45.0, 90.0}) {
        for (const double heading : {0, 60, 120, 180, 240, 300}) {
            const Scene scene =
                world.scene({-20, 9}, 1.5, {heading, -15}, {heading + heading / 2, elevation}, {96, 64});
            const Frame frame = world.tracer.render(scene, {});
            const Image image = picture_of(world.tracer, scene, frame);
            std::vector<int> greys;
            for_each_texel(frame.truth.window(), [&](int x, int y) {
                if (frame.truth.at(x, y).sunlit > 0.5) greys.push_back(image.pixel(x, y)[1]);
            });
            if (greys.size() < 60) continue;
            std::ranges::sort(greys);
            range = {std::min(range.x, greys[greys.size() / 2]), std::max(range.y, greys[greys.size() / 2])};
            ++pictures;
        }
    }
    fmt::print("{}: medians from {} to {} in {} pictures\n", kind, range.x, range.y, pictures);
    CHECK(pictures >= 15);
    CHECK(range.x >= 60);
    CHECK(range.y <= 210);
}

/// The RMS difference between neighbouring pixels, over the mean.
double fine_contrast(const Frame& frame) {
    double differences = 0;
    double sum = 0;
    const Window inner = frame.radiance.window().grown(-1);
    for_each_texel(inner, [&](int x, int y) {
        const double here = frame.radiance.at(x, y).g;
        differences +=
            square(here - frame.radiance.at(x + 1, y).g) + square(here - frame.radiance.at(x, y + 1).g);
        sum += here;
    });
    return std::sqrt(differences * inner.width * inner.height) / sum;
}

}  // namespace

TEST_EACH_GROUND("Sunlit ground is a middle grey, facing any way under any Sun", check_exposure)

TEST_CASE("Fine contrast does not jump as the camera passes from one level to the next") {
    const TracedSite world("mare");
    // The texel doubles at 1024 m, and at no other height in this range.
    double last = 0;
    for (int step = -6; step <= 6; ++step) {
        Scene scene = world.scene({500, 500}, 1024 * std::pow(1.01, step), {0, -90}, {90, 20}, {192, 192});
        scene.camera.lens.focal_px = dvec2(512);
        const double contrast = fine_contrast(world.tracer.render(scene, {.samples = 4, .bounces = 0}));
        CHECK(contrast > 0.03);
        if (last > 0) CHECK(contrast == Approx(last).epsilon(0.03));
        last = contrast;
    }
}

TEST_CASE("The shadow in a spherical bowl has the closed form's light") {
    // Ingersoll, Svitek and Murray 1992: a Lambert bowl that is a part f of its sphere is lit evenly from
    // within.
    const TracedSite world("highland", {"light.colour=false"});
    constexpr double sphere_m = 72.5;
    constexpr double depth_m = 20;
    constexpr double f = depth_m / (2 * sphere_m);
    constexpr double tint = 2.5;
    const Tracer tracer(
        world.site.config(),
        shaped_ground(terrain_source(world.terrain), tint,
                      [](dvec2 map) {
                          return std::min(sphere_m - depth_m -
                                              std::sqrt(std::max(square(sphere_m) - glm::dot(map, map), 0.0)),
                                          0.0);
                      }),
        {});
    const double albedo = tint * normal_albedo(hapke_set("lroc_highland"));
    Scene scene{.camera = {{0, 0, 70}, camera_axes(attitude(0, -90, 0)), {256, 256}},
                .sun = {bearing(70, 15), astronomical_unit_m},
                .earth = {{0, 0, -1}, earth_mean_distance_m, 0},
                .mode = Mode::lambert};
    for (const int bounces : {1, 4}) {
        const Frame frame = tracer.render(scene, {.samples = 8, .bounces = bounces});
        const double once = square(albedo) * f * (1 - f) * std::sin(radians(15.0));
        const double expected = once * (1 - std::pow(albedo * f, bounces)) / (1 - albedo * f);
        std::vector<double> errors;
        for_each_texel(frame.truth.window().grown(-3), [&](int x, int y) {
            const dvec3 point =
                scene.camera.eye + ray_of(scene.camera, x, y) * double{frame.truth.at(x, y).distance_m};
            bool deep = glm::length(dvec2(point)) < 45;
            for_each_texel(Window{x, y, 1, 1}.grown(2),
                           [&](int i, int j) { deep = deep && frame.truth.at(i, j).sunlit == 0; });
            if (deep) errors.push_back(frame.radiance.at(x, y).g / expected - 1);
        });
        const auto count = static_cast<double>(errors.size());
        const double mean = std::accumulate(errors.begin(), errors.end(), 0.0) / count;
        const double rms =
            std::sqrt(std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0) / count);
        fmt::print("Bowl, {} bounces: mean error {:.2f} %, RMS {:.2f} %\n", bounces, 100 * mean, 100 * rms);
        CHECK(errors.size() > 5000);
        CHECK(std::abs(mean) < 0.03);
        CHECK(rms < 0.06);
    }
    CHECK(tracer.render(scene, one_sample).radiance.at(128, 128).g == 0);
}

TEST_CASE("Level ground has Hapke's radiance under each light, and a wall's penumbra is the Sun's disk") {
    const TracedSite world("mare", {"light.resolved_roughness=false"});
    const auto wall = [](dvec2 map) { return map.x > 100 ? 20.0 : 0.0; };
    const Tracer tracer(world.site.config(), shaped_ground(terrain_source(world.terrain), 1, wall), {});
    const Hapke soil = hapke_set("lroc_mare");
    Scene scene{.camera = {{0, 0, 10}, camera_axes(attitude(0, -90, 0)), {101, 101}},
                .sun = {bearing(200, 40), 1.01 * astronomical_unit_m},
                .earth = {bearing(10, 50), earth_mean_distance_m, 0}};
    const auto middle = [&] { return tracer.render(scene, one_sample).radiance.at(50, 50).g; };
    const auto reflected = [&](const dvec3& light) {
        return radiance_factor(soil, {0, 0, 1}, light, {0, 0, 1});
    };
    CHECK(middle() == Approx(reflected(scene.sun.direction) / square(1.01)).epsilon(1e-3));

    scene.sun.direction = -scene.earth.direction;
    scene.earth.brightness = 1;
    CHECK(middle() == Approx(reflected(scene.earth.direction) * 6.2e-5).epsilon(0.01));

    scene.earth.brightness = 0;
    scene.lamps = {
        {.position = {3, 0, 4}, .axis = {-0.6, 0, -0.8}, .intensity_cd = sunlight_lx, .beam_deg = 30}};
    CHECK(middle() == Approx(reflected({0.6, 0, 0.8}) / 25).epsilon(2e-3));

    // The wall's edge is known only to a texel of the level that a ray uses 100 m away, so the penumbra's
    // width is measured and not its place.
    scene.lamps.clear();
    scene.sun = {bearing(90, degrees(std::atan(0.2))), astronomical_unit_m};
    const Frame frame = tracer.render(scene, one_sample);
    int partly_lit = 0;
    for (int x = 0; x < 101; ++x)
        partly_lit += frame.truth.at(x, 50).sunlit > 0 && frame.truth.at(x, 50).sunlit < 1 ? 1 : 0;
    const double width_m = 2 * radians(sun_radius_deg) * 20 / square(scene.sun.direction.z);
    CHECK(partly_lit * 10 / scene.camera.lens.focal_px.x == Approx(width_m).epsilon(0.1));
}

TEST_CASE(
    "The Sun and the Earth in the sky send the light that the ground receives, however small they are") {
    const TracedSite world("mare");
    for (const double field_deg : {4.0, 60.0}) {
        Scene scene = world.scene({0, 0}, 2, {0, 60}, {0, 60.3}, {120, 120});
        scene.camera.lens = Lens::with_field(scene.camera.size, field_deg);
        const auto irradiance = [&] {
            const Frame frame = world.tracer.render(scene, {});
            double sum = 0;
            for_each_texel(frame.radiance.window(), [&](int x, int y) { sum += frame.radiance.at(x, y).g; });
            return sum / square(scene.camera.lens.focal_px.x) / pi;
        };
        CHECK(irradiance() == Approx(1).epsilon(0.03));
        scene.earth = {scene.sun.direction, earth_mean_distance_m};
        CHECK(irradiance() < 1e-6);
        scene.sun.direction = bearing(170, 0);
        CHECK(irradiance() ==
              Approx(earthlight(scene, world.site.config().light)).epsilon(field_deg < 10 ? 0.03 : 0.2));
    }
}

TEST_CASE("A prop has its material's radiance, casts a shadow, and is lit from below by the ground") {
    const TracedSite world(
        "mare", {"props=[{model: lander, position_m: [20, 0], colour: 0.5, metallic: 0, roughness: 0.6}]"});
    const Scene scene = world.scene({20, -12}, 1.5, {0, 0}, {150, 25}, {200, 150});
    const Frame direct = world.tracer.render(scene, one_sample);
    const Frame bounced = world.tracer.render(scene, {.samples = 1, .bounces = 1});
    const Frame bare =
        Tracer(world.site.config(), terrain_source(world.terrain), {}).render(scene, one_sample);
    const OpaqueSurface paint(dvec3(0.5), 0, 0.6);
    int lit = 0, right = 0, shaded = 0, filled = 0, shadow = 0;
    for_each_texel(direct.truth.window(), [&](int x, int y) {
        const PixelTruth& truth = direct.truth.at(x, y);
        shadow += is_terrain(truth) && truth.sunlit == 0 && bare.truth.at(x, y).sunlit == 1 ? 1 : 0;
        if (truth.kind != SurfaceClass::prop) return;
        const dvec3 sun = scene.sun.direction;
        const double expected = truth.sunlit * pi * glm::dot(dvec3(truth.normal), sun) *
                                paint.brdf(truth.normal, -ray_of(scene.camera, x, y), sun).g;
        ++(truth.sunlit > 0 ? lit : shaded);
        right += truth.sunlit > 0 && direct.radiance.at(x, y).g == Approx(expected).epsilon(0.01) ? 1 : 0;
        filled += truth.sunlit == 0 && bounced.radiance.at(x, y).g > 1e-4 ? 1 : 0;
    });
    CHECK(lit > 300);
    CHECK(right >= 0.99 * lit);
    CHECK(filled > 0.9 * shaded);
    CHECK(shadow > 30);
}

}  // namespace moonsite::testing

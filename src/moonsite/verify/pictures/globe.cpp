#include "moonsite/verify/pictures/globe.h"

#include <cstring>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/io/png.h"
#include "moonsite/levels/albedo_map.h"
#include "moonsite/terrain/globe/globe_features.h"
#include "moonsite/tracer/direct_light.h"

namespace moonsite {
namespace {

constexpr int side = 360;
constexpr double disk_px = 160;

/// From far off in a Moon-fixed direction.
DrawnFrame telescope(Stage& stage, const Scene& scene, const dvec3& direction) {
    constexpr double radii = 200;
    const dvec3 back = glm::normalize(direction) * stage.frame.axes();
    const dvec3 right = glm::normalize(glm::cross(dvec3(0, 0, 1) * stage.frame.axes(), back));
    const dvec3 eye = back * radii * moon_radius_m - dvec3(0, 0, moon_radius_m);
    return stage.shoot(seen_from(scene, eye, {right, glm::cross(right, back), -back}), ivec2(side),
                       Lens{dvec2(disk_px * radii), dvec2(side - 1) / 2.0});
}

/// In radii of the disk.
double from_centre(int x, int y) {
    return glm::length(dvec2(x, y) - (side - 1) / 2.0) / disk_px;
}

double mean_between(double inner, double outer, const std::function<std::optional<double>(int, int)>& value) {
    dvec2 sum(0);
    for_each_texel({0, 0, side, side}, [&](int x, int y) {
        if (from_centre(x, y) < inner || from_centre(x, y) >= outer) return;
        if (const std::optional<double> here = value(x, y)) sum += dvec2(*here, 1);
    });
    return sum.x / sum.y;
}

/// A site of an earlier release stores another globe than the one that is installed.
fs::path installed_globe(const Stage& stage) {
    for (const fs::path& file : fs::recursive_directory_iterator(stage.user_dir())) {
        if (file.extension() == ".glb" && file.filename().string().starts_with("moonsite_globe")) return file;
    }
    throw InputError("the bundle has no globe");
}

/// The blue of the globe's first image, with its first row southmost.
Raster<float> delivered_albedo(const Stage& stage) {
    // A GLB is a 12-byte header, then its JSON and its binary data, each after a length and a type.
    const MappedFile glb(installed_globe(stage));
    std::uint32_t json_bytes = 0;
    std::memcpy(&json_bytes, glb.bytes().data() + 12, sizeof json_bytes);
    const Json gltf = Json::parse(glb.text().substr(20, json_bytes));
    const Json& png = gltf.at("bufferViews").at(gltf.at("images").at(0).at("bufferView").get<std::size_t>());
    const std::size_t start = 28 + json_bytes + png.at("byteOffset").get<std::size_t>();
    const Image image = decode_png(glb.bytes().subspan(start, png.at("byteLength")), "globe.glb", 3);

    Raster<float> albedo({0, 0, image.width, image.height});
    for_each_texel(albedo.window(), [&](int x, int y) {
        albedo.at(x, y) = static_cast<float>(image.pixel(x, image.height - 1 - y)[2]) / albedo_code_of_one;
    });
    return albedo;
}

}  // namespace

std::vector<Check> check_full_moon(Stage& stage) {
    const Scene morning = stage.viewer.scene("T12");
    const dvec3 off_sun = glm::normalize(sky_from_centre(morning.time).sun) + dvec3(0, 0, radians(0.5));
    const DrawnFrame full = telescope(stage, morning, off_sun);
    const DrawnFrame lambert = telescope(stage, stage.viewer.scene("T13"), off_sun);

    const Raster<float> map = delivered_albedo(stage);
    const Graticule lattice(map.window().height);
    const Bounds site = stage.atlas.levels.back().bounds();
    // The site has an albedo of its own, and is left out.
    const auto albedo = [&](int x, int y) -> std::optional<double> {
        const dvec3 point = full.point(x, y);
        if (point.z > -moon_radius_m && site.contains(point)) return std::nullopt;
        return lattice.at(map,
                          lattice.index(glm::normalize(stage.frame.origin() + stage.frame.axes() * point)));
    };

    Check pixels{"C07", "The full Moon"};
    const Hapke soil = hapke_set(stage.site.config().light.hapke_set);
    const double irradiance = stage.gain("T12") * sunlight(stage.planned("T12"));
    const Tally tally = tally_pixels(full.picture, 4, [&](int x, int y) -> Verdict {
        const std::optional<double> here = from_centre(x, y) < 0.975 ? albedo(x, y) : std::nullopt;
        if (!here) return std::nullopt;
        const double reflected =
            radiance_factor(soil, full.normal(x, y), glm::normalize(full.sun), -full.ray(x, y));
        return within(full.green(x, y), irradiance * *here * reflected, 0.03);
    });
    add_share(pixels, "of pixels within 3 %", tally, 99.8);

    const auto limb_over_centre = [&](const DrawnFrame& shot, double expected) {
        const auto evened = [&](int x, int y) {
            const std::optional<double> here = albedo(x, y);
            return here ? std::optional(shot.green(x, y) / *here) : std::nullopt;
        };
        // A site under the Sun would cover the centre.
        double centre = std::nan("");
        for (double outer = 0.1; std::isnan(centre) && outer < 0.5; outer *= 1.5)
            centre = mean_between(0, outer, evened);
        return Measurement::within("brightness at 0.8-0.9 radii over the centre's", "picture",
                                   mean_between(0.8, 0.9, evened) / centre, expected, 0.05);
    };
    return {pixels,
            {"C07b", "No limb darkening", {limb_over_centre(full, 1)}},
            {"C07c", "A Lambert sphere's limb darkening", {limb_over_centre(lambert, 0.53)}}};
}

Check check_eclipse(Stage& stage) {
    // Greatest at 11:33, and partial from 09:50 to 11:04.
    Check check{"C13", "The eclipse of 2026 March 3"};
    const auto brightness = [&](const std::string& time) {
        const DrawnFrame shot =
            telescope(stage, stage.viewer.scene("T12", parse_utc("2026-03-03T" + time)), {1, 0, 0});
        return mean_between(0, 0.95, [&](int x, int y) { return shot.green(x, y); });
    };
    const double before = brightness("08:00");
    const auto add = [&](const std::string& time, double expected, double tolerance) {
        check.measurements.push_back(Measurement::within("brightness at " + time + " over that at 08:00",
                                                         "picture", brightness(time) / before, expected,
                                                         tolerance));
    };
    if (stage.site.config().light.eclipses) {
        add("10:20", 0.25, 0.2);
        add("11:33", 0, 0);
    } else {
        add("11:33", 1.25, 0.25);  // the Moon is then fuller, and no darker
    }
    return check;
}

}  // namespace moonsite

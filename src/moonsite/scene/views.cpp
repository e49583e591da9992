#include "moonsite/scene/views.h"

#include <fmt/format.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/photometry/hapke.h"

namespace moonsite {
namespace {

constexpr Lighting daylight{0.10, 1, 1, 0};
constexpr Lighting lamplit{0.50, 1, 1, 1};
constexpr Lighting lamp_alone{0.50, 0, 0, 1};
constexpr Lighting earthlit{0.72, 0, 1, 0};

/// Shift+0 lists the keys. The first ten of a user's views take Ctrl, and the rest have none.
std::string key_of(std::size_t number) {
    if (number < 20) return fmt::format("{}{}", number > 10 ? "Shift+" : "", number % 10);
    return number < 30 ? fmt::format("Ctrl+{}", (number + 1) % 10) : "";
}

Pose orbit_pose(const dvec3& direction) {
    constexpr double distance_m = 2.7 * moon_radius_m;
    return {true, {0, 0, 0}, glm::normalize(direction) * distance_m};
}

/// From the Sun's side and a little round, so that the prop, its shadow and the glow where shadows point are
/// all in view.
Pose beside_prop(const PropRecord& prop, const dvec3& sun, const SiteFrame& frame, const RoverStop& rover) {
    const auto places = static_cast<int>(prop.viewpoints.size());
    const double azimuth = azimuth_deg(sun);
    const dvec3 eye = prop.viewpoints[round_int((azimuth + 36) / 360 * places) % places] +
                      dvec3(0, 0, 0.55 * prop.size_m.z + 0.2);
    const dvec3 reach = 2.0 * bearing(azimuth + 200, -5);
    const dmat3 to_rover = attitude(rover.heading_deg, 0, 0) *
                           glm::transpose(attitude(rover.heading_deg, rover.pitch_deg, rover.roll_deg));
    return {false, to_rover * (eye + reach - frame.cartesian(rover.position, rover.position.z)),
            to_rover * -reach};
}

/// The hour near `date` at which the Moon is fullest from the Earth, clear of its shadow.
Moment full_moon_near(Instant date) {
    constexpr double least_phase_deg = 2;  // the penumbra reaches 1.6 degrees
    constexpr int half_month_h = 15 * 24;
    Moment fullest;
    double least_deg = 180;
    for (int hour = -half_month_h; hour <= half_month_h; hour += 6) {
        const Instant time = date + 3600.0 * hour;
        const Sky sky = sky_from_centre(time);
        const double phase_deg = degrees(angle_between(sky.sun, sky.earth));
        if (phase_deg < least_phase_deg || phase_deg >= least_deg) continue;
        least_deg = phase_deg;
        fullest.time = time;
    }
    return fullest;
}

Instant sunset_after(Instant evening, const SiteFrame& frame, const Skyline& skyline) {
    const auto clearance = [&](Instant time) {
        return skyline.clearance_deg(sky_from_site(frame, time).sun);
    };
    constexpr double step_s = 3 * 3600;
    constexpr int steps_per_month = 237;
    std::pair lowest{clearance(evening), evening};
    for (int step = 1; step <= steps_per_month && lowest.first > 0; ++step)
        lowest = std::min(lowest, {clearance(evening + step * step_s), evening + step * step_s});
    Instant time = lowest.second;
    for (int halving = 1; halving <= 8 && time > evening; ++halving) {
        if (clearance(time - std::ldexp(step_s, -halving)) <= 0) time -= std::ldexp(step_s, -halving);
    }
    return time;
}

/// As the bundle's nodes place it: the rover carries it, and turns it from the heading that views assume.
Camera camera_of(const Pose& pose, const SiteFrame& frame, const RoverPath& path, double driven_s) {
    const RoverStop stop = rover_at(path, driven_s);
    const dmat3 turn = pose.from_orbit
                           ? glm::transpose(frame.axes())
                           : attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg) *
                                 glm::transpose(attitude(rover_at(path, view_delay_s).heading_deg, 0, 0));
    const dvec3 origin =
        pose.from_orbit ? turn * -frame.origin() : frame.cartesian(stop.position, stop.position.z);
    const dvec3 forward = glm::normalize(-pose.offset);
    const dvec3 right = glm::normalize(glm::cross(forward, dvec3(0, 0, 1)));
    return {origin + turn * (pose.focus + pose.offset),
            turn * dmat3(right, glm::cross(forward, right), forward)};
}

/// How far down a camera must look for its lamp to fall on the path ahead.
double dip_to_path_deg(const RoverPath& path, const RoverConfig& rover) {
    const RoverStop here = rover_at(path, view_delay_s);
    const double ahead_m = 6 * rover.eye_height_m;
    const double rise_m =
        rover_at(path, view_delay_s + ahead_m / rover.speed_m_per_s).position.z - here.position.z;
    return std::clamp(degrees(std::atan(rise_m / ahead_m)) - here.pitch_deg, -25.0, 0.0) - 4;
}

/// The meter takes the ground to be level. Ground that rises toward a low Sun is lit more thinly, and wants
/// this much more gain.
double gain_for_slope(const dvec3& sun, const Skyline& skyline) {
    constexpr double least_deg = 3;
    constexpr double slope_per_skyline = 0.7;
    const double level_deg = std::max(elevation_deg(sun), least_deg);
    const double rise_deg = std::max(elevation_deg(sun) - skyline.clearance_deg(sun), 0.0);
    return level_deg / std::max(level_deg - slope_per_skyline * rise_deg, least_deg);
}

}  // namespace

Scene scene_of(const View& view, const Site& site) {
    const LightConfig& light = site.config().light;
    return lit_as(view, light, scene_at(site.frame(), light, view.moment.time, view.camera));
}

Scene lit_as(const View& view, const LightConfig& light, Scene scene) {
    scene.sun.brightness = view.lighting.sun;
    scene.earth.brightness = view.lighting.earth;
    if (view.lighting.lamp > 0) scene.lamps = {rover_lamp(light, scene.camera)};
    scene.gain = view.lighting.gain();
    scene.mode = view.mode;
    return scene;
}

const View& Tour::named(std::string_view id) const {
    const auto view =
        std::ranges::find(views, lower_case(id), [](const View& v) { return lower_case(v.id); });
    if (view == views.end())
        throw InputError("there is no view '{}'; give {} to {}", id, views.front().id, views.back().id);
    return *view;
}

Tour plan_tour(const Site& site, const RoverPath& path) {
    const SiteFrame frame = site.frame();
    const Config& config = site.config();
    const TimesOfDay times = times_of_day(frame, site.manifest().skyline, parse_utc(config.light.date));
    const auto& [morning, noon, evening, night] = times;
    const Moment night_start{night.time - view_delay_s, night.caveat};

    const dvec3 eye(0, 0, config.rover.eye_height_m);
    const auto facing = [&](double azimuth, double elevation) {
        // Not anchored underfoot: OpenSpace cannot report the heading of a camera whose anchor is along its
        // up axis.
        const dvec3 reach = 2.0 * bearing(azimuth, std::clamp(elevation, -85.0, 85.0));
        return Pose{false, eye + reach, -reach};
    };
    const auto toward = [&](const dvec3& direction) {
        return facing(azimuth_deg(direction), elevation_deg(direction));
    };
    // The rover looks where it drives, unless the Sun would then be out of place. Then it looks a little to
    // the more open side, because shadows hide behind what casts them along the line of the Sun.
    const double heading = rover_at(path, view_delay_s).heading_deg;
    const auto level_toward = [&](const dvec3& direction) {
        const double azimuth = azimuth_deg(direction);
        if (angle_between(bearing(heading, 0), bearing(azimuth, 0)) < radians(10.0))
            return facing(heading, 0);
        const auto openness = [&](double turn) {
            return site.manifest().skyline.clearance_deg(bearing(azimuth + turn, 0));
        };
        return facing(azimuth + (openness(45) > openness(-45) ? 22 : -22), 0);
    };
    const dvec3 morning_sun = sky_from_site(frame, morning.time).sun;
    const Pose ahead = facing(heading, 0);
    const Pose down_sun = level_toward(-morning_sun);
    const Pose up_sun = level_toward(sky_from_site(frame, evening.time).sun);
    const dvec3 to_rock = site.manifest().near_rock - path.front().position - eye;
    const Pose at_rock =
        facing(azimuth_deg(to_rock) + heading - path.front().heading_deg, elevation_deg(to_rock));
    const dvec3 sun = glm::normalize(sky_from_centre(morning.time).sun);
    const dvec3 side = glm::normalize(glm::cross(sun, dvec3(0, 0, 1)));
    const bool fitted = config.show.views == ViewStyle::fitted;
    const Moment full_moon = fitted ? full_moon_near(morning.time) : morning;
    const Pose full =
        orbit_pose(fitted ? sky_from_centre(full_moon.time).earth : sun + side * std::tan(radians(0.5)));
    const Pose at_pool = fitted ? facing(heading, dip_to_path_deg(path, config.rover)) : ahead;

    Tour tour{times, sunset_after(evening.time, frame, site.manifest().skyline),
              AutoExposure(config.light, config.rover.eye_height_m, frame)};
    const auto add = [&](const std::string& title, const Moment& moment, const Pose& pose,
                         const Lighting& lighting, Mode mode = Mode::full) {
        const std::size_t number = tour.views.size() + 1;
        const bool driving = &moment != &night_start && !pose.from_orbit;
        tour.views.push_back({fmt::format("T{:02}", number), key_of(number), title, moment, mode, lighting,
                              driving, pose, camera_of(pose, frame, path, driving ? view_delay_s : 0),
                              fitted});
        if (driving && std::ranges::count(tour.departures, moment.time - view_delay_s) == 0)
            tour.departures.push_back(moment.time - view_delay_s);
    };
    add("Morning, with the Sun behind", morning, down_sun, daylight);
    add("Night, by the lamp", night, at_pool, lamplit);
    add("The lamp without the opposition effect", night, at_pool, lamplit, Mode::no_opposition);
    add("The lamp on Lambert ground", night, at_pool, lamplit, Mode::lambert);
    add("Bands of the lamp's phase angle", night_start, ahead, lamplit, Mode::lamp_phase);
    add("The lamp alone", night_start, ahead, lamp_alone);
    add("Bands of the Sun's phase angle", morning, toward(-morning_sun), daylight, Mode::sun_phase);
    add("The glow round the anti-solar point", morning, toward(-morning_sun), daylight);
    add("How much of the Sun is visible", morning, down_sun, daylight, Mode::sun_visibility);
    add("Noon", noon, ahead, daylight);
    add("Evening, facing the Sun", evening, up_sun, daylight);
    add("The full Moon", full_moon, full, daylight);
    add("The full Moon as a Lambert sphere", full_moon, full, daylight, Mode::lambert);
    add("The quarter Moon", morning, orbit_pose(side), daylight);
    add("The levels in use", morning, down_sun, daylight, Mode::levels);
    add("Rocks, tinted red", morning, down_sun, daylight, Mode::rocks);
    add("Earthshine alone", night, ahead, earthlit);
    add("A rock close up, by the lamp", night_start, at_rock, {0.47, 1, 1, 1});
    add("Morning, without roughness", morning, down_sun, daylight, Mode::no_roughness);
    if (!config.props.empty()) {
        add(config.props[0].name + " and its morning shadow", morning,
            beside_prop(site.manifest().props[0], morning_sun, frame, rover_at(path, view_delay_s)),
            daylight);
        tour.views.back().driving = false;
    }
    // Those exposures suit a mare, and would burn out brighter soil.
    const double brighter =
        normal_albedo(hapke_set(config.light.hapke_set)) / normal_albedo(hapke_set("lroc_mare"));
    for (View& view : tour.views) view.lighting.exposure -= exposure_of(std::max(brighter, 1.0));
    for (const ViewConfig& view : config.views) {
        add(view.title, times.named(view.time), facing(view.azimuth_deg, view.elevation_deg),
            {view.exposure.empty() ? daylight.exposure : view.exposure[0], 1, 1, view.lamp ? 1.0 : 0.0},
            static_cast<Mode>(round_int(view.mode)));
        tour.views.back().follows_light = fitted && view.exposure.empty();
    }
    for (View& view : tour.views) {
        if (view.follows_light) view.lighting.exposure = tour.meter.exposure(scene_of(view, site));
    }
    if (fitted) {
        View& facing_sun = *std::ranges::find(tour.views, "T11", &View::id);
        facing_sun.lighting.exposure +=
            exposure_of(gain_for_slope(sky_from_site(frame, evening.time).sun, site.manifest().skyline));
    }
    return tour;
}

}  // namespace moonsite

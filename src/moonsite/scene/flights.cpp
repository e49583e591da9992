#include "moonsite/scene/flights.h"

#include <fmt/ranges.h>

#include <numeric>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/site/course.h"

namespace moonsite {
namespace {

constexpr double seconds_per_hour = 3600;

/// Where a waypoint looks, with all that it inherits.
struct Aim {
    Facing facing = Facing::north;
    double azimuth_deg = 0;
    std::optional<double> elevation_deg{};
    std::optional<dvec3> target{};  ///< In place of those, in Cartesian site metres.

    bool operator==(const Aim&) const = default;
    bool can_move() const { return target || facing != Facing::north; }
};

/// Means over `radius` values either way, with weights that fall smoothly to nothing. The ends are repeated.
std::vector<double> blurred(const std::vector<double>& values, int radius) {
    std::vector<double> weights(2 * radius + 1);
    for (int i = -radius; i <= radius; ++i)
        weights[i + radius] = smooth_step(1 - std::abs(i) / (radius + 1.0));
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto count = static_cast<int>(values.size());
    std::vector<double> means(count, 0);
    for (int centre = 0; centre < count; ++centre) {
        for (int i = -radius; i <= radius; ++i)
            means[centre] += weights[i + radius] / total * values[std::clamp(centre + i, 0, count - 1)];
    }
    return means;
}

/// A smooth curve that is nowhere below `values`: every term of each mean is a maximum that includes it.
std::vector<double> envelope(const std::vector<double>& values, int radius) {
    const auto count = static_cast<int>(values.size());
    std::vector<double> maxima(count);
    for (int i = 0; i < count; ++i) {
        maxima[i] = *std::max_element(values.begin() + std::max(i - radius, 0),
                                      values.begin() + std::min(i + radius + 1, count));
    }
    return blurred(maxima, radius);
}

class Pilot {
public:
    Pilot(const FlightConfig& config, const Site& site, const Atlas& atlas, const Tour& tour)
        : config_(&config),
          site_(&site),
          atlas_(&atlas),
          tour_(&tour),
          frame_(site.frame()),
          course_(config, site.config()) {
        const double duration_s = course_.arrivals_s().back();
        const int steps = ceil_int(duration_s * Flight::poses_per_second - 1e-6);
        poses_.resize(steps + 1);
        for (int i = 0; i <= steps; ++i)
            poses_[i].seconds = std::min(static_cast<double>(i) / Flight::poses_per_second, duration_s);
    }

    std::vector<FlightPose> poses() && {
        set_clock();
        set_places();
        set_aims();
        return std::move(poses_);
    }

private:
    /// Through a number for each waypoint, at an even pace.
    Spline through(const std::vector<double>& values) const {
        std::vector<Spline::Knot> knots;
        knots.reserve(values.size());
        for (std::size_t i = 0; i < values.size(); ++i)
            knots.push_back({course_.arrivals_s()[i], {values[i], 0}});
        return Spline(std::move(knots));
    }

    const FlightPose& pose_at_waypoint(std::size_t index) const {
        return poses_.at(round_int(course_.arrivals_s()[index] * Flight::poses_per_second));
    }

    double ground_m(dvec2 position) const { return atlas_->height_m(position).value_or(0); }

    /// The top of whatever is within `radius_m` of a position, with each prop as a post.
    double obstacle_m(dvec2 position, double radius_m) const {
        double top_m = ground_m(position);
        for (const dvec2 side : {dvec2(1, 0), dvec2(0, 1), dvec2(-1, 0), dvec2(0, -1)})
            top_m = std::max(top_m, ground_m(position + side * radius_m));
        for (const PropRecord& prop : site_->manifest().props) {
            const dvec3 foot = frame_.map_and_height(prop.stance.origin);
            if (glm::distance(position, dvec2(foot)) < glm::length(dvec2(prop.size_m)) / 2 + radius_m)
                top_m = std::max(top_m, foot.z + prop.size_m.z);
        }
        return top_m;
    }

    void set_clock() {
        std::vector<double> times;
        Instant time = tour_->times.morning.time;
        for (const WaypointConfig& waypoint : config_->waypoints) {
            if (lower_case(waypoint.time) == "sunset") {
                time = tour_->sunset;
            } else if (!waypoint.time.empty()) {
                time = tour_->times.named(waypoint.time).time;
            }
            times.push_back(time += waypoint.hours * seconds_per_hour);
        }
        const Spline clock = through(times);
        for (FlightPose& pose : poses_) pose.time = clock.at(pose.seconds).x;
    }

    void set_places() {
        // Heights count from a smooth line through the ground under the waypoints.
        std::vector<dvec2> grounds;
        for (const double seconds : course_.arrivals_s())
            grounds.emplace_back(ground_m(course_.at(seconds).position), 0);
        const Spline datum = course_.in_step(grounds);

        // Find how far the ground between them intrudes, on the way to and from each pose.
        std::vector<double> intrusions_m(poses_.size(), 0);
        for (std::size_t i = 0; i + 1 < poses_.size(); ++i) {
            course_.walk(poses_[i].seconds, poses_[i + 1].seconds, 0.2, [&](double seconds) {
                const auto [position, height_m] = course_.at(seconds);
                const double intrusion_m =
                    obstacle_m(position, height_m / 8) - datum.at(seconds).x - height_m / 2;
                for (const std::size_t end : {i, i + 1})
                    intrusions_m[end] = std::max(intrusions_m[end], intrusion_m);
            });
        }

        const std::vector<double> lifts_m = envelope(intrusions_m, 2 * Flight::poses_per_second);
        for (std::size_t i = 0; i < poses_.size(); ++i) {
            FlightPose& pose = poses_[i];
            const auto [position, height_m] = course_.at(pose.seconds);
            pose.height_m = height_m;
            pose.camera.eye = frame_.cartesian(position, datum.at(pose.seconds).x + height_m + lifts_m[i]);
        }
    }

    /// Azimuth and elevation. The azimuth is the one nearest to `near_deg`, which it is if there is no other.
    dvec2 angles_of(const Aim& aim, const FlightPose& pose, double near_deg) const {
        dvec2 angles(aim.azimuth_deg, aim.elevation_deg.value_or(0));
        if (aim.can_move()) {
            const Sky sky = aim.target ? Sky{} : sky_from_site(frame_, pose.time);
            const dvec3 target = aim.target.value_or(aim.facing == Facing::sun ? sky.sun : sky.earth);
            const dvec3 toward =
                glm::normalize(target - pose.camera.eye) * carried_axes(frame_, pose.camera.eye);
            angles.x = glm::length(dvec2(toward)) < 1e-6 ? near_deg : azimuth_deg(toward) + aim.azimuth_deg;
            angles.y = aim.elevation_deg.value_or(elevation_deg(toward));
        }
        return {near_deg + std::remainder(angles.x - near_deg, 360), angles.y};
    }

    Aim aim_of(const WaypointConfig& waypoint, const Aim& before, dvec2 angles_before) const {
        for (const dvec2 point : waypoint.look_at_m)
            return {.target = frame_.cartesian(point, ground_m(point))};
        Aim aim = waypoint.facing == Facing::as_before ? before : Aim{.facing = waypoint.facing};
        if (aim.target && !(waypoint.azimuth_deg.empty() && waypoint.elevation_deg.empty()))
            aim = {.azimuth_deg = angles_before.x, .elevation_deg = angles_before.y};
        if (!waypoint.azimuth_deg.empty()) aim.azimuth_deg = waypoint.azimuth_deg[0];
        if (!waypoint.elevation_deg.empty()) aim.elevation_deg = waypoint.elevation_deg[0];
        return aim;
    }

    void set_aims() {
        std::vector<Aim> aims;
        std::vector<double> azimuths;
        std::vector<double> elevations;
        dvec2 angles(0);
        for (const WaypointConfig& waypoint : config_->waypoints) {
            aims.push_back(aim_of(waypoint, aims.empty() ? Aim() : aims.back(), angles));
            angles = angles_of(aims.back(), pose_at_waypoint(aims.size() - 1), angles.x);
            azimuths.push_back(angles.x);
            elevations.push_back(angles.y);
        }
        const Spline azimuth = through(azimuths);
        const Spline elevation = through(elevations);

        // Between two waypoints that look at the same thing, the camera follows it.
        azimuths.clear();
        elevations.clear();
        for (const FlightPose& pose : poses_) {
            const std::size_t leg = azimuth.leg_at(pose.seconds);
            const Aim turning{.azimuth_deg = azimuth.at(pose.seconds).x,
                              .elevation_deg = elevation.at(pose.seconds).x};
            const bool follows = aims[leg] == aims[leg + 1];
            angles = angles_of(follows ? aims[leg] : turning, pose,
                               azimuths.empty() ? turning.azimuth_deg : angles.x);
            azimuths.push_back(angles.x);
            elevations.push_back(angles.y);
        }

        // That leaves corners where following starts or stops, and a flick where it passes over its target.
        azimuths = blurred(azimuths, Flight::poses_per_second / 2);
        elevations = blurred(elevations, Flight::poses_per_second / 2);
        for (std::size_t i = 0; i < poses_.size(); ++i) {
            Camera& camera = poses_[i].camera;
            camera.axes =
                camera_axes(carried_axes(frame_, camera.eye) * attitude(azimuths[i], elevations[i], 0));
        }
    }

    const FlightConfig* config_;
    const Site* site_;
    const Atlas* atlas_;
    const Tour* tour_;
    SiteFrame frame_;
    Course course_;
    std::vector<FlightPose> poses_;
};

}  // namespace

const FlightConfig& flight_named(std::span<const FlightConfig> flights, std::string_view name) {
    std::vector<std::string> names;
    for (const FlightConfig& flight : flights) {
        if (lower_case(flight.name) == lower_case(name)) return flight;
        names.push_back(flight.name);
    }
    throw InputError("there is no flight '{}'; give one of {}", name, fmt::join(names, ", "));
}

Flight fly(const FlightConfig& config, const Site& site, const Atlas& atlas, const Tour& tour) {
    return {config, Pilot(config, site, atlas, tour).poses()};
}

Scene flight_scene(const Flight& flight, const FlightPose& pose, const Site& site, const Tour& tour) {
    const LightConfig& light = site.config().light;
    Scene scene = scene_at(site.frame(), light, pose.time, pose.camera);
    if (flight.config.lamp) scene.lamps = {rover_lamp(light, scene.camera)};
    const std::vector<double>& given = flight.config.exposure;
    scene.gain = gain_of(given.empty() ? tour.meter.exposure(scene) : given[0]);
    return scene;
}

Poses frames_of(const Flight& flight, const Site& site, const Tour& tour, bool exposed) {
    constexpr int frames_per_second = 30;
    std::vector<RigPose> frames;
    for (std::size_t i = 0; i < flight.poses.size(); i += Flight::poses_per_second / frames_per_second) {
        const FlightPose& pose = flight.poses[i];
        frames.push_back({frames.size(), pose.camera.eye, pose.camera.axes, pose.time});
        if (exposed) frames.back().gain = flight_scene(flight, pose, site, tour).gain;
    }
    return listed_poses(std::move(frames));
}

}  // namespace moonsite

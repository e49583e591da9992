#include "moonsite/site/course.h"

#include "moonsite/config/places.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/times_of_day.h"

namespace moonsite {
namespace {

/// No mountain stands this far above any other ground.
constexpr double above_all_ground_m = 20e3;

dvec2 position_of(const std::string& name, const Config& config) {
    const SiteFrame frame({config.site.latitude_deg, config.site.longitude_deg});
    const dvec3 direction = direction_of(find_place(name));
    if (glm::dot(direction, frame.axes()[2]) <= 0)
        throw InputError("{} is on the other side of the Moon", name);
    return frame.map_position(direction);
}

double further_axis_m(dvec2 position) {
    return std::max(std::abs(position.x), std::abs(position.y));
}

std::vector<Viewpoint> waypoints_of(const FlightConfig& flight, const Config& config) {
    std::vector<Viewpoint> points;
    Viewpoint point{{0, 0}, config.rover.eye_height_m};
    for (const WaypointConfig& waypoint : flight.waypoints) {
        try {
            if (!waypoint.place.empty()) point.position = position_of(waypoint.place, config);
            if (!waypoint.position_m.empty()) point.position = waypoint.position_m[0];
            if (!waypoint.height_m.empty()) point.height_m = waypoint.height_m[0];
            if (further_axis_m(point.position) > max_reach_m) {
                throw InputError("it is {} from the site, and the limit is {}",
                                 format_length(further_axis_m(point.position)), format_length(max_reach_m));
            }
            if (!waypoint.time.empty() && lower_case(waypoint.time) != "sunset")
                TimesOfDay().named(waypoint.time);
        } catch (const InputError& error) {
            throw InputError("flight {}, waypoint {}: {}", flight.name, points.size() + 1, error.what());
        }
        points.push_back(point);
    }
    return points;
}

std::vector<double> arrivals_of(const FlightConfig& flight) {
    std::vector<double> arrivals_s;
    arrivals_s.reserve(flight.waypoints.size());
    for (const WaypointConfig& waypoint : flight.waypoints)
        arrivals_s.push_back(arrivals_s.empty() ? 0 : arrivals_s.back() + waypoint.seconds);
    return arrivals_s;
}

template <class Member>
auto each(const std::vector<Viewpoint>& points, Member member) {
    std::vector<std::decay_t<std::invoke_result_t<Member, const Viewpoint&>>> values(points.size());
    std::ranges::transform(points, values.begin(), member);
    return values;
}

}  // namespace

Course::Course(const FlightConfig& flight, const Config& config)
    : Course(flight, waypoints_of(flight, config)) {}

Course::Course(const FlightConfig& flight, const std::vector<Viewpoint>& waypoints)
    : arrivals_s_(arrivals_of(flight)),
      heights_m_(each(waypoints, &Viewpoint::height_m)),
      position_(in_step(each(waypoints, &Viewpoint::position))),
      height_(in_step(each(waypoints, [](const Viewpoint& point) { return dvec2(point.height_m, 0); }))) {}

Spline Course::in_step(const std::vector<dvec2>& values) const {
    std::vector<Spline::Knot> knots;
    knots.reserve(values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
        knots.push_back({arrivals_s_.at(i), values[i], heights_m_.at(i)});
    return Spline(std::move(knots));
}

void Course::walk(double from_s, double to_s, double heights,
                  const std::function<void(double)>& visit) const {
    // A leg is nearly straight and even over this long.
    constexpr double longest_stride_s = 0.05;
    const int strides = std::max(ceil_int((to_s - from_s) / longest_stride_s), 1);
    for (int stride = 0; stride < strides; ++stride) {
        const auto time_of = [&](double part) { return std::lerp(from_s, to_s, (stride + part) / strides); };
        const Viewpoint a = at(time_of(0));
        const Viewpoint b = at(time_of(1));
        const double moved_m = glm::length(dvec3(b.position - a.position, b.height_m - a.height_m));
        const int steps = std::max(ceil_int(moved_m / (heights * std::min(a.height_m, b.height_m))), 1);
        for (int step = 0; step < steps; ++step) visit(time_of(static_cast<double>(step) / steps));
    }
    visit(to_s);
}

double level_reach_m(const Config& config) {
    if (config.levels.rectangles.empty()) return config.levels.reach_m;
    const RectangleConfig& last = config.levels.rectangles.back();
    return (std::min(last.columns, last.rows) / 2.0 - 1) * last.texel_m;
}

std::vector<Viewpoint> viewpoints_of(const Config& config) {
    constexpr std::size_t most_points = 1'000'000;
    std::vector<Viewpoint> points;
    points.reserve(config.levels.places_m.size());
    for (const dvec2 place : config.levels.places_m) points.push_back({place, 0});
    for (const FlightConfig& flight : config.flights) {
        const Course course(flight, config);
        course.walk(0, course.arrivals_s().back(), 0.5, [&](double seconds) {
            const Viewpoint point = course.at(seconds);
            if (point.height_m >= above_all_ground_m) return;
            if (further_axis_m(point.position) > level_reach_m(config)) {
                throw InputError(
                    "flight {} is only {} up after {:.1f} s, beyond the levels' reach of {}; out there it "
                    "must "
                    "stay above {}",
                    flight.name, format_length(point.height_m), seconds, format_length(level_reach_m(config)),
                    format_length(above_all_ground_m));
            }
            if (points.size() == most_points)
                throw InputError("flight {} goes too far for so low a height: the limit is 500,000 times it",
                                 flight.name);
            points.push_back(point);
        });
    }
    return points;
}

}  // namespace moonsite

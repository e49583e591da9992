#include "moonsite/scene/poses.h"

#include <glm/gtc/quaternion.hpp>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/table.h"
#include "moonsite/site/rover.h"

namespace moonsite {
namespace {

constexpr double highest_m = 1e8;

/// The ground under a camera is taken with relief as fine as this part of the camera's height.
constexpr double detail_per_height = 1e-3;
constexpr double finest_detail_m = 1.0 / 64;

/// Throws unless the row has at most one of two ways of saying the same thing.
void require_one_way(const TableRow& row, std::initializer_list<const char*> some,
                     std::initializer_list<const char*> others) {
    for (const char* one : some) {
        for (const char* other : others) {
            if (row.has(one) && row.has(other))
                throw InputError("{}: give {} or {}, not both", row.place(), one, other);
        }
    }
}

double number_or(const TableRow& row, const char* column, double low, double high, double otherwise) {
    return row.has(column) ? row.number(column, low, high) : otherwise;
}

/// A camera's position, and the east, north and up that its angles are measured from.
struct Station {
    dvec3 eye;
    dmat3 level;
};

void require_direction_within_reach(const SiteFrame& frame, const dvec3& direction,
                                    const std::string& place) {
    const dvec2 map = frame.map_position(direction);
    if (!(glm::dot(direction, frame.axes()[2]) > 0) ||
        std::max(std::abs(map.x), std::abs(map.y)) > max_reach_m + 1e-3) {
        throw InputError(
            "{}: this is {:.0f} km from the site, and the limit is {:.0f} km east, west, north or south",
            place, angle_between(direction, frame.axes()[2]) * moon_radius_m / 1000, max_reach_m / 1000);
    }
}

Station station_of(const TableRow& row, const PoseContext& context) {
    require_one_way(row, {"x_m", "y_m", "z_m"}, {"latitude_deg", "longitude_deg"});
    require_one_way(row, {"z_m", "altitude_m"}, {"height_m"});
    require_one_way(row, {"z_m"}, {"altitude_m"});
    const SiteFrame& frame = context.frame;
    if (row.has("z_m")) {
        const dvec3 eye(row.number("x_m", -highest_m, highest_m), row.number("y_m", -highest_m, highest_m),
                        row.number("z_m", -highest_m, highest_m));
        context.require_within_reach(eye, row.place());
        return {eye, carried_axes(frame, eye)};
    }

    std::optional<SiteFrame> place;
    if (row.has("latitude_deg") || row.has("longitude_deg")) {
        place.emplace(Place{row.number("latitude_deg", -90, 90), row.number("longitude_deg", -360, 360)});
        require_direction_within_reach(frame, place->axes()[2], row.place());
    }
    const dvec2 map = place ? frame.map_position(place->axes()[2])
                            : dvec2{row.number("x_m", -max_reach_m, max_reach_m),
                                    row.number("y_m", -max_reach_m, max_reach_m)};
    const dvec3 eye =
        row.has("altitude_m")
            ? frame.cartesian(map, row.number("altitude_m", -1e5, highest_m) - frame.origin_height_m())
            : context.above_ground(map, number_or(row, "height_m", 0.01, highest_m, context.eye_height_m));
    return {eye, place ? glm::transpose(frame.axes()) * place->axes() : carried_axes(frame, eye)};
}

dmat3 axes_of(const TableRow& row, const dmat3& level) {
    require_one_way(row, {"qx", "qy", "qz", "qw"}, {"heading_deg", "pitch_deg", "roll_deg"});
    if (!row.has("qx") && !row.has("qy") && !row.has("qz") && !row.has("qw")) {
        return camera_axes(level * attitude(row.number("heading_deg", -1e6, 1e6),
                                            number_or(row, "pitch_deg", -90, 90, 0),
                                            number_or(row, "roll_deg", -180, 180, 0)));
    }
    const auto part = [&](const char* column) { return row.number(column, -1.01, 1.01); };
    const glm::dquat turn(part("qw"), part("qx"), part("qy"), part("qz"));
    if (std::abs(glm::length(turn) - 1) > 0.01)
        throw InputError("{}: the quaternion's length is {:.3g}, and must be 1", row.place(),
                         glm::length(turn));
    return glm::mat3_cast(glm::normalize(turn));
}

Instant time_of(const TableRow& row, Instant start) {
    require_one_way(row, {"utc"}, {"time_s"});
    if (!row.has("utc")) return start + number_or(row, "time_s", -longest_sequence_s, longest_sequence_s, 0);
    try {
        return parse_utc(row.text("utc"));
    } catch (const InputError& error) {
        throw InputError("{}: {}", row.place(), error.what());
    }
}

/// In a list NaN marks what was not measured. In a pose it comes of a sum that failed, and a default would
/// hide that.
void refuse_nan(const TableRow& row) {
    for (const std::string& column : pose_columns()) {
        if (lower_case(row.text(column)) == "nan")
            throw InputError("{}: {} is NaN; give a number, or leave it out", row.place(), column);
    }
}

RigPose pose_of_row(const TableRow& row, const PoseContext& context, std::size_t number) {
    refuse_nan(row);
    const Station station = station_of(row, context);
    return {number, station.eye, axes_of(row, station.level), time_of(row, context.start), row.place()};
}

Motion motion_between(const RigPose& from, const RigPose& to) {
    const double seconds = to.time - from.time;
    if (seconds == 0) return {};
    glm::dquat turn = glm::quat_cast(to.axes * glm::transpose(from.axes));
    if (turn.w < 0) turn = -turn;
    const dvec3 axis(turn.x, turn.y, turn.z);
    const double sine = glm::length(axis);
    return {(to.eye - from.eye) / seconds,
            sine > 0 ? axis * (2 * std::atan2(sine, turn.w) / sine / seconds) : dvec3(0)};
}

}  // namespace

Placement RigPose::placement_after(double seconds) const {
    const double rate = glm::length(motion.spin_per_s);
    const dmat3 turn =
        rate > 0 ? glm::mat3_cast(glm::angleAxis(rate * seconds, motion.spin_per_s / rate)) : dmat3(1);
    return {eye + motion.velocity_m_per_s * seconds, turn * axes};
}

RigPose with_neighbours(RigPose pose, const RigPose* previous, const RigPose* next) {
    if (next != nullptr) {
        pose.next = next->placement();
        pose.motion = motion_between(pose, *next);
    } else if (previous != nullptr) {
        pose.motion = motion_between(*previous, pose);
    }
    return pose;
}

Poses listed_poses(std::vector<RigPose> poses) {
    const auto list = std::make_shared<const std::vector<RigPose>>(std::move(poses));
    return {list->size(), [list](std::size_t i) { return list->at(i); }};
}

Poses thinned(Poses poses, std::size_t step) {
    assert(step > 0);
    poses.count = (poses.count + step - 1) / step;
    poses.at = [at = std::move(poses.at), step](std::size_t i) {
        RigPose pose = at(i * step);
        pose.number = i;
        return pose;
    };
    return poses;
}

dvec3 PoseContext::above_ground(dvec2 map, double height_m) const {
    const double detail_m = std::max(detail_per_height * height_m, std::min(finest_detail_m, height_m / 32));
    return frame.cartesian(map, height_m + ground(map, detail_m) - frame.origin_height_m());
}

void PoseContext::require_within_reach(const dvec3& eye, const std::string& place) const {
    require_direction_within_reach(frame, glm::normalize(frame.origin() + frame.axes() * eye), place);
}

dmat3 carried_axes(const SiteFrame& frame, const dvec3& eye) {
    const dvec3 up = glm::normalize(eye + dvec3(0, 0, moon_radius_m + frame.origin_height_m()));
    return glm::mat3_cast(glm::dquat(dvec3(0, 0, 1), up));
}

const std::vector<std::string>& pose_columns() {
    static const std::vector<std::string> columns{
        "x_m",        "y_m",      "z_m",         "latitude_deg", "longitude_deg",
        "altitude_m", "height_m", "heading_deg", "pitch_deg",    "roll_deg",
        "qx",         "qy",       "qz",          "qw",           "utc",
        "time_s"};
    return columns;
}

Poses read_pose_table(const fs::path& file, const PoseContext& context) {
    const auto rows =
        std::make_shared<std::vector<TableRow>>(read_table_rows(file, pose_columns(), max_poses));
    return {rows->size(), [rows, context](std::size_t i) { return pose_of_row(rows->at(i), context, i); }};
}

RigPose pose_from(const KeyValues& columns, const PoseContext& context) {
    TableFormat format{.name = "the pose", .decimal_mark = DecimalMark::point};
    CsvRecord cells;
    for (const auto& [column, cell] : columns) {
        if (std::ranges::count(pose_columns(), column) == 0)
            throw InputError("a pose has no '{}'; the nearest is '{}'", column,
                             nearest_word(column, pose_columns()));
        format.keys.push_back(column);
        cells.append(cell);
    }
    return pose_of_row({std::make_shared<const TableFormat>(std::move(format)), std::move(cells)}, context,
                       0);
}

Poses traverse_poses(const Site& site, const Rig& rig, Instant start) {
    const RoverPath path = read_rover_csv(site.file("rover_path.csv"));
    const RoverConfig& rover = site.config().rover;
    const double step_s = rig.step_m / rover.speed_m_per_s;
    const std::size_t count = step_s > 0 ? floor_int(path.back().time_s / step_s + 1e-6) + 1 : path.size();
    if (count > max_poses) {
        throw InputError("a step_m of {} gives {} poses along the rover's path, and the limit is {}",
                         rig.step_m, count, max_poses);
    }
    const dmat3 tilt = attitude(0, rig.pitch_deg, 0);
    return {count, [=, frame = site.frame(), height_m = rover.eye_height_m](std::size_t i) -> RigPose {
                const double time_s = step_s > 0 ? static_cast<double>(i) * step_s : path[i].time_s;
                const RoverStop stop = rover_at(path, time_s);
                const dvec3 foot = frame.cartesian(stop.position, stop.position.z);
                const dmat3 body =
                    carried_axes(frame, foot) * attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg);
                return {i, foot + body[2] * height_m, camera_axes(body * tilt), start + time_s};
            }};
}

}  // namespace moonsite

#include "moonsite/scene/poses.h"

#include <glm/gtc/quaternion.hpp>

#include "moonsite/core/error.h"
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

/// The site's axes, carried along the great circle to a point. Near a pole, true north would swing right
/// round within a few metres.
dmat3 carried_axes(const SiteFrame& frame, const dvec3& eye) {
    const dvec3 up = glm::normalize(eye + dvec3(0, 0, moon_radius_m + frame.origin_height_m()));
    return glm::mat3_cast(glm::dquat(dvec3(0, 0, 1), up));
}

void require_within_reach(const TableRow& row, const SiteFrame& frame, const dvec3& direction) {
    const dvec2 map = frame.map_position(direction);
    if (glm::dot(direction, frame.axes()[2]) <= 0 ||
        std::max(std::abs(map.x), std::abs(map.y)) > max_reach_m + 1e-3) {
        throw InputError(
            "{}: this is {:.0f} km from the site, and the limit is {:.0f} km east, west, north or south",
            row.place(), angle_between(direction, frame.axes()[2]) * moon_radius_m / 1000,
            max_reach_m / 1000);
    }
}

Station station_of(const TableRow& row, const Site& site, const GroundHeight& ground) {
    require_one_way(row, {"x_m", "y_m", "z_m"}, {"latitude_deg", "longitude_deg"});
    require_one_way(row, {"z_m", "altitude_m"}, {"height_m"});
    require_one_way(row, {"z_m"}, {"altitude_m"});
    const SiteFrame frame = site.frame();
    if (row.has("z_m")) {
        const dvec3 eye(row.number("x_m", -highest_m, highest_m), row.number("y_m", -highest_m, highest_m),
                        row.number("z_m", -highest_m, highest_m));
        require_within_reach(row, frame, glm::normalize(frame.origin() + frame.axes() * eye));
        return {eye, carried_axes(frame, eye)};
    }

    std::optional<SiteFrame> place;
    if (row.has("latitude_deg") || row.has("longitude_deg")) {
        place.emplace(Place{row.number("latitude_deg", -90, 90), row.number("longitude_deg", -360, 360)});
        require_within_reach(row, frame, place->axes()[2]);
    }
    const dvec2 map = place ? frame.map_position(place->axes()[2])
                            : dvec2{row.number("x_m", -max_reach_m, max_reach_m),
                                    row.number("y_m", -max_reach_m, max_reach_m)};
    double altitude_m = 0;
    if (row.has("altitude_m")) {
        altitude_m = row.number("altitude_m", -1e5, highest_m);
    } else {
        const double height_m = number_or(row, "height_m", 0.01, highest_m, site.config().rover.eye_height_m);
        altitude_m = height_m + ground(map, std::max(detail_per_height * height_m,
                                                     std::min(finest_detail_m, height_m / 32)));
    }
    const dvec3 eye = frame.cartesian(map, altitude_m - frame.origin_height_m());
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
    constexpr double ten_years_s = 3.2e8;
    if (!row.has("utc")) return start + number_or(row, "time_s", -ten_years_s, ten_years_s, 0);
    try {
        return parse_utc(row.text("utc"));
    } catch (const InputError& error) {
        throw InputError("{}: {}", row.place(), error.what());
    }
}

}  // namespace

std::vector<RigPose> read_poses(const fs::path& file, const Site& site, const GroundHeight& ground,
                                Instant start, Shard shard) {
    std::vector<TableRow> rows;
    for_each_table_row(file,
                       {"x_m", "y_m", "z_m", "latitude_deg", "longitude_deg", "altitude_m", "height_m",
                        "heading_deg", "pitch_deg", "roll_deg", "qx", "qy", "qz", "qw", "utc", "time_s"},
                       [&](const TableRow& row) {
                           if (rows.size() == max_poses)
                               throw InputError("{} has over a million poses, which is the limit",
                                                file.string());
                           rows.push_back(row);
                       });
    if (rows.empty()) throw InputError("{} has no poses under its header", file.string());

    std::vector<RigPose> poses;
    for (std::size_t i = shard.first_of(rows.size()); i < shard.end_of(rows.size()); ++i) {
        const Station station = station_of(rows[i], site, ground);
        poses.push_back(
            {i, station.eye, axes_of(rows[i], station.level), time_of(rows[i], start), rows[i].place()});
    }
    return poses;
}

std::vector<RigPose> traverse_poses(const Site& site, const Rig& rig, Instant start, Shard shard) {
    const RoverPath path = read_rover_csv(site.file("rover_path.csv"));
    const RoverConfig& rover = site.config().rover;
    const double step_s = rig.step_m / rover.speed_m_per_s;
    const std::size_t count = step_s > 0 ? floor_int(path.back().time_s / step_s + 1e-6) + 1 : path.size();
    std::vector<RigPose> poses;
    for (std::size_t i = shard.first_of(count); i < shard.end_of(count); ++i) {
        const double time_s = step_s > 0 ? static_cast<double>(i) * step_s : path[i].time_s;
        const RoverStop stop = rover_at(path, time_s);
        const dvec3 foot = site.frame().cartesian(stop.position, stop.position.z);
        const dmat3 body =
            carried_axes(site.frame(), foot) * attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg);
        poses.push_back({i, foot + body[2] * rover.eye_height_m,
                         camera_axes(body * attitude(0, rig.pitch_deg, 0)), start + time_s});
    }
    return poses;
}

Camera rig_camera(const Rig& rig) {
    return {.size = {rig.width_px, rig.height_px}, .lens = {{rig.fx_px, rig.fy_px}, {rig.cx_px, rig.cy_px}}};
}

std::vector<Scene> rig_scenes(const Rig& rig, const RigPose& pose, const Scene& setting) {
    Scene left = seen_from(setting, pose.eye, pose.axes);
    left.camera.size = rig_camera(rig).size;
    left.camera.lens = rig_camera(rig).lens;
    if (!rig.lamps.empty()) left.lamps.clear();
    for (const LampConfig& lamp : rig.lamps) {
        const dvec3 aim = bearing(lamp.pan_deg, lamp.tilt_deg);  // right, forward and up
        left.lamps.push_back({.position = pose.eye + pose.axes * dvec3(lamp.x_m, lamp.y_m, lamp.z_m),
                              .axis = pose.axes * dvec3(aim.x, -aim.z, aim.y),
                              .intensity_cd = lamp.intensity_cd,
                              .beam_deg = lamp.beam_deg});
    }
    if (rig.baseline_m == 0) return {left};
    Scene right = left;
    right.camera.eye += pose.axes[0] * rig.baseline_m;
    return {left, right};
}

}  // namespace moonsite

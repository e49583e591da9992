#include "moonsite/scene/trajectory.h"

#include <fmt/ranges.h>

#include <glm/gtc/quaternion.hpp>
#include <map>
#include <set>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/io/table.h"

namespace moonsite {
namespace {

enum class TrajectoryFormat : std::uint8_t {
    tum,    ///< Seconds, position, and a quaternion with w last: a camera in a world with z up.
    kitti,  ///< The rows of a 3 x 4 matrix: a camera in the axes of its first pose.
    euroc,  ///< Nanoseconds, position, a quaternion with w first, and maybe more: an IMU, with z up.
};

constexpr std::size_t tum_columns = 8;
constexpr std::size_t kitti_columns = 12;
constexpr std::size_t euroc_columns = 17;

/// Only nanoseconds since 1970 are this many.
constexpr double least_nanosecond_stamp = 1e17;

constexpr double furthest_trajectory_m = 1e8;

/// A rig that follows the ground rides over relief that is finer than this.
constexpr double followed_detail_m = 0.5;

/// An axis whose mean along a direction is over this mostly points that way.
constexpr double mostly = 0.7;

struct Stamped {
    double time_s;
    Placement placement;
    std::string place;
};

struct Trajectory {
    TrajectoryFormat format = TrajectoryFormat::tum;
    std::vector<Stamped> poses{};
};

/// Whether a column is one that only Moonsite's own tables have.
bool is_own_column(const std::string& key) {
    return !key.starts_with('q') && key != "time_s" && std::ranges::count(pose_columns(), key) > 0;
}

/// The seconds that a stamp of 1 stands for, if the heading ends in a unit.
std::optional<double> unit_in_heading(const std::string& heading) {
    static const std::map<std::string_view, double> units{
        {"s", 1},     {"sec", 1},     {"ms", 1e-3},         {"msec", 1e-3}, {"milliseconds", 1e-3},
        {"us", 1e-6}, {"µs", 1e-6},   {"μs", 1e-6},         {"usec", 1e-6}, {"microseconds", 1e-6},
        {"ns", 1e-9}, {"nsec", 1e-9}, {"nanoseconds", 1e-9}};
    const std::string key = column_key(heading);
    const auto unit = units.find(split(key, '_').back());
    return unit == units.end() ? std::nullopt : std::optional(unit->second);
}

/// "time", "x", "qw" and so on, for headings such as "timestamp", "p_RS_R_x [m]" and "pose.orientation.w".
std::string key_of_heading(const std::string& heading) {
    std::string name = column_key(heading);
    if (name.ends_with("_m")) name.resize(name.size() - 2);
    if (name.empty() || name == "index") return "";
    const bool is_t = name == "t" || (name.starts_with("t_") && unit_in_heading(heading));
    if (is_t || name.starts_with("time") || name.starts_with("stamp")) return "time";
    const bool is_of_turn =
        name.starts_with('q') || name.starts_with("rot") || name.find("orientation") != std::string::npos;
    return fmt::format("{}{}", is_of_turn ? "q" : "", name.back());
}

/// What the columns are read as; empty if their headings say nothing. Velocities come after positions. A
/// header that is only partly understood is refused, since it may give another order or unit than the width
/// suggests.
std::vector<std::string> keys_by_heading(const Table& table) {
    std::vector<std::string> keys(table.headings().size());
    std::set<std::string> wanted{"time", "x", "y", "z", "qw", "qx", "qy", "qz"};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const std::string key = key_of_heading(table.headings()[i]);
        if (wanted.erase(key) > 0) keys[i] = key;
    }
    if (wanted.size() > tum_columns / 2) return {};
    // The one column left over is the time, whatever it is called.
    if (keys.size() == tum_columns && keys[0].empty() && wanted.erase("time") > 0) keys[0] = "time";
    if (!wanted.empty()) {
        throw InputError(
            "{}: no column is {}; head them as in 'timestamp tx ty tz qx qy qz qw', with positions in metres",
            table.place(), fmt::join(wanted, " or "));
    }
    return keys;
}

/// The seconds that a stamp of 1 stands for, where no heading says. Throws InputError if that is in doubt.
double unit_of_stamps(const Trajectory& trajectory) {
    constexpr double least_nanosecond_step = 5e5;  // 2000 poses a second
    constexpr double longest_step_in_seconds = 1000;
    constexpr double latest_stamp_in_seconds = 1e10;  // the year 2286
    const std::vector<Stamped>& poses = trajectory.poses;
    const double first = poses.front().time_s;
    const double step =
        std::abs(poses.back().time_s - first) / std::max(static_cast<double>(poses.size() - 1), 1.0);
    const auto is_whole = [](const Stamped& pose) { return pose.time_s == std::floor(pose.time_s); };
    const bool counts_ticks =
        trajectory.format == TrajectoryFormat::euroc && std::ranges::all_of(poses, is_whole);
    if (first > least_nanosecond_stamp || (counts_ticks && step >= least_nanosecond_step)) return 1e-9;
    if (step > 0 && (first > latest_stamp_in_seconds || (counts_ticks && step >= longest_step_in_seconds))) {
        throw InputError(
            "{}: stamps from {:.0f} in steps of {:.6g} could be in several units; head their column "
            "timestamp_s, timestamp_ms, timestamp_us or timestamp_ns",
            poses.front().place, first, step);
    }
    return 1;
}

Stamped quaternion_pose(const TableRow& row) {
    const auto position = [&](const char* key) {
        return row.number(key, -furthest_trajectory_m, furthest_trajectory_m);
    };
    const auto part = [&](const char* key) { return row.number(key, -1e3, 1e3); };
    const glm::dquat turn{part("qw"), part("qx"), part("qy"), part("qz")};
    if (std::abs(glm::length(turn) - 1) > 0.01) {
        throw InputError(
            "{}: a TUM or EuRoC pose has a time, a position and a quaternion of length 1, not {:.3g}",
            row.place(), glm::length(turn));
    }
    return {row.number("time", -HUGE_VAL, HUGE_VAL),
            {{position("x"), position("y"), position("z")}, glm::mat3_cast(glm::normalize(turn))},
            row.place()};
}

Stamped matrix_pose(const TableRow& row, const std::vector<std::string>& keys, double time_s) {
    std::array<dvec3, 4> columns{};
    for (int i = 0; i < static_cast<int>(kitti_columns); ++i)
        columns.at(i % 4)[i / 4] = row.number(keys[i], -furthest_trajectory_m, furthest_trajectory_m);
    const std::optional<dmat3> rotation = as_rotation({columns[0], columns[1], columns[2]});
    if (!rotation)
        throw InputError(
            "{}: twelve numbers are KITTI's 3 x 4 matrix, row by row, but these hold no rotation",
            row.place());
    return {time_s, {columns[3], *rotation}, row.place()};
}

/// Of a table with no header.
double first_stamp(const Table& table) {
    std::optional<double> stamp;
    table.for_each_row({"time"}, [&](const TableRow& row) {
        if (!stamp) stamp = row.number("time", -HUGE_VAL, HUGE_VAL);
    });
    return stamp.value_or(0);
}

Trajectory read_trajectory(const Table& table, const std::string& name) {
    table.require_rows_within(max_poses);

    // The header settles the format, or else the width does, or else the first stamp.
    const std::size_t width = table.headings().size();
    std::vector<std::string> keys = keys_by_heading(table);
    const bool has_header = !keys.empty();
    const auto column_of = [&](const char* key) { return std::ranges::find(keys, key) - keys.begin(); };
    Trajectory trajectory;
    if (has_header) {
        if (column_of("qw") < column_of("qx")) trajectory.format = TrajectoryFormat::euroc;
    } else if (width == kitti_columns) {
        trajectory.format = TrajectoryFormat::kitti;
        for (std::size_t i = 1; i <= width; ++i) keys.push_back(fmt::format("column {}", i));
    } else if (width == euroc_columns || (width == tum_columns && table.separator() != blanks &&
                                          first_stamp(table) > least_nanosecond_stamp)) {
        trajectory.format = TrajectoryFormat::euroc;
        keys = {"time", "x", "y", "z", "qw", "qx", "qy", "qz"};
    } else if (width == tum_columns) {
        keys = {"time", "x", "y", "z", "qx", "qy", "qz", "qw"};
    } else {
        throw InputError(
            "{} has rows of {} numbers: TUM's have 8, KITTI's 12 and EuRoC's 17, and any other table "
            "needs a header such as x_m,y_m,heading_deg",
            name, width);
    }

    std::vector<Stamped>& poses = trajectory.poses;
    table.for_each_row(keys, [&](const TableRow& row) {
        poses.push_back(trajectory.format == TrajectoryFormat::kitti
                            ? matrix_pose(row, keys, untimed_step_s * static_cast<double>(poses.size()))
                            : quaternion_pose(row));
    });
    if (poses.empty()) throw InputError("{} has no poses", name);
    const std::optional<double> stated_s =
        has_header ? unit_in_heading(table.headings()[column_of("time")]) : std::nullopt;
    const double unit_s = stated_s ? *stated_s : unit_of_stamps(trajectory);

    const double start = poses[0].time_s;
    for (Stamped& pose : poses) {
        // A double holds a date to a few tenths of a microsecond.
        pose.time_s = std::round((pose.time_s - start) * (unit_s * 1e6)) / 1e6;
        if (std::abs(pose.time_s) > longest_sequence_s)
            throw InputError("{}: this is over ten years from the first pose", pose.place);
    }
    return trajectory;
}

bool is_identity(const Placement& pose) {
    constexpr double rounding = 1e-3;
    return glm::length(pose.origin) < rounding && glm::distance(pose.axes[0], {1, 0, 0}) < rounding &&
           glm::distance(pose.axes[1], {0, 1, 0}) < rounding;
}

dmat3 mean_axes(const std::vector<Stamped>& poses) {
    dmat3 sum(0);
    for (const Stamped& pose : poses) sum += pose.placement.axes;
    return sum / static_cast<double>(poses.size());
}

/// Where the rig is on the body whose poses the file gives.
Placement rig_on_body(const Trajectory& trajectory, const Rig& rig, std::vector<std::string>& notices) {
    BodyAxes body = rig.body_axes;
    const bool is_euroc = trajectory.format == TrajectoryFormat::euroc;
    if (rig.on_body && (body == BodyAxes::imu || (body == BodyAxes::automatic && is_euroc)))
        return *rig.on_body;
    if (body == BodyAxes::imu) throw InputError("body_axes: imu needs a calibration with T_cam_imu or T_BS");

    // EuRoC's format leaves the body's axes open. TUM's are a camera's, but not in everybody's files.
    const dmat3 mean = mean_axes(trajectory.poses);
    const bool x_is_up = mean[0].z > mostly;
    if (body == BodyAxes::automatic && (x_is_up || mean[2].z > mostly) &&
        trajectory.format != TrajectoryFormat::kitti && !is_identity(trajectory.poses[0].placement)) {
        if (is_euroc) body = x_is_up ? BodyAxes::euroc : BodyAxes::flu;
        notices.push_back(
            fmt::format("The trajectory's poses have {} up, {} the rig's body_axes: {}", x_is_up ? "x" : "z",
                        is_euroc ? "so they are taken as by" : "and if they are not a camera's, give",
                        x_is_up ? "euroc" : "flu"));
    }
    const dvec3 x(1, 0, 0);
    const dvec3 y(0, 1, 0);
    const dvec3 z(0, 0, 1);
    switch (body) {
        case BodyAxes::flu:
            return {.axes = {-y, -z, x}};
        case BodyAxes::frd:
            return {.axes = {y, z, x}};
        case BodyAxes::euroc:
            return {.axes = {y, -x, z}};
        default:
            return {};
    }
}

/// Of a camera in axes with z up. One that looks nearly straight down heads where its image's top does.
double heading_of(const dmat3& axes) {
    constexpr double steep = 0.95;
    return azimuth_deg(std::abs(axes[2].z) < steep ? axes[2] : axes[1] * axes[2].z);
}

/// From the file's world to the site: a turn about the vertical and a shift, once that world is upright.
Placement world_in_site(const Placement& first, const dmat3& upright, const Start& start,
                        const PoseContext& context) {
    const dvec3 eye = context.above_ground(start.map, start.height_m);
    const dmat3 axes = carried_axes(context.frame, eye) *
                       attitude(start.heading_deg - heading_of(upright * first.axes), 0, 0) * upright;
    return {eye - axes * first.origin, axes};
}

Poses placed(Trajectory trajectory, const Rig& rig, const PoseContext& context, Placing placing) {
    Poses result{
        .count = trajectory.poses.size(),
        .advice = "; --start X,Y,HEADING,HEIGHT lifts the whole trajectory, and --follow-ground each pose"};
    const Placement mount = rig_on_body(trajectory, rig, result.notices);
    for (Stamped& pose : trajectory.poses) pose.placement = pose.placement * mount;
    const Placement first = trajectory.poses[0].placement;

    // Odometry takes its first camera for the world, which then has y down. KITTI's has, wherever it is cut.
    // A body with z down moves in a world with z down.
    const bool from_first_camera = is_identity(first);
    if (from_first_camera && !placing.start) {
        placing.start = Start();
        result.notices.emplace_back(
            "The trajectory is in the axes of its first camera, so it is placed as by --start 0,0,0");
    }
    const dvec3 down = mean_axes(trajectory.poses)[1];
    dmat3 upright(1);
    if (from_first_camera || (trajectory.format == TrajectoryFormat::kitti && down.y > mostly)) {
        upright = camera_axes(attitude(0, from_first_camera ? rig.pitch_deg : 0, 0));
    } else if (rig.body_axes == BodyAxes::frd && down.z > 0) {
        upright = {dvec3(0, 1, 0), dvec3(1, 0, 0), dvec3(0, 0, -1)};
    }
    Start start = placing.start.value_or(Start());
    if (start.height_m == 0) start.height_m = context.eye_height_m;
    const Placement world = placing.start ? world_in_site(first, upright, start, context) : Placement();
    const dmat3 level = placing.start ? carried_axes(context.frame, world * first.origin) : dmat3(1);

    const auto poses = std::make_shared<const std::vector<Stamped>>(std::move(trajectory.poses));
    result.at = [=](std::size_t i) -> RigPose {
        const Stamped& pose = poses->at(i);
        Placement in_site = world * pose.placement;
        context.require_within_reach(in_site.origin, pose.place);
        if (placing.follow_ground) {
            const dvec2 map = context.frame.map_and_height(in_site.origin);
            in_site.origin =
                context.frame.cartesian(map, context.ground(map, followed_detail_m) + start.height_m -
                                                 context.frame.origin_height_m());
            in_site.axes = carried_axes(context.frame, in_site.origin) * glm::transpose(level) * in_site.axes;
        }
        return {i, in_site.origin, in_site.axes, context.start + pose.time_s, pose.place};
    };
    return result;
}

}  // namespace

Start parse_start(std::string_view text) {
    const bool has_height = std::ranges::count(text, ',') == 3;
    const std::vector<double> v =
        parse_numbers(text, has_height ? 4 : 3, "--start X,Y,HEADING or X,Y,HEADING,HEIGHT");
    if (std::max(std::abs(v[0]), std::abs(v[1])) > max_reach_m || std::abs(v[2]) > 360)
        throw InputError("--start must be within {:.0f} km of the site, with a heading from -360 to 360",
                         max_reach_m / 1000);
    if (has_height && (v[3] < 0.01 || v[3] > furthest_trajectory_m))
        throw InputError("--start's height must be from 0.01 to 1e8 m");
    return {{v[0], v[1]}, v[2], has_height ? v[3] : 0};
}

Poses read_poses(const fs::path& file, const Rig& rig, const PoseContext& context, const Placing& placing) {
    const MappedFile contents(file, most_table_megabytes);
    if (const std::optional<Table> table =
            Table::of_numbers(file.string(), contents.text(), tum_columns, is_own_column))
        return placed(read_trajectory(*table, file.string()), rig, context, placing);
    const Table own(
        file.string(), contents.text(), is_own_column,
        "x_m or latitude_deg, and no row of 8, 12 or 17 plain numbers, as TUM, KITTI and EuRoC have");
    if (placing.start || placing.follow_ground) {
        throw InputError(
            "{}: --start and --follow-ground place a TUM, KITTI or EuRoC trajectory; poses under this header "
            "are on the site already",
            own.place());
    }
    return read_pose_table(file, context);
}

}  // namespace moonsite

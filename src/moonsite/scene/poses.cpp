#include "moonsite/scene/poses.h"

#include "moonsite/core/error.h"
#include "moonsite/io/table.h"
#include "moonsite/site/rover.h"

namespace moonsite {
std::vector<RigPose> read_poses(const fs::path& file, const Site& site, const Atlas& atlas) {
    std::vector<RigPose> poses;
    for (const TableRow& row :
         read_table_rows(file, {"x_m", "y_m", "heading_deg", "height_m", "pitch_deg", "roll_deg", "utc"})) {
        const auto optional = [&](const char* column, double low, double high, double otherwise) {
            return row.text(column).empty() ? otherwise : row.number(column, low, high);
        };
        const dvec2 map{row.number("x_m", -max_reach_m, max_reach_m),
                        row.number("y_m", -max_reach_m, max_reach_m)};
        const std::optional<double> ground = atlas.height_m(map);
        if (!ground)
            throw InputError("{}: {}, {} is beyond the site's last level", row.place(), map.x, map.y);
        RigPose& pose = poses.emplace_back();
        pose.eye = site.frame().cartesian(
            map, *ground + optional("height_m", 0.01, 1e8, site.config().rover.eye_height_m));
        pose.axes =
            camera_axes(attitude(row.number("heading_deg", -360, 360), optional("pitch_deg", -90, 90, 0),
                                 optional("roll_deg", -180, 180, 0)));
        try {
            if (!row.text("utc").empty()) pose.time = parse_utc(row.text("utc"));
        } catch (const InputError& error) {
            throw InputError("{}: {}", row.place(), error.what());
        }
    }
    return poses;
}

std::vector<RigPose> traverse_poses(const Site& site, const Rig& rig) {
    const RoverPath path = read_rover_csv(site.file("rover_path.csv"));
    const RoverConfig& rover = site.config().rover;
    const double step_s = rig.step_m / rover.speed_m_per_s;
    std::vector<RigPose> poses;
    for (int frame = 0; frame <= floor_int(path.back().time_s / step_s + 1e-6); ++frame) {
        const RoverStop stop = rover_at(path, frame * step_s);
        const dmat3 body = attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg);
        poses.push_back(
            {site.frame().cartesian(stop.position, stop.position.z) + body[2] * rover.eye_height_m,
             camera_axes(body * attitude(0, rig.pitch_deg, 0)),
             {}});
    }
    return poses;
}

}  // namespace moonsite

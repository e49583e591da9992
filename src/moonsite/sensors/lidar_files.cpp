#include "moonsite/sensors/lidar_files.h"

#include "moonsite/core/error.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/text.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/output_files.h"
#include "moonsite/io/program.h"
#include "moonsite/sensors/camera_json.h"

namespace moonsite {
namespace {

constexpr const char* ply_header = R"(ply
format binary_little_endian 1.0
comment Written by Moonsite. Metres, with x forward, y left and z up.
element vertex {}
property float x
property float y
property float z
property float range
property float intensity
property uchar class
property uint rock
property ushort prop
property ushort ring
property ushort column
end_header
)";

std::string ply_of(std::span<const LidarReturn> returns, int columns) {
    const auto is_return = [](const LidarReturn& ray) { return ray.kind != 0; };
    std::string file = fmt::format(fmt::runtime(ply_header), std::ranges::count_if(returns, is_return));
    const auto put = [&](const auto&... values) {
        (file.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
    };
    for (std::size_t i = 0; i < returns.size(); ++i) {
        const LidarReturn& ray = returns[i];
        if (!is_return(ray)) continue;
        put(ray.point, ray.range_m, ray.intensity, static_cast<std::uint8_t>(ray.kind),
            static_cast<std::uint32_t>(ray.rock), static_cast<std::uint16_t>(ray.prop),
            static_cast<std::uint16_t>(i / columns), static_cast<std::uint16_t>(i % columns));
    }
    return file;
}

void write_scan(const OutputFiles& out, const fs::path& file, std::span<const LidarReturn> returns,
                int columns, ScanFormat format, const std::string& recipe = "") {
    if (format == ScanFormat::ply) return out.write(file, {bytes_of(ply_of(returns, columns))}, recipe);
    const int rows = static_cast<int>(returns.size()) / columns;
    out.write(file,
              {bytes_of(npy_header('f', sizeof(float), {rows, columns, lidar_channels})), bytes_of(returns)},
              recipe);
}

/// All that decides a scan, but for where it is taken.
std::string common_scan_recipe(const Site& site, const LidarConfig& lidar) {
    return Json{build_id(),        instruction_set(),    hash_of_file(site.folder() / "manifest.json"),
                lidar.pattern,     lidar.rows,           lidar.columns,
                lidar.field_deg,   lidar.elevations_deg, lidar.divergence_mrad,
                lidar.min_range_m, lidar.max_range_m}
        .dump();
}

/// One pose's files.
struct ScanJob {
    RigPose pose;
    fs::path cloud;
    fs::path description;
    std::string recipe;
    std::string inside{};  ///< What the rover has driven the lidar into.
};

}  // namespace

void save_scan(std::span<const LidarReturn> returns, int columns, const fs::path& file, Overwrite overwrite) {
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".ply" && extension != ".npy")
        throw InputError("a scan is saved as .ply or .npy, and {} is neither", file.string());
    write_scan(OutputFiles({file}, overwrite), file, returns, columns,
               extension == ".ply" ? ScanFormat::ply : ScanFormat::npy);
}

ScanReport write_scans(const Site& site, const Terrain& terrain, const LidarConfig& lidar, const Poses& poses,
                       Shard shard, const fs::path& folder, Overwrite overwrite) {
    const Scanner scanner(terrain, site.props(), read_rock_rows(site), lidar);
    const std::string common = common_scan_recipe(site, lidar);

    // Refuse whatever can be refused, and find what is left to do.
    ScanReport report;
    std::vector<ScanJob> jobs;
    std::vector<fs::path> files;
    for (std::size_t i = shard.first_of(poses.count); i < shard.end_of(poses.count); ++i) {
        const RigPose pose = poses.at(i);
        const auto [origin, axes] = scanner.placement(pose);
        const auto named = [&](const char* extension) {
            return folder / fmt::format("frame_{:05}_lidar.{}", pose.number, extension);
        };
        ScanJob job{pose, named(lidar.format == ScanFormat::ply ? "ply" : "npy"), named("json"),
                    hash_of({bytes_of(common), bytes_of(Json{pose.time, origin, axes[0], axes[1]}.dump())})};
        if (is_made_by(job.cloud, job.recipe) && is_made_by(job.description, job.recipe)) {
            ++report.kept;
            continue;
        }
        // A listed pose can be mended. The rover drives over rocks and through props, so its scans are only
        // marked.
        if (!pose.place.empty()) scanner.require_open_air(pose, poses.advice);
        if (pose.place.empty()) job.inside = scanner.obstruction_at(pose);
        if (!job.inside.empty())
            report.notices.push_back(fmt::format("In frame {} the lidar is {}", pose.number, job.inside));
        files.insert(files.end(), {job.cloud, job.description});
        jobs.push_back(std::move(job));
    }
    report.written = jobs.size();
    require_free_space(folder,
                       lidar.rows * lidar.columns * static_cast<double>(sizeof(LidarReturn) * jobs.size()));
    const OutputFiles out(files, overwrite);

    Progress progress("scans", jobs.size());
    for (const ScanJob& job : jobs) {
        LidarScan scan = scanner.scan(job.pose);
        write_scan(out, job.cloud, scan.returns, round_int(lidar.columns), lidar.format, job.recipe);
        scan.description["utc"] = precise_utc(job.pose.time);
        if (!job.inside.empty()) scan.description["lidar_is"] = job.inside;
        out.write(job.description, {bytes_of(json_text(scan.description) + "\n")}, job.recipe);
        progress.advance();
    }
    return report;
}

}  // namespace moonsite

#include "moonsite/sensors/lidar.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/photometry/opaque_surface.h"
#include "moonsite/sensors/open_air.h"
#include "moonsite/tracer/beam.h"
#include "moonsite/tracer/materials.h"
#include "moonsite/tracer/sight.h"

namespace moonsite {
namespace {

/// The side of a job. A flash has the tracer's, so that its rays are cut into the same chords as a camera's.
constexpr int flash_job_side = 64;
constexpr int spinning_job_side = 16;

/// The camera whose pixels are as wide as the rays, and cover as much.
Camera camera_like(const LidarConfig& lidar) {
    ivec2 size(lidar.columns, lidar.rows);
    if (lidar.pattern == LidarPattern::flash)
        return {.size = size, .lens = Lens::with_field(size, lidar.field_deg)};
    const double focal_px = 1000 / lidar.divergence_mrad;
    size.x = ceil_int(radians(lidar.field_deg) * focal_px);
    return {.size = size, .lens = Lens::with_field(size, degrees(2 * std::atan(size.x / focal_px / 2)))};
}

/// How far a row of neighbours goes before any could touch the ground. Starting there saves making the fine
/// tiles under the lidar, and those under rays that only climb.
double free_path_m(World& world, std::span<const Ray> rays, double clear_m) {
    const Ray& middle = rays[rays.size() / 2];
    double spread = middle.spread;
    for (const Ray& ray : rays)
        spread = std::max<double>(spread, glm::distance(ray.direction, middle.direction));
    constexpr double widest_useful = 0.25;
    if (spread > widest_useful) return clear_m;
    const Cone cone{middle.direction, std::max(spread, 0.02)};
    return Beam(world.tiles, world.anchor, cone, clear_m, middle.spread).next_contact_m(0);
}

/// What `look` does for a camera, for a block of a spinning lidar's rays, a row at a time.
void sweep(World& world, const LidarConfig& lidar, const dmat3& axes, double clear_m, const Window& block,
           const std::function<void(Sights&)>& visit) {
    for (int row = block.y; row < block.y_end(); ++row) {
        Sights sights;
        for (int column = block.x; column < block.x_end(); ++column) {
            const double azimuth_deg = ((column + 0.5) / lidar.columns - 0.5) * lidar.field_deg;
            const dvec3 aim = bearing(azimuth_deg, lidar.elevations_deg[row]);  // right, forward and up
            sights.pixels.emplace_back(column, row);
            sights.rays.push_back({.origin = vec3(0),
                                   .direction = axes * dvec3(aim.y, -aim.x, aim.z),
                                   .spread = static_cast<float>(lidar.divergence_mrad / 1000)});
        }
        const double start_m = std::min(free_path_m(world, sights.rays, clear_m), lidar.max_range_m);
        std::vector<Ray> to_ground = sights.rays;
        for (Ray& ray : to_ground) {
            ray.start_m = static_cast<float>(start_m);
            ray.end_m = static_cast<float>(lidar.max_range_m);
        }
        sights.grounds_m.resize(to_ground.size());
        march(world.tiles, world.anchor, Query::distance, never, to_ground, sights.grounds_m);
        visit(sights);
    }
}

/// Each point lit by a unit of light from where it is seen, which puts soil at the peak of its opposition
/// surge.
std::vector<vec3> backscatter(Materials& materials, std::span<const SurfacePoint> points) {
    std::vector<Arrival> arrivals(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) arrivals[i] = {i, points[i].view, vec3(1)};
    std::vector<vec3> radiances(points.size(), vec3(0));
    materials.reflect(points, arrivals, OpaqueSurface::least_roughness, radiances);
    return radiances;
}

}  // namespace

Scanner::Scanner(const Terrain& terrain, std::vector<Prop> props, RockRows rock_rows, LidarConfig lidar)
    : terrain_(&terrain),
      lidar_(std::move(lidar)),
      rock_rows_(std::move(rock_rows)),
      tracer_(terrain.config(), terrain_source(terrain), std::move(props), camera_like(lidar_)),
      labeller_(terrain) {}

Placement Scanner::placement(const RigPose& pose) const {
    const dmat3 rig(pose.axes[0], pose.axes[2], -pose.axes[1]);  // right, forward and up
    const dmat3 body = rig * attitude(lidar_.pan_deg, lidar_.tilt_deg, 0);
    return {pose.placement() * dvec3(lidar_.x_m, lidar_.y_m, lidar_.z_m), {body[1], -body[0], body[2]}};
}

void Scanner::require_open_air(const RigPose& pose, std::string_view advice) const {
    const std::string inside = obstruction_at(pose);
    if (!inside.empty()) throw InputError("{}: the lidar is {}{}", pose.place, inside, advice);
}

std::string Scanner::obstruction_at(const RigPose& pose) const {
    return obstruction(terrain_->frame(), tracer_, ground_of(tracer_), placement(pose).origin);
}

LidarScan Scanner::scan(const RigPose& pose) const {
    const Window pattern{0, 0, round_int(lidar_.columns), round_int(lidar_.rows)};
    const Placement station = placement(pose);
    const bool is_flash = lidar_.pattern == LidarPattern::flash;
    Camera flash = camera_like(lidar_);
    flash.eye = station.origin;
    flash.axes = {-station.axes[1], -station.axes[2], station.axes[0]};
    const Anchor anchor(terrain_->frame(), station.origin);
    const TileCache& tiles = tracer_.tiles();
    tiles.drop_idle_readers();
    const double clear_m = clearance_m(*tiles.lend_reader(), anchor);

    // Cast the rays, column by column, since a column's rays cross much the same tiles.
    std::vector<LidarReturn> returns(static_cast<std::size_t>(pattern.width) * pattern.height);
    std::vector<std::uint64_t> rock_ids(returns.size());
    std::vector<Window> jobs = pattern.split(is_flash ? flash_job_side : spinning_job_side);
    std::ranges::stable_sort(jobs, {}, &Window::x);
    parallel_for_each(jobs, [&](const Window& job) {
        const std::shared_ptr<TileReader> reader = tiles.lend_reader();
        World world{*reader, tracer_.hardware(), anchor};
        Materials materials(terrain_->config(), Mode::full);
        std::vector<SurfacePoint> points;
        const auto record = [&](Sights& sights) {
            world.meet(sights.rays, sights.grounds_m, never, points);
            const std::vector<vec3> radiances = backscatter(materials, points);
            for (std::size_t i = 0; i < points.size(); ++i) {
                const SurfacePoint& point = points[i];
                if (point.distance_m < lidar_.min_range_m || point.distance_m > lidar_.max_range_m) continue;
                const dvec3 offset =
                    dvec3(sights.rays[point.ray].direction) * station.axes * double{point.distance_m};
                const ivec2 place = sights.pixels[point.ray];
                const std::size_t index = static_cast<std::size_t>(place.y) * pattern.width + place.x;
                returns[index] = {.point = offset,
                                  .range_m = point.distance_m,
                                  .intensity = radiances[i].g,
                                  .kind = static_cast<float>(point.kind()),
                                  .prop = static_cast<float>(point.prop.number)};
                const PixelTruth truth{.kind = point.kind(),
                                       .texel_m = tiles.lattice(point.level).texel_m,
                                       .rock_id = point.rock_id};
                rock_ids[index] =
                    labeller_.rock_id(truth, terrain_->frame().map_and_height(station * offset));
            }
        };
        if (is_flash) {
            look(world, flash, clear_m, job, world.hardware.empty(), record);
        } else {
            sweep(world, lidar_, station.axes, clear_m, job, record);
        }
    });

    // Number the rocks in the order of the rays, as a camera does.
    RockNumbers rock_numbers(rock_rows_);
    for (std::size_t i = 0; i < returns.size(); ++i) {
        if (returns[i].kind != 0) returns[i].rock = static_cast<float>(rock_numbers.of(rock_ids[i]));
    }
    const dmat3 rows = glm::transpose(station.axes);
    return {std::move(returns),
            {{"position_m", station.origin},
             {"lidar_to_site", {rows[0], rows[1], rows[2]}},
             {"other_rocks", rock_numbers.others()}}};
}

}  // namespace moonsite

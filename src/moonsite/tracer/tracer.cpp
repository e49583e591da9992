// A frame takes up to three passes, each over blocks of pixels on all threads. The first follows the ray
// through each pixel's centre, which gives the ground truth, and gathers bounced light there. The second
// filters that light. The third takes the samples within each pixel, and knows from the first where to start
// them.
#include "moonsite/tracer/tracer.h"

#include "moonsite/core/parallel.h"
#include "moonsite/tracer/beam.h"
#include "moonsite/tracer/bounce.h"
#include "moonsite/tracer/sampling.h"
#include "moonsite/tracer/sight.h"
#include "moonsite/tracer/sky.h"

namespace moonsite {
namespace {

constexpr int job_side = 64;
constexpr int sample_block_side = 4;

/// A point is lit with this many rays to each disk, shared among a pixel's samples.
constexpr int disk_samples = 16;

/// What the first pass leaves for the third.
struct Centre {
    float ground_m = never;                ///< Whether or not a prop is in front.
    KnownShadows shadows{0xffff, 0xffff};  ///< The sky agrees with anything.
};

/// Pieces of `pixels` on a lattice that is fixed to the image, column by column. A column's blocks see much
/// the same tiles.
std::vector<Window> blocks_of(const Window& pixels, int side) {
    std::vector<Window> blocks;
    const Window cells = pixels.coarsened(side);
    for (int x = cells.x; x < cells.x_end(); ++x) {
        for (int y = cells.y; y < cells.y_end(); ++y)
            blocks.push_back(pixels.clipped({x * side, y * side, side, side}));
    }
    return blocks;
}

/// The tools of one job.
struct Worker {
    Worker(const Tracer& tracer, const Scene& scene)
        : reader(tracer.tiles().lend_reader()),
          world{*reader, tracer.hardware(), Anchor(tracer.tiles().source().frame, scene.camera.eye)},
          materials(tracer.config(), scene.mode),
          direct(world, materials, scene, tracer.config().light) {}

    std::shared_ptr<TileReader> reader;
    World world;
    Materials materials;
    DirectLight direct;
    PointBatch batch;
};

class Rendering {
public:
    Rendering(const Tracer& tracer, const Scene& scene, const Quality& quality, const Window& rows)
        : tracer_(&tracer),
          scene_(&scene),
          quality_(quality),
          rows_(rows),
          // Samples look at the pixels round theirs, and so does the filter.
          surround_(rows.grown((quality.samples > 1 ? 1 : 0) + (quality.bounces > 0 ? bounce_margin : 0))),
          patterns_(quality.samples),
          offsets_(pixel_samples(quality.samples)),
          frame_{Raster<vec3>(rows), Raster<PixelTruth>(rows), {}} {
        if (has_later_passes()) {
            centres_ = Raster<Centre>(surround_);
            guides_ = Raster<FilterGuide>(surround_);
            coverage_ = Raster<float>(rows);
        }
        if (quality.bounces > 0) gathered_ = {Raster<Gathered>(surround_), Raster<Gathered>(surround_)};
    }

    Frame run() {
        const Camera& camera = scene_->camera;
        Worker first(*tracer_, *scene_);
        const double clear_m = clearance_m(first.world.tiles, first.world.anchor);
        std::vector<Window> jobs = blocks_of(surround_, job_side);
        parallel_for_each(jobs, [&](const Window& job) { trace_centres(job, clear_m); });
        if (quality_.bounces > 0) filter_bounce(guides_, camera.lens.pixel_angle({0, 0, 1}), gathered_);
        jobs = blocks_of(rows_, job_side);
        if (has_later_passes()) parallel_for_each(jobs, [&](const Window& job) { take_samples(job); });

        for (int y = rows_.y; y < rows_.y_end(); y += 2) {
            for (int x = 0; x < rows_.width; x += 2) {
                const PixelTruth& truth = frame_.truth.at(x, y);
                if (truth.kind != SurfaceClass::soil && truth.kind != SurfaceClass::rock) continue;
                // Under a grazing Sun only the tips of clods are lit, and the shadow round them would
                // outweigh them.
                frame_.meter.add(frame_.radiance.at(x, y), 1 + 7 * truth.sunlit);
            }
        }
        parallel_for_each(jobs, [&](const Window& job) { add_sky(job); });
        return std::move(frame_);
    }

private:
    bool has_later_passes() const { return quality_.samples > 1 || quality_.bounces > 0; }

    void trace_centres(const Window& job, double clear_m) {
        Worker worker(*tracer_, *scene_);
        BouncedLight bounced(worker.world, worker.materials, worker.direct, patterns_, quality_.bounces);
        PointBatch& batch = worker.batch;
        std::vector<ivec2> pixels;
        std::vector<ByRange<Gathered>> gathered;
        fill_with_sky(job);
        look(worker.world, scene_->camera, clear_m, job, worker.world.hardware.empty(), [&](Sights& sights) {
            for (std::size_t i = 0; i < sights.pixels.size() && has_later_passes(); ++i)
                centres_.at(sights.pixels[i].x, sights.pixels[i].y).ground_m = sights.grounds_m[i];
            worker.world.meet(sights.rays, sights.grounds_m, never, batch.points);
            batch.shadows.assign(batch.points.size(), {});
            worker.direct.illuminate(batch, {disk_samples, OpaqueSurface::least_roughness});
            pixels.resize(batch.points.size());
            for (std::size_t i = 0; i < pixels.size(); ++i) {
                pixels[i] = sights.pixels[batch.points[i].ray];
                record(pixels[i], worker, i);
            }
            if (quality_.bounces == 0) return;
            gathered.resize(pixels.size());
            bounced.gather(batch, pixels, gathered);
            for (std::size_t i = 0; i < pixels.size(); ++i) {
                for (const LightRange range : {from_near, from_afar})
                    gathered_[range].at(pixels[i].x, pixels[i].y) = gathered[i][range];
            }
        });
    }

    void fill_with_sky(const Window& job) {
        const auto fill = [&](auto& raster, const auto& value) {
            const Window part = job.clipped(raster.window());
            for (int y = part.y; y < part.y_end() && !part.empty(); ++y)
                std::fill_n(&raster.at(part.x, y), part.width, value);
        };
        fill(frame_.truth, PixelTruth());
        fill(frame_.radiance, vec3(0));
        fill(centres_, Centre());
        fill(guides_, FilterGuide{never, 0});
        for (Raster<Gathered>& raster : gathered_) fill(raster, Gathered());
    }

    void record(ivec2 pixel, const Worker& worker, std::size_t i) {
        const PointBatch& batch = worker.batch;
        const SurfacePoint& point = batch.points[i];
        if (rows_.contains(pixel.x, pixel.y)) {
            frame_.truth.at(pixel.x, pixel.y) = {.distance_m = point.distance_m,
                                                 .normal = point.normal,
                                                 .sunlit = batch.sunlit[i],
                                                 .prop = static_cast<std::uint16_t>(point.prop.number),
                                                 .kind = point.kind(),
                                                 .texel_m = tracer_->tiles().lattice(point.level).texel_m,
                                                 .rock_id = point.rock_id};
            frame_.radiance.at(pixel.x, pixel.y) = batch.radiances[i];
        }
        if (has_later_passes()) {
            centres_.at(pixel.x, pixel.y).shadows = batch.shadows[i];
            guides_.at(pixel.x, pixel.y) = {point.distance_m, point.prop.number,
                                            worker.direct.is_well_lit(batch, i)};
        }
    }

    /// Where a pixel's samples may meet the ground, and what is known of their shadows.
    struct Prospect {
        float nearest_m = never;
        float furthest_m = 0;
        KnownShadows shadows{0xffff, 0xffff};
    };

    /// The ground has no part much thinner than a pixel, so nothing that a sample meets is much nearer than
    /// what the pixels round it met.
    Prospect prospect_of(int x, int y) const {
        Prospect prospect;
        bool has_sky = false;
        for_each_texel(Window{x, y, 1, 1}.grown(quality_.samples > 1 ? 1 : 0), [&](int i, int j) {
            const Centre& centre = centres_.at(i, j);
            prospect.nearest_m = std::min(prospect.nearest_m, centre.ground_m);
            if (centre.ground_m != never)
                prospect.furthest_m = std::max(prospect.furthest_m, centre.ground_m);
            has_sky = has_sky || centre.ground_m == never;
            prospect.shadows = prospect.shadows.agreed_with(centre.shadows);
        });
        prospect.furthest_m = has_sky ? 1.5F * prospect.furthest_m : never;
        // A prop thinner than a pixel may be all that a sample meets.
        if ((prospect.shadows.clear & prospect.shadows.hidden) != 0) prospect.shadows = {};
        return prospect;
    }

    void take_samples(const Window& job) {
        Worker worker(*tracer_, *scene_);
        PointBatch& batch = worker.batch;
        const Detail detail = tracer_->tiles().source().detail;
        const float share = 1.0F / static_cast<float>(quality_.samples);
        std::vector<Ray> rays;
        std::vector<float> grounds_m;
        std::vector<std::pair<ivec2, KnownShadows>> owners;  // of each ray
        for (const Window& block : blocks_of(job, sample_block_side)) {
            rays.clear();
            owners.clear();
            for_each_texel(block, [&](int x, int y) {
                frame_.radiance.at(x, y) = vec3(0);
                coverage_.at(x, y) = 0;
                const Prospect prospect = prospect_of(x, y);
                const std::optional<PixelRays> pixel = PixelRays::of(scene_->camera, detail, {x, y});
                if (!pixel) return;
                Ray ray = pixel->centre();
                if (prospect.nearest_m == never &&
                    !worker.world.hardware.is_near(worker.world.anchor, ray, ray.spread))
                    return;
                ray.start_m = std::min(prospect.nearest_m * std::max(1 - 2 * ray.spread, 0.0F), 1e9F);
                ray.end_m = prospect.furthest_m;
                rays.insert(rays.end(), offsets_.size(), ray);
                owners.insert(owners.end(), offsets_.size(), {{x, y}, prospect.shadows});
                for (std::size_t i = 0; i < offsets_.size(); ++i)
                    rays[rays.size() - 1 - i].direction = pixel->direction(offsets_[i]);
            });
            grounds_m.resize(rays.size());
            march(worker.world.tiles, worker.world.anchor, Query::distance, never, rays, grounds_m);
            worker.world.meet(rays, grounds_m, never, batch.points);

            batch.shadows.resize(batch.points.size());
            std::ranges::transform(batch.points, batch.shadows.begin(), [&](const SurfacePoint& point) {
                return point.prop.number > 0 ? KnownShadows() : owners[point.ray].second;
            });
            worker.direct.illuminate(
                batch, {ceil_div(disk_samples, quality_.samples), OpaqueSurface::least_roughness});
            for (std::size_t i = 0; i < batch.points.size(); ++i) {
                const ivec2 pixel = owners[batch.points[i].ray].first;
                vec3 radiance = batch.radiances[i];
                if (quality_.bounces > 0) radiance += bounce_on(worker.materials, pixel, batch.points[i]);
                frame_.radiance.at(pixel.x, pixel.y) += radiance * share;
                coverage_.at(pixel.x, pixel.y) += share;
            }
        }
    }

    /// A sample takes its pixel's bounced light, or at an outline that of the neighbour on its own surface.
    vec3 bounce_on(const Materials& materials, ivec2 pixel, const SurfacePoint& point) const {
        const auto mismatch = [&](ivec2 at) {
            const FilterGuide& guide = guides_.at(at.x, at.y);
            return guide.prop == point.prop.number ? std::abs(guide.distance_m - point.distance_m) : never;
        };
        ivec2 best = pixel;
        if (mismatch(pixel) > 0.05F * point.distance_m) {
            for_each_texel(Window{pixel.x, pixel.y, 1, 1}.grown(1), [&](int x, int y) {
                if (mismatch({x, y}) < mismatch(best)) best = {x, y};
            });
        }
        vec3 radiance(0);
        for (const Raster<Gathered>& raster : gathered_)
            radiance += bounced_radiance(raster.at(best.x, best.y), point.normal);
        return radiance * materials.tint(point);
    }

    void add_sky(const Window& job) {
        const Camera& camera = scene_->camera;
        const SkyDisks sky(*scene_, tracer_->config().light);
        const dvec3 middle =
            camera.lens.direction(dvec2(job.x, job.y) + dvec2(job.width - 1, job.height - 1) / 2.0);
        const double job_angle = (job_side + 2) / std::min(camera.lens.focal_px.x, camera.lens.focal_px.y);
        if (camera.lens.is_pinhole() && !sky.is_near(camera.axes * middle, job_angle)) return;
        for_each_texel(job, [&](int x, int y) {
            const bool is_sky = frame_.truth.at(x, y).kind == SurfaceClass::sky;
            const float open = has_later_passes() ? 1 - coverage_.at(x, y) : static_cast<float>(is_sky);
            if (open < 1e-4F) return;
            const std::optional<dvec3> direction = camera.lens.ray({x, y});
            if (!direction) return;
            frame_.radiance.at(x, y) +=
                open * static_cast<float>(
                           sky.radiance(camera.axes * *direction, camera.lens.pixel_angle(*direction)));
        });
    }

    const Tracer* tracer_;
    const Scene* scene_;
    Quality quality_;
    Window rows_;
    Window surround_;
    BouncePatterns patterns_;
    std::vector<vec2> offsets_;
    Frame frame_;
    Raster<Centre> centres_;
    Raster<FilterGuide> guides_;
    ByRange<Raster<Gathered>> gathered_;
    Raster<float> coverage_;  ///< The part of each pixel that is not sky.
};

/// Seen from near the ground, each level is about a focal length deep and a picture wide, in texels. Up to a
/// limit of 650 MB, the cache holds them all from one pass and frame to the next.
std::size_t tiles_for(const Camera& camera) {
    const double texels_per_level = camera.lens.focal_px.x * camera.size.x;
    return static_cast<std::size_t>(std::clamp(24 * texels_per_level / square(tile_side), 3000.0, 16000.0));
}

}  // namespace

Tracer::Tracer(Config config, GroundSource ground, std::vector<Prop> props, const Camera& usual)
    : config_(std::move(config)), tiles_(std::move(ground), tiles_for(usual)), hardware_(std::move(props)) {}

Frame Tracer::render(const Scene& scene, const Quality& quality, int first_row, int end_row) const {
    assert(quality.samples >= 1 && quality.bounces >= 0 && first_row < end_row);
    tiles_.drop_idle_readers();
    return Rendering(*this, scene, quality, Window::between(0, first_row, scene.camera.size.x, end_row))
        .run();
}

SurfacePoint Tracer::ground_in(const Camera& camera, ivec2 pixel, float distance_m) const {
    const Ray ray = PixelRays::of(camera, tiles_.source().detail, pixel).value().centre();
    std::vector<SurfacePoint> points;
    add_ground_points(*tiles_.lend_reader(), Anchor(tiles_.source().frame, camera.eye), never, {&ray, 1},
                      {&distance_m, 1}, points);
    return points.at(0);
}

double Tracer::expected_radiance(const Scene& scene) const {
    const dvec3 up = Anchor(tiles_.source().frame, scene.camera.eye).on_map({0, 0, 0}).up;
    // Peaks see a light that is a little below the level.
    const auto on_level = [&](const Body& body) {
        return std::clamp(glm::dot(body.direction, up) + 0.1, 0.0, 1.0);
    };
    double irradiance =
        sunlight(scene) * on_level(scene.sun) + earthlight(scene, config_.light) * on_level(scene.earth);
    constexpr double lamp_reach_m = 5;
    for (const Lamp& lamp : scene.lamps)
        irradiance += lamplight(lamp.intensity_cd, lamp.beam_deg, 0, lamp_reach_m);
    constexpr double starlight = 1e-9;
    return (irradiance + starlight) * normal_albedo(hapke_set(config_.light.hapke_set));
}

}  // namespace moonsite

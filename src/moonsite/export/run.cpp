#include "moonsite/export/run.h"

#include "moonsite/config/public_maps.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/export/catalogue/catalogue.h"
#include "moonsite/export/mesh/mesh_files.h"
#include "moonsite/export/mesh/normal_map.h"
#include "moonsite/export/raster/illumination.h"
#include "moonsite/export/raster/reproject.h"

namespace moonsite {
namespace {

/// A request with its site, and its defaults filled in.
struct Job {
    const LoadedSite& site;
    const Terrain& terrain;
    const ExportRequest& request;
    ExportFormat format;
    ExportTarget target;

    Bounds window() const { return request.window.value_or(Bounds::around({0, 0}, 128)); }
    double resolution_m() const { return request.resolution_m.value_or(0.125); }
    double max_error_m() const { return request.max_error_m.value_or(resolution_m() * 0.08); }
    bool has_rocks() const { return request.rocks != RockStyle::none; }

    /// Those that stand in the window. A simpler look is never substituted for a prop's own.
    std::vector<Prop> props() const {
        std::vector<Prop> props = request.props.value_or(true) ? site.props() : std::vector<Prop>();
        const Bounds area = format == ExportFormat::gazebo ? squared(window()) : window();
        std::erase_if(props, [&](const Prop& prop) {
            return !area.contains(dvec2(site.frame().map_and_height(prop.stance.origin)));
        });
        if (!props.empty() && format != ExportFormat::glb && format != ExportFormat::gazebo) {
            throw InputError(
                "{} cannot carry the materials of the prop '{}'; write .glb, or give --props none to leave "
                "props out",
                name_of(format), props[0].name);
        }
        return props;
    }

    /// By default, every hour of one lunar day from the site's date.
    std::vector<Instant> span() const {
        constexpr double lunation_s = 29.530589 * seconds_per_day;
        constexpr double hour_s = 3600;
        const Instant date = parse_utc(site.config().light.date);
        if (request.time.empty()) return steps_between(date, date + lunation_s, hour_s);
        const std::vector<Instant> times = parse_time_range(request.time);
        return times.empty() ? std::vector{site.instant(request.time)} : times;
    }
};

RasterLayer layer_of(const Job& job) {
    switch (job.request.layer) {
        case ExportLayer::slope:
            return slope_layer(job.terrain, job.has_rocks());
        case ExportLayer::albedo:
            return albedo_layer(job.terrain);
        case ExportLayer::rock_mask:
            return rock_mask_layer(job.terrain);
        case ExportLayer::provenance:
            return provenance_layer(job.terrain);
        case ExportLayer::illumination:
            return illumination_layer(job.terrain, job.has_rocks(), job.span());
        default:
            return height_layer(job.terrain, job.has_rocks());
    }
}

Engine engine_of(const Job& job) {
    const ExportRequest& request = job.request;
    const bool own_grid = request.crs.empty() && request.like.empty();
    if (request.engine.value_or(Engine::none) != Engine::none && !own_grid)
        throw InputError("--engine sets the grid, so it cannot go with --crs or --like");
    if (request.engine || !own_grid) return request.engine.value_or(Engine::none);
    if (job.format == ExportFormat::png) return Engine::unreal;
    if (job.format != ExportFormat::raw) return Engine::none;
    return lower_case(job.target.path.extension().string()) == ".r16" ? Engine::unreal : Engine::unity;
}

RasterPlan plan_of(const Job& job, const RasterLayer& layer, Engine engine) {
    const ExportRequest& request = job.request;
    const SiteFrame& frame = job.terrain.frame();
    RasterPlan plan =
        !request.like.empty() ? plan_like(frame, layer, request.like)
        : !request.crs.empty()
            ? plan_in_crs(frame, layer, job.window(), job.resolution_m(), request.crs)
            : plan_raster(frame, layer,
                          engine == Engine::none ? region_of(job.window(), job.resolution_m())
                                                 : engine_region(engine, job.window(), job.resolution_m()));
    plan.type = request.type.value_or(plan.type);
    plan.origin += job.site.identity();
    return plan;
}

/// The public DEMs that take over where the site's fall short, and that go on to the horizon.
std::string products_for(const SiteFrame& frame, const Bounds& area, const Shortfall& shortfall) {
    // A DEM resolves up to about four of its pixels.
    const double pixel_m = shortfall.needed_m / 4;
    constexpr double near_reach_m = 10e3;
    constexpr double far_pixel_m = 500;
    const Place place = place_of(frame.direction(area.centre()));
    const std::string near = public_dem_for(place, shortfall.distance_m + near_reach_m, pixel_m);
    const std::string far = public_dem_for(place, horizon_reach_m, std::max(pixel_m, far_pixel_m));
    return near == far ? near : near + " and " + far;
}

/// Whoever gives a real DEM will take its illumination for real, so there an invented horizon must be asked
/// for.
Horizon checked_horizon(const Job& job, const RasterPlan& plan) {
    const MeasuredGround ground = measured_ground(job.terrain.dems(), plan.area);
    const std::optional<Shortfall> shortfall = horizon_shortfall(ground, plan.pixel_m);
    if (!shortfall) return Horizon::measured;
    const Horizon usual = job.terrain.dems().empty() ? Horizon::statistical : Horizon::measured;
    if (job.request.horizon.value_or(usual) == Horizon::statistical) return Horizon::statistical;

    const std::optional<double> pixel_m = pixel_for_measured_horizon(ground);
    throw InputError(
        "this illumination would be a matter of the seed. Round the window, the ground is {}. It must "
        "resolve {} {}, "
        "and reach {}. {} would serve: add --dem auto to the site's gen-terrain command. Or give {}--horizon "
        "statistical, which marks the file",
        describe(ground), format_length(shortfall->needed_m),
        shortfall->distance_m == 0 ? "in the window" : "at " + format_length(shortfall->distance_m),
        format_length(horizon_reach_m), products_for(job.terrain.frame(), plan.area, *shortfall),
        pixel_m ? fmt::format("--resolution {:g}, or ", *pixel_m) : "");
}

RasterResult write_raster(Job& job) {
    const RasterLayer layer = layer_of(job);
    const Engine engine = engine_of(job);
    const RasterPlan plan = plan_of(job, layer, engine);
    if (job.request.layer == ExportLayer::illumination) job.target.horizon = checked_horizon(job, plan);

    RasterResult result{.layer = job.request.layer,
                        .size = {plan.window.width, plan.window.height},
                        .pixel = std::hypot(plan.transform[1], plan.transform[4]),
                        .crs_unit = plan.crs_unit(),
                        .type = plan.type,
                        .blocks = Tiling{plan.window}.count()};
    const TiffKind kind = job.format == ExportFormat::cog ? TiffKind::cloud_optimised : TiffKind::tiled;
    if (job.format == ExportFormat::png || job.format == ExportFormat::raw) {
        const GreyOptions options{job.format == ExportFormat::png, engine, layer.most,
                                  job.terrain.frame().origin_height_m()};
        result.grey = export_grey(plan, options, job.target);
        result.type = GDT_UInt16;
    } else if (job.format == ExportFormat::npy) {
        result.resumed_blocks = export_npy(plan, job.target);
    } else if (!job.request.shard.empty()) {
        result.shard = export_shard(plan, kind, parse_shard(job.request.shard), job.target);
    } else {
        Progress progress(plan.name, result.blocks);
        result.resumed_blocks = export_geotiff(plan, {kind, plan.recipe()}, job.target, progress);
    }
    return result;
}

CatalogueResult write_catalogue(const Job& job, decltype(&export_csv) write) {
    const FeatureKind kind =
        job.request.layer == ExportLayer::craters ? FeatureKind::craters : FeatureKind::rocks;
    const Selection selection{kind, job.window(), job.request.min_diameter_m.value_or(0)};
    return {job.request.layer, write(job.terrain, selection, job.target)};
}

/// Of a mesh or a world: how small its separate rocks are by default, and how many it may have.
struct RockLimits {
    double usual_diameter_m;
    double most;
};

MeshOptions mesh_options(const Job& job, const Bounds& window, RockLimits limits) {
    const ExportRequest& request = job.request;
    const Region region = region_of(window, job.resolution_m());
    const double asked_m = request.min_diameter_m.value_or(0);
    return {
        region, job.max_error_m(),
        RockSplit(job.terrain, request.rocks.value_or(RockStyle::surface), region.grid.bounds(region.window),
                  asked_m > 0 ? asked_m : limits.usual_diameter_m, limits.most),
        request.normal_map_m ? std::optional(refined(region, *request.normal_map_m)) : std::nullopt};
}

MeshResult write_mesh(const Job& job, MeshFormat format) {
    const std::vector<Prop> props = job.props();
    const MeshOptions options = mesh_options(
        job, job.window(), {.usual_diameter_m = Rocks::least_texels * job.resolution_m(), .most = 200'000});
    MeshModel model = make_ground_model(job.terrain, options);
    add_separate_rocks(model, job.terrain, options);
    for (const Prop& prop : props) add_prop(model, prop);
    const MeshResult result{model.triangles(), model.parts.size(), job.max_error_m(), job.resolution_m(),
                            model.origin};
    export_mesh(std::move(model), format, job.terrain.frame(), job.max_error_m(), job.target);
    return result;
}

WorldResult write_world(Job& job, decltype(&export_gazebo) write) {
    const Instant time = job.site.instant(job.request.time.empty() ? "morning" : job.request.time);
    check_window(job.window());
    job.target.horizon = horizon_of(measured_ground(job.terrain.dems(), job.window()));
    const Bounds window = job.format == ExportFormat::gazebo ? squared(job.window()) : job.window();
    const WorldOptions options{
        mesh_options(job, window, {.usual_diameter_m = 0.8 * job.resolution_m(), .most = 20'000}), time,
        job.props(), job.request.relative_paths};
    return write(job.terrain, options, job.target);
}

decltype(ExportResult::content) write_content(Job& job) {
    switch (job.format) {
        case ExportFormat::csv:
            return write_catalogue(job, export_csv);
        case ExportFormat::gpkg:
            return write_catalogue(job, export_geopackage);
        case ExportFormat::diam:
            return write_catalogue(job, export_diam);
        case ExportFormat::glb:
            return write_mesh(job, MeshFormat::glb);
        case ExportFormat::obj:
            return write_mesh(job, MeshFormat::obj);
        case ExportFormat::stl:
            return write_mesh(job, MeshFormat::stl);
        case ExportFormat::ply:
            return write_mesh(job, MeshFormat::ply);
        case ExportFormat::gazebo:
            return write_world(job, export_gazebo);
        case ExportFormat::mujoco:
            return write_world(job, export_mujoco);
        default:
            return write_raster(job);
    }
}

}  // namespace

ExportResult run_export(const LoadedSite& site, const ExportRequest& request) {
    const Destination destination = destination_of(request);
    ExportTarget target{destination.path, request.overwrite};
    site.refuse_as_output(target.path);
    for (const std::string& suffix : destination.suffixes)
        site.refuse_as_output(target.path.string() + suffix);
    if (request.shard.empty()) require_replaceable(target, destination.suffixes);

    const Terrain& terrain = site.terrain();
    target.ground = measured_ground(terrain.dems());
    Job job{site, terrain, request, destination.format, target};
    auto content = write_content(job);
    return {job.target, !terrain.dems().empty(), std::move(content)};
}

}  // namespace moonsite

#include "moonsite/export/request.h"

#include <fmt/ranges.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/export/catalogue/catalogue.h"
#include "moonsite/export/mesh/mesh_files.h"
#include "moonsite/export/raster/arrays.h"
#include "moonsite/export/raster/illumination.h"
#include "moonsite/export/raster/mosaic.h"
#include "moonsite/export/raster/reproject.h"
#include "moonsite/export/world/worlds.h"
#include "moonsite/geo/times_of_day.h"

namespace moonsite {
namespace {

using Names = std::vector<std::string>;

bool among(const std::string& name, const Names& names) {
    return std::ranges::count(names, name) > 0;
}

/// A request with its site, and its defaults filled in.
struct Job {
    const Site& site;
    const Terrain& terrain;
    const ExportRequest& request;
    std::string format;
    fs::path out;

    Bounds window() const { return request.window.value_or(Bounds::around({0, 0}, 128)); }
    double resolution_m() const { return request.resolution_m.value_or(0.125); }
    double max_error_m() const { return request.max_error_m.value_or(resolution_m() * 0.08); }
    bool has_rocks() const { return request.rocks != "none"; }

    /// Those that stand in the window. A simpler look is never substituted for a prop's own.
    std::vector<Prop> props() const {
        std::vector<Prop> props = request.props == "none" ? std::vector<Prop>() : site.props();
        const Bounds area = format == "gazebo" ? squared(window()) : window();
        std::erase_if(props, [&](const Prop& prop) {
            return !area.contains(dvec2(site.frame().map_and_height(prop.stance.origin)));
        });
        if (!props.empty() && !among(format, {"glb", "gazebo"})) {
            throw InputError(
                "{} cannot carry the materials of the prop '{}'; write .glb, or give --props none to leave "
                "props out",
                format, props[0].name);
        }
        return props;
    }

    /// "morning" and the like, or UTC.
    Instant instant(const std::string& when) const {
        return times_of_day(site.frame(), site.manifest().skyline, parse_utc(site.config().light.date))
            .named(when)
            .time;
    }

    /// By default, every hour of one lunar day from the site's date.
    std::vector<Instant> span() const {
        constexpr double lunation_s = 29.530589 * seconds_per_day;
        constexpr double hour_s = 3600;
        const Instant date = parse_utc(site.config().light.date);
        if (request.time.empty()) return steps_between(date, date + lunation_s, hour_s);
        const std::vector<Instant> times = parse_time_range(request.time);
        return times.empty() ? std::vector{instant(request.time)} : times;
    }
};

RasterLayer layer_of(const Job& job) {
    const std::string& name = job.request.layer;
    if (name == "height") return height_layer(job.terrain, job.has_rocks());
    if (name == "slope") return slope_layer(job.terrain, job.has_rocks());
    if (name == "albedo") return albedo_layer(job.terrain);
    if (name == "rock-mask") return rock_mask_layer(job.terrain);
    if (name == "provenance") return provenance_layer(job.terrain);
    return illumination_layer(job.terrain, job.has_rocks(), job.span());
}

RasterPlan plan_of(const Job& job, const RasterLayer& layer, Engine engine = Engine::none) {
    const ExportRequest& request = job.request;
    const SiteFrame& frame = job.terrain.frame();
    RasterPlan plan =
        !request.like.empty() ? plan_like(frame, layer, request.like)
        : !request.crs.empty()
            ? plan_in_crs(frame, layer, job.window(), job.resolution_m(), request.crs)
            : plan_raster(frame, layer,
                          engine == Engine::none ? region_of(job.window(), job.resolution_m())
                                                 : engine_region(engine, job.window(), job.resolution_m()));
    if (!request.type.empty()) plan.type = request.type == "float32" ? GDT_Float32 : GDT_Float64;
    for (const auto& [name, hash] : job.site.manifest().files) plan.origin += hash;
    return plan;
}

std::string describe(const RasterPlan& plan, std::string_view values, std::size_t kept = 0) {
    return fmt::format(
        "{}, {} x {} pixels of {:.7g} {}, {}{}", plan.name, plan.window.width, plan.window.height,
        std::hypot(plan.transform[1], plan.transform[4]), plan.crs_unit(), values,
        kept == 0 ? "" : fmt::format("; resumed after {} of {} blocks", kept, Tiling{plan.window}.count()));
}

std::string write_tiff(const Job& job) {
    const RasterPlan plan = plan_of(job, layer_of(job));
    const TiffKind kind = job.format == "cog" ? TiffKind::cloud_optimised : TiffKind::tiled;
    const char* type = GDALGetDataTypeName(plan.type);
    if (!job.request.shard.empty())
        return describe(plan, type) + "; " +
               export_shard(plan, kind, parse_shard(job.request.shard), job.out);
    Progress progress(plan.name, Tiling{plan.window}.count());
    return describe(plan, type, export_geotiff(plan, {kind, plan.recipe()}, job.out, progress));
}

std::string write_npy(const Job& job) {
    const RasterPlan plan = plan_of(job, layer_of(job));
    return describe(plan, GDALGetDataTypeName(plan.type), export_npy(plan, job.out));
}

std::string write_grey(const Job& job) {
    const ExportRequest& request = job.request;
    const bool own_grid = request.crs.empty() && request.like.empty();
    const bool unity = job.format == "raw" && lower_case(job.out.extension().string()) != ".r16";
    const std::string name = !request.engine.empty() ? request.engine
                             : !own_grid             ? "none"
                             : unity                 ? "unity"
                                                     : "unreal";
    const Engine engine = name == "unreal" ? Engine::unreal : name == "unity" ? Engine::unity : Engine::none;
    if (engine != Engine::none && !own_grid)
        throw InputError("--engine sets the grid, so it cannot go with --crs or --like");
    const RasterLayer layer = layer_of(job);
    const RasterPlan plan = plan_of(job, layer, engine);
    return describe(
        plan,
        export_grey(plan, {job.format == "png", engine, layer.most, job.terrain.frame().origin_height_m()},
                    job.out));
}

template <auto Write>
std::string write_catalogue(const Job& job) {
    const FeatureKind kind = job.request.layer == "craters" ? FeatureKind::craters : FeatureKind::rocks;
    const Selection selection{kind, job.window(), job.request.min_diameter_m.value_or(0)};
    return fmt::format("{} {}", Write(job.terrain, selection, job.out), job.request.layer);
}

template <MeshFormat Format>
std::string write_mesh(const Job& job) {
    const RockStyle rocks = job.request.rocks == "separate" ? RockStyle::separate
                            : job.has_rocks()               ? RockStyle::surface
                                                            : RockStyle::none;
    const std::vector<Prop> props = job.props();
    MeshModel model =
        make_mesh_model(job.terrain, {region_of(job.window(), job.resolution_m()), job.max_error_m(), rocks,
                                      job.request.min_diameter_m.value_or(0)});
    for (const Prop& prop : props) add_prop(model, prop);
    std::string summary =
        fmt::format("{} triangles in {} part{}, within {} of each texel of {}{}", model.triangles(),
                    model.parts.size(), model.parts.size() == 1 ? "" : "s", format_length(job.max_error_m()),
                    format_length(job.resolution_m()), origin_note(model.origin));
    export_mesh(std::move(model), Format, job.terrain.frame(), job.max_error_m(), job.out);
    return summary;
}

template <auto Write>
std::string write_world(const Job& job) {
    const Instant time = job.instant(job.request.time.empty() ? "morning" : job.request.time);
    check_window(job.window());
    return Write(job.terrain,
                 {job.window(), job.resolution_m(), job.max_error_m(), job.has_rocks(), time, job.props()},
                 job.out);
}

struct Format {
    std::string name;
    Names extensions;
    Names layers;
    std::string (*write)(const Job&);
};

const Names raster_layers{"height", "slope", "albedo", "rock-mask", "provenance", "illumination"};

const std::vector<Format> formats{
    {"geotiff", {".tif", ".tiff"}, raster_layers, write_tiff},
    {"cog", {".cog"}, raster_layers, write_tiff},
    {"png", {".png"}, raster_layers, write_grey},
    {"raw", {".raw", ".r16"}, raster_layers, write_grey},
    {"npy", {".npy"}, raster_layers, write_npy},
    {"csv", {".csv"}, {"craters", "rocks"}, write_catalogue<export_csv>},
    {"gpkg", {".gpkg"}, {"craters", "rocks"}, write_catalogue<export_geopackage>},
    {"diam", {".diam"}, {"craters"}, write_catalogue<export_diam>},
    {"glb", {".glb"}, {"height"}, write_mesh<MeshFormat::glb>},
    {"obj", {".obj"}, {"height"}, write_mesh<MeshFormat::obj>},
    {"stl", {".stl"}, {"height"}, write_mesh<MeshFormat::stl>},
    {"ply", {".ply"}, {"height"}, write_mesh<MeshFormat::ply>},
    {"gazebo", {".sdf", ".world"}, {"height"}, write_world<export_gazebo>},
    {"mujoco", {".xml", ".mjcf"}, {"height"}, write_world<export_mujoco>},
};

const Format& format_of(const ExportRequest& request) {
    const std::string extension = lower_case(fs::path(request.out).extension().string());
    std::string name = request.format == "gltf" ? "glb" : request.format;
    if (name.empty() && !request.shard.empty() && extension.empty()) name = "geotiff";
    if (extension == ".gltf") throw InputError("glTF is written in its binary form: end --out in .glb");
    Names offers;
    for (const Format& format : formats) {
        if (!among(request.layer, format.layers)) continue;
        if (name.empty() ? among(extension, format.extensions) : name == format.name) return format;
        offers.push_back(fmt::format("{} ({})", format.name, format.extensions[0]));
    }
    throw InputError("the {} layer is written as {}: end --out so, or give --format", request.layer,
                     fmt::join(offers, ", "));
}

void refuse_idle_options(const ExportRequest& r, const std::string& format) {
    const bool tiff = among(format, {"geotiff", "cog"});
    const bool grey = among(format, {"png", "raw"});
    const bool raster = tiff || grey || format == "npy";
    const bool mesh = among(format, {"glb", "obj", "stl", "ply"});
    const bool world = among(format, {"gazebo", "mujoco"});
    const bool catalogue = !raster && !mesh && !world;
    const auto only = [](bool given, std::string_view option, bool applies, std::string_view where) {
        if (given && !applies) throw InputError("{} applies only to {}", option, where);
    };
    only(r.resolution_m.has_value(), "--resolution", !catalogue, "rasters, meshes and worlds");
    only(r.min_diameter_m.has_value(), "--min-diameter", catalogue || r.rocks == "separate",
         "the craters and rocks layers, and to --rocks separate");
    only(r.max_error_m.has_value(), "--max-error", mesh || format == "gazebo", "meshes and Gazebo worlds");
    only(!r.type.empty(), "--type", raster && !grey, "GeoTIFF, COG and .npy");
    only(!r.crs.empty(), "--crs", raster, "rasters");
    only(!r.like.empty(), "--like", raster, "rasters");
    only(!r.engine.empty(), "--engine", grey, "PNG and RAW");
    only(!r.shard.empty(), "--shard", tiff, "GeoTIFF and COG");
    only(!r.time.empty(), "--time", world || r.layer == "illumination", "the illumination layer and worlds");
    only(!r.rocks.empty(), "--rocks", among(r.layer, {"height", "slope", "illumination"}),
         "height, slope, illumination, meshes and worlds");
    only(!r.props.empty(), "--props", mesh || world, "meshes and worlds");
    only(r.rocks == "separate", "--rocks separate", mesh, "meshes");
    if (!r.like.empty() && (r.window || r.resolution_m || !r.crs.empty()))
        throw InputError("--like sets the window, the resolution and the CRS; give none of those with it");
}

/// A world may be given a folder.
fs::path target_of(const ExportRequest& request, const Format& format) {
    const fs::path out = request.out;
    const bool folder =
        among(format.name, {"gazebo", "mujoco"}) && (!out.has_extension() || fs::is_directory(out));
    const fs::path target = folder ? out / ("world" + format.extensions[0]) : out;
    for (fs::path above = fs::absolute(target).parent_path(); !fs::is_directory(above);
         above = above.parent_path()) {
        if (fs::exists(above))
            throw InputError("cannot write {}: {} is not a folder", target.string(), above.string());
    }
    return target;
}

}  // namespace

const Names& export_layers() {
    static const Names layers = [] {
        Names all = raster_layers;
        all.insert(all.end(), {"craters", "rocks"});
        return all;
    }();
    return layers;
}

Names export_formats() {
    Names names;
    for (const Format& format : formats) {
        names.push_back(format.name);
        if (format.name == "glb") names.emplace_back("gltf");
    }
    return names;
}

std::string run_export(const Site& site, const ExportRequest& request) {
    const Format& format = format_of(request);
    refuse_idle_options(request, format.name);
    const fs::path out = target_of(request, format);
    site.refuse_as_output(out);
    if (request.shard.empty()) refuse_foreign(out);
    const Terrain terrain = site.terrain();
    return fmt::format("Wrote {}: {}", out.string(),
                       format.write({site, terrain, request, format.name, out}));
}

}  // namespace moonsite

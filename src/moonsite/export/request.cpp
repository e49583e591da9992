#include "moonsite/export/request.h"

#include <fmt/ranges.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

enum class Family : std::uint8_t { raster, catalogue, mesh, world };

struct FormatFacts {
    ExportFormat format;
    std::string name;
    Family family;
    std::vector<std::string> extensions;
    std::vector<std::string> suffixes{};
};

const std::vector<FormatFacts>& formats() {
    using enum ExportFormat;
    static const std::vector<FormatFacts> table{
        {geotiff, "geotiff", Family::raster, {".tif", ".tiff"}},
        {cog, "cog", Family::raster, {".cog"}},
        {png, "png", Family::raster, {".png"}, {".json"}},
        {raw, "raw", Family::raster, {".raw", ".r16"}, {".json"}},
        {npy, "npy", Family::raster, {".npy"}, {".json"}},
        {csv, "csv", Family::catalogue, {".csv"}},
        {gpkg, "gpkg", Family::catalogue, {".gpkg"}},
        {diam, "diam", Family::catalogue, {".diam"}},
        {glb, "glb", Family::mesh, {".glb"}, {".json"}},
        {obj, "obj", Family::mesh, {".obj"}, {".json", ".mtl", ".png"}},
        {stl, "stl", Family::mesh, {".stl"}, {".json"}},
        {ply, "ply", Family::mesh, {".ply"}, {".json"}},
        {gazebo, "gazebo", Family::world, {".sdf", ".world"}, {".json", ".png", ".glb"}},
        {mujoco, "mujoco", Family::world, {".xml", ".mjcf"}, {".json", ".bin", ".png"}},
    };
    return table;
}

template <class Choice>
bool among(Choice choice, std::initializer_list<Choice> choices) {
    return std::ranges::count(choices, choice) > 0;
}

bool can_hold(const FormatFacts& facts, ExportLayer layer) {
    const bool is_list = among(layer, {ExportLayer::craters, ExportLayer::rocks});
    if (facts.format == ExportFormat::diam) return layer == ExportLayer::craters;
    if (facts.family == Family::catalogue) return is_list;
    return facts.family == Family::raster ? !is_list : layer == ExportLayer::height;
}

const FormatFacts& format_of(const ExportRequest& request) {
    const std::string extension = lower_case(fs::path(request.out).extension().string());
    std::optional<ExportFormat> asked = request.format;
    if (!asked && !request.shard.empty() && extension.empty()) asked = ExportFormat::geotiff;
    if (extension == ".gltf") throw InputError("glTF is written in its binary form: end --out in .glb");
    std::vector<std::string> offers;
    for (const FormatFacts& facts : formats()) {
        if (!can_hold(facts, request.layer)) continue;
        if (asked ? *asked == facts.format : std::ranges::count(facts.extensions, extension) > 0)
            return facts;
        offers.push_back(fmt::format("{} ({})", facts.name, facts.extensions[0]));
    }
    throw InputError("the {} layer is written as {}: end --out so, or give --format", name_of(request.layer),
                     fmt::join(offers, ", "));
}

void refuse_idle_options(const ExportRequest& r, const FormatFacts& facts) {
    const bool tiff = among(facts.format, {ExportFormat::geotiff, ExportFormat::cog});
    const bool grey = among(facts.format, {ExportFormat::png, ExportFormat::raw});
    const bool raster = facts.family == Family::raster;
    const bool mesh = facts.family == Family::mesh;
    const bool world = facts.family == Family::world;
    const bool catalogue = facts.family == Family::catalogue;
    const bool illumination = r.layer == ExportLayer::illumination;
    const bool separate_rocks = r.rocks == RockStyle::separate;
    const auto only = [](bool given, std::string_view option, bool applies, std::string_view where) {
        if (given && !applies) throw InputError("{} applies only to {}", option, where);
    };
    only(r.resolution_m.has_value(), "--resolution", !catalogue, "rasters, meshes and worlds");
    only(r.min_diameter_m.has_value(), "--min-diameter", catalogue || separate_rocks,
         "the craters and rocks layers, and to --rocks separate");
    only(r.max_error_m.has_value(), "--max-error",
         mesh || facts.format == ExportFormat::gazebo || separate_rocks,
         "meshes, Gazebo worlds and --rocks separate");
    only(r.normal_map_m.has_value(), "--normal-map",
         among(facts.format, {ExportFormat::glb, ExportFormat::gazebo}), "glTF and Gazebo worlds");
    only(r.type.has_value(), "--type", raster && !grey, "GeoTIFF, COG and .npy");
    only(!r.crs.empty(), "--crs", raster, "rasters");
    only(!r.like.empty(), "--like", raster, "rasters");
    only(r.engine.has_value(), "--engine", grey, "PNG and RAW");
    only(!r.shard.empty(), "--shard", tiff, "GeoTIFF and COG");
    only(!r.time.empty(), "--time", world || illumination, "the illumination layer and worlds");
    only(r.horizon.has_value(), "--horizon", illumination, "the illumination layer");
    only(r.rocks.has_value(), "--rocks",
         illumination || among(r.layer, {ExportLayer::height, ExportLayer::slope}),
         "height, slope, illumination, meshes and worlds");
    only(r.props.has_value(), "--props", mesh || world, "meshes and worlds");
    only(r.relative_paths, "--relative-paths", facts.format == ExportFormat::mujoco, "MuJoCo worlds");
    only(separate_rocks, "--rocks separate", mesh || world, "meshes and worlds");
    if (!r.like.empty() && (r.window || r.resolution_m || !r.crs.empty()))
        throw InputError("--like sets the window, the resolution and the CRS; give none of those with it");
}

/// A world may be given a folder.
fs::path path_of(const ExportRequest& request, const FormatFacts& facts) {
    const fs::path out = request.out;
    const bool folder = facts.family == Family::world && (!out.has_extension() || fs::is_directory(out));
    const fs::path path = folder ? out / ("world" + facts.extensions[0]) : out;
    require_folders_above(path);
    if (!facts.suffixes.empty()) require_plain_name(resolved(path).filename());
    return path;
}

template <class Choice>
const std::string& first_name(const Choices<Choice>& choices, Choice choice) {
    return std::ranges::find(choices, choice, &Choices<Choice>::value_type::second)->first;
}

}  // namespace

const Choices<ExportLayer>& export_layers() {
    using enum ExportLayer;
    static const Choices<ExportLayer> layers{{"height", height},         {"slope", slope},
                                             {"albedo", albedo},         {"rock-mask", rock_mask},
                                             {"provenance", provenance}, {"illumination", illumination},
                                             {"craters", craters},       {"rocks", rocks}};
    return layers;
}

const Choices<ExportFormat>& export_formats() {
    static const Choices<ExportFormat> choices = [] {
        Choices<ExportFormat> all;
        for (const FormatFacts& facts : formats()) {
            all.emplace_back(facts.name, facts.format);
            if (facts.format == ExportFormat::glb) all.emplace_back("gltf", facts.format);
        }
        return all;
    }();
    return choices;
}

const std::string& name_of(ExportLayer layer) {
    return first_name(export_layers(), layer);
}

const std::string& name_of(ExportFormat format) {
    return first_name(export_formats(), format);
}

Destination destination_of(const ExportRequest& request) {
    const FormatFacts& facts = format_of(request);
    refuse_idle_options(request, facts);
    return {facts.format, path_of(request, facts), facts.suffixes};
}

}  // namespace moonsite

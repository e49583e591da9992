// A libFuzzer target for each parser that is ours. MOONSITE_FUZZ names it. Any input may be refused with
// InputError; anything else that is thrown, and anything that a sanitizer sees, is a fault.
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <map>

#include "moonsite/config/lidar.h"
#include "moonsite/config/load.h"
#include "moonsite/config/places.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/geo/time.h"
#include "moonsite/io/npy.h"
#include "moonsite/scene/trajectory.h"
#include "moonsite/site/course.h"
#include "moonsite/site/manifest.h"
#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/terrain/features/feature_list.h"

using namespace moonsite;

namespace {

fs::path as_file(ByteView bytes) {
    static const fs::path path = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
    OutputFile file(path);
    file.write(bytes);
    file.close();
    return path;
}

/// A link to the input with that extension. Its target is the same path in every process.
fs::path linked_as(const fs::path& file, const std::string& extension) {
    fs::path link =
        fs::temp_directory_path() / fmt::format("moonsite-fuzz-{}.{}", file.filename().string(), extension);
    if (!fs::is_symlink(link)) fs::create_symlink(file, link);
    return link;
}

std::string_view as_text(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void parse_catalogue(ByteView bytes) {
    read_catalogue(as_file(bytes), bytes.size() % 2 == 0 ? FeatureKind::craters : FeatureKind::rocks);
}

/// A list that is accepted must also read back from the copy that a site stores.
void parse_list(ByteView bytes) {
    static Config config = load_config({});
    const FeatureKind kind = bytes.size() % 2 == 0 ? FeatureKind::craters : FeatureKind::rocks;
    FeatureConfig& features = config.features;
    const auto give = [&](ByteView list, const std::string& extension) {
        // The name chooses the format, and keeps the input away from GDAL.
        features.rocks = features.craters = linked_as(as_file(list), extension);
    };
    features.lists_of_format_1.clear();
    if (bytes.size() % 16 == 1) features.lists_of_format_1 = {"rocks"};
    give(bytes, as_text(bytes).find('{') == std::string_view::npos ? "csv" : "scc");
    const std::string copy = feature_list_csv(read_feature_list(config, kind));

    features.lists_of_format_1.clear();
    give(bytes_of(copy), "csv");
    try {
        if (feature_list_csv(read_feature_list(config, kind)) != copy)
            throw std::logic_error("the copy differs");
    } catch (const InputError& error) {
        throw std::logic_error(error.what());
    }
}

void parse_time(ByteView bytes) {
    if (parse_time_range(as_text(bytes)).empty()) format_utc(parse_utc(as_text(bytes)));
}

void parse_named_place(ByteView bytes) {
    parse_coordinate(as_text(bytes), Coordinate::longitude);
    soil_of(find_place(as_text(bytes)));
}

/// Any settings, with the course of each flight among them.
void parse_flights(ByteView bytes) {
    viewpoints_of(load_config({.file = as_file(bytes)}));
}

void parse_rig(ByteView bytes) {
    // A rig's `calibration` would send the fuzzer off to read any file.
    if (lower_case(as_text(bytes)).find("calibration") != std::string::npos) return;
    for (const RigCamera& camera : load_rig({.files = {as_file(bytes)}}).cameras) {
        if (const auto ray = camera.lens.ray({0, 0})) camera.lens.pixel_angle(*ray);
    }
}

void parse_poses(ByteView bytes) {
    static const Rig rig = load_rig({});
    const PoseContext level{SiteFrame({0, 0}), 1.5, [](dvec2, double) { return 0.0; }, 0};
    const Placing placing = bytes.size() % 2 == 0 ? Placing() : Placing{Start(), bytes.size() % 4 == 1};
    const Poses poses = read_poses(as_file(bytes), rig, level, placing);
    for (std::size_t i = 0; i < poses.count; ++i) {
        const RigPose pose = poses.at(i);
        if (!std::isfinite(pose.time + glm::length(pose.eye) + glm::determinant(pose.axes)))
            throw std::logic_error("a pose is not finite");
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::function<void(ByteView)> parse = std::map<std::string, std::function<void(ByteView)>>{
        {"npy", [](ByteView bytes) { parse_npy(bytes, "input"); }},
        {"manifest", [](ByteView bytes) { read_manifest(as_file(bytes)); }},
        {"catalogue", parse_catalogue},
        {"lists", parse_list},
        {"times", parse_time},
        {"places", parse_named_place},
        {"flights", parse_flights},
        {"lidar", [](ByteView bytes) { load_lidar(as_file(bytes)); }},
        {"rig", parse_rig},
        {"poses", parse_poses}}.at(std::getenv("MOONSITE_FUZZ"));
    try {
        parse({data, size});
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}

// A libFuzzer target for each parser that is ours. MOONSITE_FUZZ names it. Any input may be refused with
// InputError; anything else that is thrown, and anything that a sanitizer sees, is a fault.
#include <sys/mman.h>
#include <unistd.h>

#include <functional>
#include <map>

#include "moonsite/config/load.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/geo/time.h"
#include "moonsite/io/npy.h"
#include "moonsite/scene/trajectory.h"
#include "moonsite/site/manifest.h"
#include "moonsite/terrain/features/catalogue.h"
#include "moonsite/terrain/features/own_features.h"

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

void parse_catalogue(ByteView bytes) {
    static Config config = load_config({});
    const fs::path file = as_file(bytes);
    config.features.lists_of_format_1.clear();
    // The name chooses the format, and keeps the input away from GDAL.
    config.features.rocks = config.features.craters = linked_as(file, bytes.size() % 8 == 2 ? "scc" : "csv");
    switch (bytes.size() % 8) {
        case 0:
            read_own_craters(config);
            break;
        case 1:
            config.features.lists_of_format_1 = {"rocks"};
            [[fallthrough]];
        case 2:
        case 3:
        case 4:
        case 5:
            read_own_rocks(config);
            break;
        default:
            read_catalogue(file, bytes.size() % 2 == 0 ? FeatureKind::craters : FeatureKind::rocks);
    }
}

void parse_strings(ByteView bytes) {
    const std::string text(bytes.begin(), bytes.end());
    if (bytes.size() % 2 == 0) {
        format_utc(parse_utc(text));
    } else {
        load_config({.site = text});
    }
}

void parse_rig(ByteView bytes) {
    // A rig's `calibration` would send the fuzzer off to read any file.
    const std::string text = lower_case({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    if (text.find("calibration") != std::string::npos) return;
    for (const RigCamera& camera : load_rig({.files = {as_file(bytes)}}).cameras) {
        if (const auto ray = camera.lens.ray({0, 0})) camera.lens.pixel_angle(*ray);
    }
}

void parse_poses(ByteView bytes) {
    static const Rig rig = load_rig({});
    const PoseContext level{SiteFrame({0, 0}), 1.5, [](dvec2, double) { return 0.0; }, 0};
    const Placing placing = bytes.size() % 2 == 0 ? Placing() : Placing{Start(), bytes.size() % 4 == 1};
    const Poses poses = read_poses(as_file(bytes), rig, level, placing);
    for (std::size_t i = 0; i < poses.count; ++i) poses.at(i);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::function<void(ByteView)> parse = std::map<std::string, std::function<void(ByteView)>>{
        {"npy", [](ByteView bytes) { parse_npy(bytes, "input"); }},
        {"manifest", [](ByteView bytes) { read_manifest(as_file(bytes)); }},
        {"catalogue", parse_catalogue},
        {"rig", parse_rig},
        {"poses", parse_poses},
        {"strings", parse_strings}}.at(std::getenv("MOONSITE_FUZZ"));
    try {
        parse({data, size});
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}

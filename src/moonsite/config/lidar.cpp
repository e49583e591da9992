#include "moonsite/config/lidar.h"

#include "moonsite/config/settings.h"
#include "moonsite/core/error.h"

namespace moonsite {
namespace {

constexpr int most_lidar_rows = 4096;
constexpr double most_lidar_rays = 1 << 24;

using GivenKeys = std::set<std::string>;

void refuse_given(const GivenKeys& given, std::initializer_list<const char*> keys, std::string_view why) {
    for (const char* key : keys) {
        if (given.contains(key)) throw InputError("{} {}", key, why);
    }
}

void complete_flash(LidarConfig& lidar, const GivenKeys& given) {
    refuse_given(given, {"highest_deg", "lowest_deg", "elevations_deg", "divergence_mrad"},
                 "applies only to a spinning lidar");
    if (!given.contains("rows")) lidar.rows = 128;
    if (!given.contains("columns")) lidar.columns = 128;
    if (!given.contains("field_deg")) lidar.field_deg = 80;
    if (!given.contains("max_range_m")) lidar.max_range_m = 5000;
    if (lidar.field_deg > 170)
        throw InputError("field_deg must be at most 170 for a flash lidar, not {}", lidar.field_deg);
}

void complete_spinning(LidarConfig& lidar, const GivenKeys& given) {
    std::vector<double>& elevations = lidar.elevations_deg;
    if (!elevations.empty()) {
        refuse_given(given, {"rows", "highest_deg", "lowest_deg"}, "cannot go with elevations_deg");
        if (std::ranges::any_of(elevations, [](double angle) { return std::abs(angle) > 90; }))
            throw InputError("elevations_deg must each be from -90 to 90");
        lidar.rows = static_cast<double>(elevations.size());
        return;
    }
    if (lidar.lowest_deg > lidar.highest_deg)
        throw InputError("lowest_deg, {}, is above highest_deg, {}", lidar.lowest_deg, lidar.highest_deg);
    for (int row = 0; row < lidar.rows; ++row)
        elevations.push_back(
            std::lerp(lidar.highest_deg, lidar.lowest_deg, lidar.rows > 1 ? row / (lidar.rows - 1) : 0.5));
}

void complete_lidar(LidarConfig& lidar, const GivenKeys& given) {
    if (lidar.rows != std::floor(lidar.rows) || lidar.columns != std::floor(lidar.columns))
        throw InputError("rows and columns must be whole numbers");
    lidar.pattern == LidarPattern::flash ? complete_flash(lidar, given) : complete_spinning(lidar, given);
    if (lidar.rows * lidar.columns > most_lidar_rays)
        throw InputError("{} x {} rays are over the limit of {}", lidar.rows, lidar.columns, most_lidar_rays);
    if (lidar.min_range_m >= lidar.max_range_m)
        throw InputError("min_range_m, {}, must be under max_range_m, {}", lidar.min_range_m,
                         lidar.max_range_m);
}

}  // namespace

std::vector<Parameter> parameters(LidarConfig& lidar) {
    using enum Source;
    // clang-format off
    return {
        {"pattern", choice(lidar.pattern, {"spinning", "flash"}), "spinning", assumed, "A turning fan of beams, or the pixels of a pinhole."},
        {"rows", number(lidar.rows, 1, most_lidar_rows), "32", assumed, "Beams in the fan, or rows of pixels. 128 for a flash."},
        {"columns", number(lidar.columns, 1, 65536), "1024", assumed, "Steps across the field. 128 for a flash."},
        {"field_deg", number(lidar.field_deg, 0.01, 360), "360", assumed, "From left to right, centred ahead. 80 for a flash, and at most 170."},
        {"highest_deg", number(lidar.highest_deg, -90, 90), "15", assumed, "Spinning: the first row's elevation."},
        {"lowest_deg", number(lidar.lowest_deg, -90, 90), "-25", assumed, "The last row's. The others are spread evenly."},
        {"elevations_deg", NumbersField{&lidar.elevations_deg, most_lidar_rows}, "[]", assumed, "Or each row's own."},
        {"divergence_mrad", number(lidar.divergence_mrad, 0.1, 100), "3", assumed, "Spinning: a beam's width, which sets how fine a ground it meets. A flash's is its pixel."},
        {"min_range_m", number(lidar.min_range_m, 0, 1e7), "0.1", assumed, "Anything nearer blocks a ray and gives no return."},
        {"max_range_m", number(lidar.max_range_m, 0.01, 1e7), "120", assumed, "5000 for a flash."},
        {"x_m", number(lidar.x_m, -100, 100), "0", assumed, "Right of the pose."},
        {"y_m", number(lidar.y_m, -100, 100), "0", assumed, "Below it."},
        {"z_m", number(lidar.z_m, -100, 100), "0", assumed, "Ahead of it."},
        {"pan_deg", number(lidar.pan_deg, -180, 180), "0", assumed, "Turned to the right of the pose's axis."},
        {"tilt_deg", number(lidar.tilt_deg, -90, 90), "0", assumed, "Turned up from it."},
        {"format", choice(lidar.format, {"ply", "npy"}), "ply", assumed, "Of the files that `render-view` writes."},
    };
    // clang-format on
}

LidarConfig load_lidar(const std::filesystem::path& file,
                       const std::vector<std::pair<std::string, std::string>>& keys) {
    LidarConfig lidar;
    Settings settings(parameters(lidar));
    if (!file.empty()) settings.apply_file(file);
    for (const auto& [key, value] : keys) settings.set(key, value, "the lidar");
    try {
        complete_lidar(lidar, settings.given());
    } catch (const InputError& error) {
        throw InputError("{}: {}", file.empty() ? "the lidar" : file.string(), error.what());
    }
    return lidar;
}

}  // namespace moonsite

#include "moonsite/config/public_maps.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "moonsite/core/grid.h"
#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

struct SeriesFile {
    std::string address;
    Bounds serves;
};

/// DEMs of one kind and pixel. The catalogue's heading explains the fields.
struct Series {
    std::string name;
    double pixel_m;
    double scale;
    double reach_m;
    bool tiles;
    bool polar_km;
    std::vector<SeriesFile> files{};
};

YAML::Node catalogue() {
    return YAML::Load(std::string(resource("data/public_maps.yaml")));
}

std::vector<Series> all_series() {
    std::vector<Series> all;
    const YAML::Node document = catalogue();
    for (const YAML::Node& node : document["dems"]) {
        Series& series = all.emplace_back(Series{.name = node["name"].Scalar(),
                                                 .pixel_m = node["pixel_m"].as<double>(),
                                                 .scale = node["scale"].as<double>(),
                                                 .reach_m = node["reach_m"].as<double>(),
                                                 .tiles = node["tiles"].as<bool>(false),
                                                 .polar_km = node["polar_km"].as<bool>(false)});
        for (const auto& file : node["files"]) {
            const auto edges = file.second.as<std::array<double, 4>>();
            series.files.push_back({node["folder"].Scalar() + file.first.Scalar(),
                                    {{edges[0], edges[1]}, {edges[2], edges[3]}}});
        }
    }
    return all;
}

/// How far inside the file's bounds a place is, in their unit; negative outside.
double depth_in(const Series& series, const SeriesFile& file, Place place) {
    dvec2 point(std::fmod(place.longitude_deg + 360, 360), place.latitude_deg);
    if (series.polar_km) {
        const double radius_km = 2 * moon_radius_m / 1000 * std::tan(radians(90 + place.latitude_deg) / 2);
        point = radius_km * dvec2(std::sin(radians(point.x)), std::cos(radians(point.x)));
    }
    const dvec2 inside = glm::min(point - file.serves.min, file.serves.max - point);
    return std::min(inside.x, inside.y);
}

/// Null if the series does not serve the place.
const SeriesFile* file_at(const Series& series, Place place) {
    const auto depth = [&](const SeriesFile& file) { return depth_in(series, file, place); };
    const auto deepest = std::ranges::max_element(series.files, {}, depth);
    return depth(*deepest) >= 0 ? &*deepest : nullptr;
}

/// The place, and eight round it.
std::vector<Place> places_round(Place centre, double radius_m, bool square) {
    const SiteFrame frame(centre);
    std::vector<Place> places{centre};
    for (int eighth = 0; eighth < 8; ++eighth) {
        const double stretch = square && eighth % 2 == 1 ? std::sqrt(2.0) : 1;
        places.push_back(place_of(frame.direction(stretch * radius_m * dvec2(bearing(45.0 * eighth, 0)))));
    }
    return places;
}

}  // namespace

std::vector<RemoteRaster> public_dems_for(Place place, double margin_m) {
    std::vector<RemoteRaster> rasters;
    for (const Series& series : all_series()) {
        if (file_at(series, place) == nullptr) continue;
        const double reach_m = series.reach_m > 0 ? series.reach_m + margin_m : 0;
        for (const Place corner : series.tiles ? places_round(place, reach_m, true) : std::vector{place}) {
            const SeriesFile* file = file_at(series, corner);
            if (file != nullptr && std::ranges::count(rasters, file->address, &RemoteRaster::address) == 0)
                rasters.push_back({file->address, place, reach_m, series.scale});
        }
    }
    return rasters;
}

RemoteRaster public_albedo() {
    return {catalogue()["albedo"].Scalar()};
}

std::string mirrored(const std::string& address, std::string_view mirror) {
    if (mirror.ends_with('/')) mirror.remove_suffix(1);
    return mirror.empty() ? address : fmt::format("{}/{}", mirror, address.substr(address.find("//") + 2));
}

std::string public_dem_for(Place place, double radius_m, double pixel_m) {
    std::string best;
    const std::vector<Place> rim = places_round(place, radius_m, false);
    for (const Series& series : all_series()) {
        const auto is_served = [&](Place point) { return file_at(series, point) != nullptr; };
        if (!std::ranges::all_of(rim, is_served)) continue;
        best = fmt::format("{} ({})", series.name, format_length(series.pixel_m));
        if (series.pixel_m <= pixel_m) break;
    }
    return best;
}

}  // namespace moonsite

#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace moonsite {

/// What a raster measures. An albedo mosaic is read and stored as a DEM is.
enum class Content : std::uint8_t { height, albedo };

/// A DEM file, and what the user says of it where the file itself is silent.
struct DemConfig {
    std::filesystem::path file;
    std::filesystem::path stored;  ///< A site folder's ingested copy, which stands in for the file.
    std::optional<double> band;
    std::optional<double> scale;
    std::optional<double> offset_m;
    std::optional<double> no_data;
    std::optional<double> west_deg;
    std::optional<double> east_deg;
    std::optional<double> south_deg;
    std::optional<double> north_deg;
    std::optional<double> pixel_m;
    std::optional<double> detail_below_m;
    Content content = Content::height;  ///< Set for storing, from the list that it is in.
};

}  // namespace moonsite

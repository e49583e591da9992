// Moonsite's terrain from your own program. Lengths are metres. x is east and y north of the site, and
// heights are above the 1737.4 km sphere. Failures throw std::runtime_error, with a message for the user.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#pragma GCC visibility push(default)
namespace moonsite::api {

struct Window {
    double west;
    double south;
    double east;
    double north;
};

/// The values that `export-terrain --type float64` writes for the same window and resolution.
struct Heights {
    int columns;
    int rows;
    Window bounds;               ///< Of the pixels' outer edges. Values are at their centres.
    std::vector<double> values;  ///< Row by row from the north-west corner.
};

struct SurfacePoint {
    double height;
    std::array<double, 3> normal;  ///< A unit vector in the map's axes: east, north, up.
};

struct Crater {
    std::uint64_t id;
    double x;
    double y;
    double diameter;  ///< Rim to rim, at formation.
    double depth;     ///< Rim to floor, at formation.
    double age_myr;
};

struct Rock {
    std::uint64_t id;
    double x;
    double y;
    double diameter;
    double height;  ///< Above the ground.
};

/// A folder that `gen-terrain` made. Any thread may call any member. Copies share one cache.
class Site {
public:
    explicit Site(const std::filesystem::path& folder);

    double latitude_deg() const;
    double longitude_deg() const;

    /// With rocks. At most 16,384 pixels a side.
    Heights heights(const Window& window, double resolution) const;

    /// Bilinear between the texels of that resolution, which is the surface that OpenSpace draws from them.
    SurfacePoint at(double x, double y, double resolution) const;

    /// Those centred in the window, up to 50 million.
    std::vector<Crater> craters(const Window& window, double min_diameter) const;
    std::vector<Rock> rocks(const Window& window, double min_diameter) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

}  // namespace moonsite::api
#pragma GCC visibility pop

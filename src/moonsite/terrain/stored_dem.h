// A real DEM as the terrain function sees it: a pyramid of octaves in the site frame, made once and then only
// read. An albedo mosaic is stored in the same way, with brightness in place of height.
#pragma once

#include <limits>

#include "moonsite/core/raster.h"
#include "moonsite/geo/frame.h"
#include "moonsite/io/files.h"

namespace moonsite {

/// What was understood of the source file.
struct DemFacts {
    std::string name;
    std::string hash;
    std::string options;  ///< The user's, which were applied.
    std::string reading;  ///< Format, projection and units, in words.
    Place site;           ///< Of the frame that it is stored in.
    Bounds footprint;     ///< Round all its pixels.
    double pixel_m = 0;
    double resolution_m = 0;
    double lowest_m = 0;
    double highest_m = 0;
    double datum_m = 0;  ///< Stored heights are relative to this.
    int finest_octave = 0;
    int resolved_octave = 0;  ///< In finer octaves than this, statistical detail is added to the DEM.
};

/// The latitude and longitude grid, from the south pole and 180 degrees west, on which a global DEM is stored
/// as well.
constexpr Window globe_window(int per_degree) {
    return {0, 0, 360 * per_degree, 180 * per_degree};
}

/// Of heights. A store names the number only if it is another.
inline constexpr int usual_globe_per_degree = 3;

/// `octaves` start at the finest and hold NaN where there is no data. `globe` may be empty.
void write_stored_dem(const fs::path& path, const DemFacts& facts, std::span<const Raster<float>> octaves,
                      const Raster<float>& globe);

class StoredDem {
public:
    /// Throws InputError if the file is damaged.
    explicit StoredDem(const fs::path& path);

    const DemFacts& facts() const { return facts_; }
    int finest_octave() const { return facts_.finest_octave; }
    int resolved_octave() const { return facts_.resolved_octave; }
    int top_octave() const { return finest_octave() + static_cast<int>(octaves_.size()) - 1; }
    bool has_octave(int octave) const { return octave >= finest_octave() && octave <= top_octave(); }
    const Window& stored_window(int octave) const { return octaves_[octave - finest_octave()].window; }

    /// The point of the footprint round which the octaves are stored.
    dvec2 nearest_to_site() const { return glm::clamp(dvec2(0), facts_.footprint.min, facts_.footprint.max); }

    /// No random crater narrower than this is ever left out for the DEM's sake.
    double smallest_crater_m() const { return facts_.resolution_m / 16; }

    /// The texels of an octave that the footprint touches.
    Window extent(int octave) const { return Grid::of_octave(octave).covering(facts_.footprint); }

    /// Whether all that the DEM has of the window was stored.
    bool is_stored(int octave, const Window& window) const;

    /// Above `facts().datum_m`; NaN where there is no data or none was stored.
    float height(int octave, int x, int y) const {
        const auto& [window, heights] = octaves_[octave - finest_octave()];
        if (!window.contains(x, y)) return std::numeric_limits<float>::quiet_NaN();
        return heights[std::ptrdiff_t{y - window.y} * window.width + (x - window.x)];
    }

    /// The same for a window, or an empty raster if that is clear of the footprint. Throws InputError if the
    /// DEM covers a part of the window that was not stored: statistical ground never stands in for real.
    Raster<float> heights(int octave, const Window& window) const;

    bool is_global() const { return globe_ != nullptr; }

    /// Of a global DEM: metres above the sphere, or NaN.
    double globe_height_m(Place place) const;

    /// Whether there is data within about `radius_m` of a point.
    bool touches(dvec2 centre, double radius_m) const;

private:
    struct Octave {
        Window window;
        const float* heights;
    };

    MappedFile file_;
    DemFacts facts_;
    std::vector<Octave> octaves_;
    const float* globe_ = nullptr;
    int globe_per_degree_ = usual_globe_per_degree;
};

}  // namespace moonsite

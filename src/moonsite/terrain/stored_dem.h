// A real DEM as the terrain function sees it: a pyramid of octaves in the site frame, made once and then only
// read.
#pragma once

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
inline constexpr int globe_per_degree = 3;
inline constexpr Window globe_window{0, 0, 360 * globe_per_degree, 180 * globe_per_degree};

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

    /// The DEM has its own craters from this size up.
    double smallest_crater_m() const { return 3 * facts_.resolution_m; }

    /// The texels of an octave that the footprint touches.
    Window extent(int octave) const { return Grid::of_octave(octave).covering(facts_.footprint); }

    /// Whether all that the DEM has of the window was stored.
    bool is_stored(int octave, const Window& window) const;

    /// Above `facts().datum_m`; NaN where there is no data or none was stored.
    float height(int octave, int x, int y) const;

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
};

}  // namespace moonsite

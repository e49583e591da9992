// The terrain as a pure function of configuration, position and resolution. Any window, asked for in any
// order from any thread, gives the same bytes for the same texel.
#pragma once

#include "moonsite/terrain/relief/ground.h"
#include "moonsite/terrain/rocks/footing.h"
#include "moonsite/terrain/rocks/rocks.h"
#include "moonsite/terrain/soil/grain.h"

namespace moonsite {

/// Which rasters of a `Sample` to compute.
struct Channels {
    bool ground = false;
    bool rock_height = false;
    bool rock_id = false;
    bool soil_albedo = false;
    bool albedo = false;
    bool provenance = false;
    bool solids = false;

    // How the ground is made.
    bool grain = true;
    bool fillets = true;  ///< The soil that is banked against solid rocks.
    bool enlarge =
        false;  ///< Where a DEM is stored only more coarsely, it is smoothly enlarged, and not refused.
};

inline constexpr Channels surface_channels{.ground = true, .rock_height = true};

struct Sample {
    Raster<double> ground;            ///< Metres above the sphere, without rocks.
    Raster<float> rock_height;        ///< Metres above the ground.
    Raster<std::uint64_t> rock_id;    ///< 0 on soil.
    Raster<float> soil_albedo;        ///< Relative to that of the Hapke set.
    Raster<float> albedo;             ///< The same, with the grain and the rocks.
    Raster<std::uint8_t> provenance;  ///< 0 where statistical; otherwise 1 + an index into `Terrain::dems()`.
    Raster<float> grain_shade;      ///< The part by which grain raises the albedo; empty where there is none.
    float grain_variance = 0;       ///< Of its slope along one axis, at a strength of 1.
    std::vector<SolidRock> solids;  ///< Those that reach the window, if rocks are solid.

    double height(int x, int y) const { return ground.at(x, y) + rock_height.at(x, y); }
};

class Terrain {
public:
    /// A window of about this side stays in the second-level cache.
    static constexpr int good_side = 256;

    /// Each of the configuration's DEMs must be stored. Throws InputError if one was stored for another
    /// place, or a file of features is unusable.
    explicit Terrain(Config config);

    const Config& config() const { return config_; }
    const SiteFrame& frame() const { return frame_; }
    const Relief& relief() const { return relief_; }
    const Geography& geography() const { return geography_; }
    const Craters& craters() const { return craters_; }
    const Rocks& rocks() const { return rocks_; }

    /// Coarsest first.
    const std::vector<StoredDem>& dems() const { return dems_; }
    const std::vector<double>& dem_offsets_m() const { return ground_.dem_offsets_m(); }
    const std::vector<StoredDem>& mosaics() const { return mosaics_; }
    const SoilAlbedo& soil_albedo() const { return soil_albedo_; }
    const Grain& grain() const { return grain_; }

    /// Works on the calling thread, in memory proportional to the window.
    Sample sample(const Grid& grid, const Window& window, Channels channels) const;

    /// A rock of the catalogue, where `sample` puts it. Rocks must be solid.
    SolidRock solid_of(const Rock& rock) const;

    /// The octave whose ground a grid is made from.
    int octave_of(const Grid& grid) const;

    /// The finest octave in which any window inside `area` can be sampled. Away from the site only the
    /// coarser octaves of a large DEM are stored, and `sample` throws InputError for a finer one.
    int finest_stored_octave(const Bounds& area) const;

private:
    Raster<double> ground(const Grid& grid, const Window& window) const;
    Raster<double> enlarged_ground(const Grid& grid, const Window& window) const;

    /// Draws solid rocks and their fillets on bare ground, and returns them if they are asked for.
    std::vector<SolidRock> add_solids(Channels channels, const RockRasters& rasters) const;
    Raster<std::uint8_t> provenance(const Grid& grid, const Window& window) const;

    Config config_;
    std::vector<StoredDem> dems_;
    std::vector<StoredDem> mosaics_;
    Relief relief_;
    Geography geography_;
    Craters craters_;
    CraterRelief crater_relief_;
    Rocks rocks_;
    SoilAlbedo soil_albedo_;
    Grain grain_;
    Ground ground_;
    Footings footings_{std::bind_front(&Terrain::enlarged_ground, this)};
    SiteFrame frame_;
    double shift_m_ = 0;  ///< Puts the origin of a site without a DEM on the sphere.
};

}  // namespace moonsite

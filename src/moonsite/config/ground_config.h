// The laws of the statistical ground. ground_parameters.cpp declares their keys and meanings.
#pragma once

#include <cstdint>
#include <vector>

#include "moonsite/config/dem_config.h"

namespace moonsite {

/// How strong the relief is that is added below a DEM's resolution.
enum class ReliefOnDems : std::uint8_t {
    matched,  ///< It runs from the DEM's own roughness down to the soil's.
    whole,    ///< The law's, whatever the DEM.
};

struct ReliefConfig {
    double rms_at_1m_m{};
    double hurst{};
    double fine_hurst{};
    double fine_below_m{};
    double broad_hurst{};
    double broad_above_m{};
    double longest_wavelength_m{};
    double creep{};
    double patchiness{};
    double clods_per_m2{};
    double grain_slope_deg{};
    ReliefOnDems on_dems{};

    bool operator==(const ReliefConfig&) const = default;
};

struct SlopeConfig {
    double median_deg{};
    double baseline_m{};
};

/// How many craters a surface in equilibrium has.
enum class CraterLaw : std::uint8_t {
    power,  ///< From `equilibrium` and `exponent`.
    trask,  ///< Trask 1966.
    viper,  ///< NASA's specification for VIPER.
};

/// A fresh crater's depth over its diameter.
enum class DepthLaw : std::uint8_t {
    by_size,      ///< Larger craters are deeper (Stopar 2017).
    log_uniform,  ///< Random between the limits.
};

/// Which random craters may lie on a DEM.
enum class CratersOnDems : std::uint8_t {
    unseen,  ///< Those too narrow and too shallow for it to have shown.
    narrow,  ///< All under three times its resolution, however deep.
};

/// What becomes of one of the user's craters that lies on a DEM.
enum class ListedOnDems : std::uint8_t {
    dig_if_absent,  ///< It is dug unless the DEM has a bowl there.
    dig,
    label,  ///< If the DEM could show it, it is only catalogued and labelled.
};

struct CraterConfig {
    CraterLaw law{};
    double equilibrium{};
    double exponent{};
    double surface_age_gyr{};
    double min_diameter_m{};
    double max_diameter_m{};
    DepthLaw depth_law{};
    double min_depth_ratio{};
    double max_depth_ratio{};
    double depth_scatter{};
    double depth_scale{};
    double wall_straightness{};
    double rim_ratio{};
    double rim_reach_radii{};
    double max_wear{};
    double diffusivity_m2_per_myr{};
    double diffusivity_exponent{};
    double irregularity{};
    double ruggedness{};
    double slumping{};
    bool erase{};
    CratersOnDems on_dems{};
    ListedOnDems listed_on_dems{};

    bool operator==(const CraterConfig&) const = default;
};

enum class RockLaw : std::uint8_t {
    golombek_rapp,  ///< The covered area falls exponentially with size.
    power,          ///< The count falls as a power of size.
};

enum class RockForm : std::uint8_t {
    angular,  ///< A faceted block.
    cap,      ///< A lumpy dome.
    solid,    ///< An irregular solid, from perched to nearly buried.
};

struct RockConfig {
    RockLaw law{};
    double cover{};
    double decay_per_m{};
    double per_m2_over_1m{};
    double exponent{};
    double pebble_exponent{};
    double min_diameter_m{};
    double max_diameter_m{};
    RockForm shape{};
    double height_ratio{};
    double height_offset_m{};
    double height_scatter{};
    double albedo_ratio{};
    double surge_ratio{};
    double ejecta_cover{};
    double ejecta_from_m{};
};

struct AlbedoConfig {
    double halo{};
    double wall{};
    double mottling{};
    std::vector<DemConfig> mosaics;  ///< Real pictures, which are read and stored as DEMs are.

    bool varies() const { return halo + wall + mottling > 0 || !mosaics.empty(); }
};

struct GlobeConfig {
    double rms_relief_m{};
    bool mapped{};
    bool through_site{};
    double divisions{};
};

}  // namespace moonsite

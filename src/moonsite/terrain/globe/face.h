// The Moon's markings, as a function of direction: its maria, and the rays of its young named craters.
#pragma once

#include <array>

#include "moonsite/config/config.h"
#include "moonsite/terrain/globe/waves.h"

namespace moonsite {

/// Relative to the highlands'.
inline constexpr double mare_albedo = 0.52;
inline constexpr double lava_level_m = -1800;

/// The ground is the site's own, by its laws alone, out to here.
inline constexpr double home_m = 15e3;

/// What the globe draws random numbers for. These values are part of every stored site's identity.
enum class GlobeTrait : std::uint8_t { impacts = 1, shores = 2, mottling = 3, rays = 4, mountains = 5 };

inline Key globe_key(const Config& config, GlobeTrait trait) {
    return Key(config.seed, Layer::globe).hashed_with(static_cast<int>(trait));
}

inline bool is_on_mare(const Config& config) {
    return config.light.hapke_set != "lroc_highland";
}

/// The markings at one place. Both numbers are smooth, and so may be interpolated.
struct Marking {
    float offshore;  ///< Positive on a mare; it changes by 1 over about 35 km.
    float glow;      ///< What rays, mottling and nearby ground of the other kind add to the albedo.

    /// From 0 in the highlands to 1 on a mare.
    double mare() const { return smooth_step(offshore / 0.35 + 0.5); }

    /// Relative to the highlands'.
    double albedo() const;
};

class Face {
public:
    explicit Face(const Config& config);

    /// In each Moon-fixed unit direction. Round the site the soil is of the site's kind, whatever the map
    /// says.
    std::vector<Marking> at(std::span<const dvec3> directions) const;

private:
    struct Rays {
        dmat3 axes;  ///< Up is the crater's direction.
        double crater_radius_m;
        double reach_m;
        std::array<float, 160> lengths;  ///< By azimuth, over the reach.

        double glow(const dvec3& direction) const;
    };

    dvec3 site_;
    bool on_mare_;
    Waves shores_;
    Waves mottling_;
    std::vector<Rays> rays_;
};

}  // namespace moonsite

// A Poisson scatter of discs over the unbounded plane, one lattice of cells for each octave of size.
#pragma once

#include <array>
#include <functional>

#include "moonsite/core/random.h"
#include "moonsite/core/raster.h"

namespace moonsite {

/// An id is a bit for a rock, five for a group, and the rest for a place in the group. A group is an octave
/// of size, counted from 8 or for ejecta blocks from 24, or else the user's own features or the globe's
/// craters.
inline constexpr int own_group = 31;
inline constexpr int globe_group = 30;
inline constexpr int id_groups = 32;
inline constexpr unsigned id_place_bits = 58;

constexpr std::uint64_t id_prefix(bool rock, int group) {
    return static_cast<std::uint64_t>((rock ? id_groups : 0) + group) << id_place_bits;
}

constexpr bool is_own(std::uint64_t id) {
    return (id >> id_place_bits) % id_groups == own_group;
}
constexpr bool is_of_globe(std::uint64_t id) {
    return id >> id_place_bits == globe_group;
}
constexpr bool is_ejecta(std::uint64_t id) {
    return id >= id_prefix(true, 16) && !is_own(id);
}

struct Disc {
    std::uint64_t id;  ///< Unique within a site: layer, size class, cell and rank in the cell.
    dvec2 position;
    double diameter_m;
    std::array<double, 2> variates;  ///< Uniform in (0, 1), for the owner to turn into age and shape.
};

class SizeClass {
public:
    SizeClass(std::uint64_t seed, Layer layer, double low_m, double high_m,
              const std::function<double(double)>& wider_than);

    double low_m() const { return quantiles_.front(); }
    double high_m() const { return quantiles_.back(); }
    double per_m2() const { return per_m2_; }

    /// The diameter that a fraction `u`, in [0, 1), of the class is smaller than.
    double diameter(double u) const {
        const double scaled = u * steps;
        const auto step = static_cast<std::size_t>(scaled);
        return quantiles_[step] +
               (quantiles_[step + 1] - quantiles_[step]) * (scaled - static_cast<double>(step));
    }

    /// Visits the discs centred in `area`. Any two come in the same order whatever the area.
    template <class Visit>
    void for_each(const Bounds& area, Visit visit) const {
        for_each_texel(cells_.covering(area), [&](int x, int y) {
            Random random(key_.hashed_with(y, x));
            const std::uint32_t draw = random.bits();
            const std::uint64_t cell_id = id_ | (wrapped(y) << 32U) | (wrapped(x) << 6U);
            for (std::size_t rank = 0; rank < count_cdf_.size() && draw >= count_cdf_[rank]; ++rank) {
                const dvec2 within{random.uniform(), random.uniform()};
                const Disc disc{cell_id | rank,
                                (dvec2(x, y) + within) * cells_.texel_m,
                                diameter(random.uniform()),
                                {random.uniform(), random.uniform()}};
                if (area.contains(disc.position)) visit(disc);
            }
        });
    }

private:
    static constexpr std::size_t steps = 64;
    static std::uint64_t wrapped(int cell) { return static_cast<std::uint32_t>(cell) & 0x3ffffffU; }

    Key key_;
    std::uint64_t id_;
    double per_m2_;
    Grid cells_;
    std::vector<std::uint32_t> count_cdf_;  ///< The chance of at most n in a cell, times 2^32.
    std::array<double, steps + 1> quantiles_{};
};

/// The classes between two diameters, split at powers of two, largest first. `wider_than` is per square
/// metre.
std::vector<SizeClass> size_classes(std::uint64_t seed, Layer layer, double min_m, double max_m,
                                    const std::function<double(double)>& wider_than);

}  // namespace moonsite

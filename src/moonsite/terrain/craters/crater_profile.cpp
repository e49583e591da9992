#include "moonsite/terrain/craters/crater_profile.h"

#include <span>
#include <utility>

namespace moonsite {
namespace {

constexpr int tables_per_doubling = 16;
constexpr int rings_per_radius = 128;
constexpr int rings = 9 * rings_per_radius;

/// One Crank-Nicolson step of dz/dwear = 4 (z'' + z'/r), on rings centred at (i + 1/2) / rings_per_radius.
void diffuse(std::vector<double>& z, double wear) {
    const double rate = 2 * wear * square(rings_per_radius);
    std::vector<double> upper(rings);
    std::vector<double> solved(rings);
    for (int i = 0; i < rings; ++i) {
        const int in = std::max(i - 1, 0);
        const int out = std::min(i + 1, rings - 1);
        const double inward = rate * i / (i + 0.5);
        const double outward = i == out ? 0 : 2 * rate - inward;
        const double known = z[i] + inward * (z[in] - z[i]) + outward * (z[out] - z[i]);
        const double pivot = 1 / (1 + inward + outward - inward * upper[in]);
        upper[i] = outward * pivot;
        solved[i] = (known + inward * solved[in]) * pivot;
    }
    z.back() = solved.back();
    for (int i = rings - 2; i >= 0; --i) z[i] = solved[i] + upper[i] * z[i + 1];
}

template <class T>
double interpolated(std::span<const T> values, double index) {
    index = std::clamp(index, 0.0, static_cast<double>(values.size() - 2));
    const auto i = static_cast<std::size_t>(index);
    return values[i] + (values[i + 1] - values[i]) * (index - static_cast<double>(i));
}

WornProfile tabulate(const std::vector<double>& z) {
    // End a little beyond the last ring that matters, and fade out on the way, so that no edge shows.
    int last = rings - 1;
    while (std::abs(z[last]) < 0.002 * std::abs(z[0])) --last;
    const double fade_from = (last + 0.5) / rings_per_radius;
    WornProfile profile{.reach = 1.15 * fade_from};
    for (int knot = 0; knot < WornProfile::knots; ++knot) {
        const double radius = profile.reach * knot / WornProfile::knots;
        const double fade = smooth_step((profile.reach - radius) / (profile.reach - fade_from));
        profile.heights[knot] =
            static_cast<float>(fade * interpolated<double>(z, radius * rings_per_radius - 0.5));
    }
    profile.fit();
    return profile;
}

}  // namespace

double FreshProfile::height(double radius) const {
    if (radius < 1 && complex) {
        // The proportions of a 50 km crater (Pike 1977).
        const double wall = std::max(2 * radius - 1, 0.0);
        return std::pow(wall, 1.5) - 1 + rim + 0.33 * smooth_step(1 - radius / 0.22);
    }
    if (radius < 1)
        return square(radius) * (std::hypot(1, straightness) + 1) /
                   (std::hypot(1, straightness * radius) + 1) -
               1 + rim;
    return std::max(rim + tail_scale() * (1 / (radius * radius * radius) - 1), 0.0);
}

double FreshProfile::volume() const {
    double sum = 0;
    for (int i = 0; i < rings; ++i) sum += height((i + 0.5) / rings_per_radius) * (i + 0.5);
    return 2 * pi * sum / square(rings_per_radius);
}

double WornProfile::height(double radius) const {
    return interpolated<float>(heights, radius / reach * knots);
}

void WornProfile::fit() {
    // Chebyshev's series of height / (1 - t), gathered into powers of t as its terms are made.
    constexpr std::size_t terms = std::tuple_size_v<decltype(polynomial)::value_type>;
    constexpr int nodes = 32;
    std::array<double, terms> series{};
    for (int i = 0; i < nodes; ++i) {
        const double t = std::cos(pi * (i + 0.5) / nodes);
        const double value = height(reach * std::sqrt((t + 1) / 2)) / (1 - t) * 2 / nodes;
        dvec2 chebyshev(1, t);
        for (double& coefficient : series) {
            coefficient += value * chebyshev.x;
            chebyshev = {chebyshev.y, 2 * t * chebyshev.y - chebyshev.x};
        }
    }
    series[0] /= 2;
    std::array<float, terms> powers{};
    std::array<double, terms + 1> term{1};
    std::array<double, terms + 1> next{0, 1};
    for (const double coefficient : series) {
        std::array<double, terms + 1> after{-term[0]};
        for (std::size_t n = 0; n < terms; ++n) {
            powers[terms - 1 - n] += static_cast<float>(coefficient * term[n]);
            after[n + 1] = 2 * next[n] - term[n + 1];
        }
        term = std::exchange(next, after);
    }

    const double tolerance = 0.004 * depth();
    for (int knot = 0; knot < knots; knot += 2) {
        const double t = 2 * square(static_cast<double>(knot) / knots) - 1;
        double value = 0;
        for (const float power : powers) value = value * t + power;
        if (std::abs(value * (1 - t) - heights[knot]) > tolerance) return;
    }
    polynomial = powers;
}

double WornProfile::crest_radius() const {
    return reach * static_cast<double>(std::ranges::max_element(heights) - heights.begin()) / knots;
}

double WornProfile::depth() const {
    return std::ranges::max(heights) - std::ranges::min(heights);
}

CraterProfiles::CraterProfiles(const CraterConfig& law, bool complex)
    : fresh_{law.rim_ratio, law.rim_reach_radii, law.wall_straightness, complex}, volume_(fresh_.volume()) {
    std::vector<double> z(rings);
    for (int i = 0; i < rings; ++i) z[i] = fresh_.height((i + 0.5) / rings_per_radius);

    // Short first steps, or the sharp rim would ring.
    constexpr int first_steps = 12;
    for (int step = 0; step < first_steps; ++step) diffuse(z, least_wear / first_steps);
    const double ratio = std::exp2(1.0 / tables_per_doubling);
    const int count = ceil_int(std::log2(most_wear / least_wear) * tables_per_doubling) + 1;
    double wear = least_wear;
    tables_.reserve(count);
    for (int table = 0; table < count; ++table, wear *= ratio) {
        tables_.push_back(tabulate(z));
        diffuse(z, wear * (ratio - 1));
    }
}

const WornProfile& CraterProfiles::worn(double wear) const {
    const float doublings =
        std::log2(static_cast<float>(std::clamp(wear, least_wear, most_wear) / least_wear));
    return tables_[round_int(doublings * tables_per_doubling)];
}

double CraterProfiles::reach_up_to(double wear) const {
    const std::span tables(tables_.data(), &worn(wear) + 1);
    return std::max(fresh_.reach, std::ranges::max_element(tables, {}, &WornProfile::reach)->reach);
}

}  // namespace moonsite

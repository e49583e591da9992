#include "moonsite/dem/plausibility.h"

#include <numeric>

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/core/text.h"

namespace moonsite {
namespace {

// NASA's unsigned maps, such as the CGI Moon Kit's, count half-metres from 10 km below the sphere.
constexpr Encoding unsigned_half_metres{GDT_UInt16, 0.5, -10000};
constexpr const char* unsigned_half_metres_options = "scale=0.5,offset_m=-10000";

bool gives_lunar_heights(const Encoding& encoding, double lowest, double highest) {
    return lowest * encoding.scale + encoding.offset_m >= deepest_m &&
           highest * encoding.scale + encoding.offset_m <= tallest_m;
}

double share_over(const std::vector<double>& values, double limit) {
    const auto count = std::ranges::count_if(values, [&](double value) { return value > limit; });
    return static_cast<double>(count) / std::max(static_cast<double>(values.size()), 1.0);
}

/// Degrees of slope start at 0 and come back near it in most rows, at every crest and floor. Heights that
/// were shifted to start at 0 do so in one valley, and vary far less from pixel to pixel.
bool looks_like_slopes(const PixelSample& sample, const std::vector<double>& values, double low,
                       double high) {
    constexpr std::size_t fewest_rows = 32;
    if (low < 0 || high > 90 || low > 0.02 * high || sample.rows.size() < fewest_rows) return false;
    std::vector<double> row_minima;
    for (const std::vector<double>& row : sample.rows) {
        const auto lesser = [](double a, double b) { return std::fmin(a, b); };
        row_minima.push_back(std::accumulate(row.begin(), row.end(), high, lesser));
    }
    const std::vector<double> steps = sample.differences(1);
    const double mean_step =
        std::accumulate(steps.begin(), steps.end(), 0.0) / static_cast<double>(steps.size());
    const double spread = quantile(values, 0.84) - quantile(values, 0.16);
    const double crossings = mean_step * static_cast<double>(sample.rows[0].size()) / spread;
    return quantile(row_minima, 0.5) < 0.25 * quantile(values, 0.5) && crossings > 4;
}

/// Soil slides at about 35 degrees, and only outcrops are steeper. Over tens of metres they are rare.
double share_of_cliffs(const PixelSample& sample) {
    constexpr double baseline_m = 30;
    constexpr double cliff = 0.9;  // 42 degrees
    const int lag = ceil_int(baseline_m / sample.spacing_m);
    return share_over(sample.differences(lag), cliff * lag * sample.spacing_m);
}

}  // namespace

void check_relief(const Tiles& tiles, const PixelSample& heights, double rounding_step_m) {
    const DemConfig& dem = tiles.dem();
    const std::string name = dem.file.string();
    const Encoding& encoding = tiles.band().encoding();
    const std::vector<double> values = heights.values();
    const auto [low, high] = std::ranges::minmax(values);
    if (low == high) return;

    // A photograph holds reflectances, or counts that as heights would be cliffs all over.
    if ((low > -0.05 && high <= 1) || share_over(heights.differences(1), 1.5 * heights.spacing_m) > 1.0 / 3) {
        throw InputError(
            "{} looks like a photograph, with values from {:.4g} to {:.4g}. If they are heights, give metres "
            "per "
            "unit, as in {}",
            name, low, high, dem_argument(dem, "scale=1"));
    }
    if (!encoding.is_declared() && looks_like_slopes(heights, values, low, high)) {
        throw InputError(
            "{} looks like a slope map, with values from {:.3g} to {:.3g} degrees. If they are heights in "
            "metres, use {}",
            name, low, high, dem_argument(dem, "scale=1"));
    }

    // The flattest maria still rise a few metres in a kilometre. Kilometres read as metres rise a thousandth
    // of that.
    const ivec2 size = tiles.georeference().size();
    const double extent_m = std::min(size.x, size.y) * tiles.georeference().pixel_m();
    if (high - low < 4e-4 * std::min(extent_m, 500e3)) {
        throw InputError(
            "{} varies by only {:.3g} over {}, too little for heights in metres. Give scale=1 if it is that "
            "flat, "
            "or for kilometres use {}",
            name, high - low, format_length(extent_m), dem_argument(dem, "scale=1000"));
    }

    // The rest concerns whole numbers whose scale a copy may have dropped.
    if (encoding.is_declared() || rounding_step_m != 1) return;
    if (encoding.type == GDT_UInt16 && !dem.offset_m && !tiles.georeference().is_from_file() &&
        gives_lunar_heights(unsigned_half_metres, low, high)) {
        throw InputError(
            "{} holds unsigned numbers from {} to {} and does not say their unit. Give scale=1 if they are "
            "metres, or "
            "for half-metres from 10 km below the sphere, as in NASA's unsigned maps, use {}",
            name, low, high, dem_argument(dem, unsigned_half_metres_options));
    }
    if (const double share = share_of_cliffs(heights); share > 0.01) {
        throw InputError(
            "read as metres, {:.0f} % of {} is steeper than soil stands, so it has probably lost its scale. "
            "Give "
            "scale=1 if it is that steep, or for half-metres, as in LOLA's grids, use {}",
            100 * share, name, dem_argument(dem, "scale=0.5"));
    }
}

void refuse_range(const Tiles& tiles, const Encoding& encoding, const std::vector<double>& sample,
                  double lowest, double highest) {
    const DemConfig& dem = tiles.dem();
    const auto metres = [&](double stored) { return stored * encoding.scale + encoding.offset_m; };

    // Is it one value far from all the others, or the raster as a whole?
    const double stray = gives_lunar_heights(encoding, lowest, lowest) ? highest : lowest;
    std::vector<double> others = sample;
    std::erase(others, stray);
    if (others.empty()) others = sample;
    const auto [low, high] = std::ranges::minmax(others);
    const bool is_alone = gives_lunar_heights(encoding, low, high) &&
                          std::abs(stray - std::clamp(stray, low, high)) > (high - low) / 2;
    const bool has_no_unit = !encoding.is_declared() && !dem.scale;

    std::string advice = "Give its true scale, offset_m or no_data";
    if (is_alone) {
        advice = fmt::format("If {} marks missing pixels, use {}", stray,
                             dem_argument(dem, fmt::format("no_data={}", stray)));
    } else if (has_no_unit && encoding.type == GDT_UInt16 &&
               gives_lunar_heights(unsigned_half_metres, lowest, highest)) {
        advice += "; for half-metres from 10 km below the sphere, as in NASA's unsigned maps, use " +
                  dem_argument(dem, unsigned_half_metres_options);
    } else if (has_no_unit && lowest < 0 && gives_lunar_heights({.scale = 0.5}, lowest, highest)) {
        advice += "; for half-metres, as in LOLA's grids, use " + dem_argument(dem, "scale=0.5");
    }
    throw InputError("{} gives heights from {:.7g} to {:.7g} m, which the Moon does not have. {}",
                     dem.file.string(), metres(lowest), metres(highest), advice);
}

}  // namespace moonsite

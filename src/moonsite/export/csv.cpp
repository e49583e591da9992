#include "moonsite/export/csv.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/staging.h"
#include "moonsite/export/region.h"

namespace moonsite {

std::size_t export_csv(const Terrain& terrain, FeatureKind kind, const Bounds& window, double min_diameter_m,
                       const fs::path& path) {
    check_window(window);
    const double per_m2 = expected_per_m2(terrain.config(), kind, min_diameter_m);
    const double expected = per_m2 * window.area();
    if (expected > 50e6) {
        throw InputError(
            "that catalogue would have about {:.0f} million rows, and the limit is 50 million; raise "
            "--min-diameter or shrink --window",
            expected / 1e6);
    }
    constexpr double row_bytes = 72;
    require_free_space(path, expected * row_bytes);

    constexpr double rows_per_piece = 8192;
    const Grid pieces =
        Grid::of_octave(std::min(std::ilogb(std::sqrt(rows_per_piece / (per_m2 + 1e-30))), 20));
    const Window range = pieces.covering(window);
    const std::size_t count = static_cast<std::size_t>(range.width) * range.height;
    Staging staging(path);
    OutputFile file(staging.path());
    file.write(bytes_of(catalogue_header(kind)));
    Progress progress("catalogue", count);
    std::size_t rows = 0;
    const auto make = [&](std::size_t n) {
        const Bounds piece = pieces.bounds(
            {range.x + static_cast<int>(n % range.width), range.y + static_cast<int>(n / range.width), 1, 1});
        const std::string text =
            catalogue_rows(terrain, kind, {glm::max(piece.min, window.min), glm::min(piece.max, window.max)},
                           min_diameter_m);
        return Bytes(text.begin(), text.end());
    };
    parallel_stream(count, make, [&](std::size_t, Bytes& text) {
        rows += std::ranges::count(text, '\n');
        file.write(text);
        progress.advance();
    });
    file.close();
    staging.commit_file();
    return rows;
}

}  // namespace moonsite

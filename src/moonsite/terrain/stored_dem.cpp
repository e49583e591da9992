#include "moonsite/terrain/stored_dem.h"

#include <limits>

#include "moonsite/core/error.h"
#include "moonsite/core/json.h"
#include "moonsite/core/text.h"
#include "moonsite/terrain/relief/block.h"

namespace moonsite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, latitude_deg, longitude_deg)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DemFacts, name, hash, options, reading, site, footprint, pixel_m,
                                   resolution_m, lowest_m, highest_m, datum_m, finest_octave, resolved_octave)

namespace {

constexpr float no_data = std::numeric_limits<float>::quiet_NaN();

}  // namespace

void write_stored_dem(const fs::path& path, const DemFacts& facts, std::span<const Raster<float>> octaves,
                      const Raster<float>& globe) {
    Json header = facts;
    header["global"] = !globe.empty();
    if (const int per_degree = globe.window().height / 180;
        !globe.empty() && per_degree != usual_globe_per_degree)
        header["globe_per_degree"] = per_degree;
    for (const Raster<float>& octave : octaves) header["octaves"].push_back(octave.window());
    std::string line = json_text(header);
    line.resize(line.size() / 64 * 64 + 63, ' ');
    line += '\n';
    ByteChunks pieces{bytes_of(line)};
    const auto append = [&](const Raster<float>& raster) {
        for (int y = raster.window().y; y < raster.window().y_end(); ++y)
            pieces.push_back(bytes_of(raster.row(y)));
    };
    std::ranges::for_each(octaves, append);
    append(globe);
    write_file(path, pieces);
}

StoredDem::StoredDem(const fs::path& path) : file_(path) {
    const auto damaged = [&] {
        return InputError("{} is damaged; make the site again with --dem", path.string());
    };
    std::size_t offset = file_.text().find('\n') + 1;
    std::vector<Window> windows;
    bool global = false;
    try {
        const Json header = Json::parse(file_.text().substr(0, offset));
        header.get_to(facts_);
        header.at("octaves").get_to(windows);
        header.at("global").get_to(global);
        globe_per_degree_ = std::clamp(header.value("globe_per_degree", usual_globe_per_degree), 0, 100);
    } catch (const Json::exception&) {
        throw damaged();
    }
    const auto take = [&](const Window& window) {
        if (window.empty() || offset % sizeof(float) != 0 || offset > file_.bytes().size()) throw damaged();
        const std::size_t start =
            std::exchange(offset, offset + sizeof(float) * window.width * window.height);
        return reinterpret_cast<const float*>(file_.bytes().data() + start);
    };
    for (const Window& window : windows) octaves_.push_back({window, take(window)});
    if (global) globe_ = take(globe_window(globe_per_degree_));
    if (offset != file_.bytes().size() || finest_octave() < -16 || top_octave() > top_dem_octave ||
        !has_octave(resolved_octave()))
        throw damaged();
}

double StoredDem::globe_height_m(Place place) const {
    const dvec2 index =
        dvec2(place.longitude_deg + 180, place.latitude_deg + 90) * static_cast<double>(globe_per_degree_) -
        0.5;
    const Window all = globe_window(globe_per_degree_);
    return facts_.datum_m + bilinear(index, [&](int x, int y) {
               return globe_[std::clamp(y, 0, all.height - 1) * all.width + (x + all.width) % all.width];
           });
}

bool StoredDem::is_stored(int octave, const Window& window) const {
    const Window wanted = window.clipped(extent(octave));
    return wanted.empty() || wanted.clipped(stored_window(octave)) == wanted;
}

Raster<float> StoredDem::heights(int octave, const Window& window) const {
    if (!is_stored(octave, window)) {
        const Bounds stored = Grid::of_octave(octave).bounds(stored_window(octave));
        throw InputError(
            "this needs more of {0} than the site stores, which at {1} is x {2:.0f} to {3:.0f}, y {4:.0f} to "
            "{5:.0f}. "
            "Use a coarser resolution, or make the site again with --dem {0} and a larger dem_stored_texels "
            "or a nearer --site",
            facts_.name, format_length(std::ldexp(1.0, octave)), stored.min.x, stored.max.x, stored.min.y,
            stored.max.y);
    }
    const auto& [stored, values] = octaves_[octave - finest_octave()];
    const Window part = window.clipped(stored);
    if (part.empty()) return {};
    Raster<float> result(window, no_data);
    for (int y = part.y; y < part.y_end(); ++y) {
        std::copy_n(values + std::ptrdiff_t{y - stored.y} * stored.width + (part.x - stored.x), part.width,
                    &result.at(part.x, y));
    }
    return result;
}

bool StoredDem::touches(dvec2 centre, double radius_m) const {
    if (glm::distance(centre, glm::clamp(centre, facts_.footprint.min, facts_.footprint.max)) > radius_m)
        return false;
    const auto search = [&](int octave) {
        return Grid::of_octave(octave).covering(Bounds::around(centre, radius_m)).grown(1);
    };
    int octave = std::max(std::ilogb(radius_m + 1e-9) - 2, finest_octave());
    while (octave <= top_octave() && !is_stored(octave, search(octave))) ++octave;
    if (octave > top_octave()) return true;

    // Coarse octaves have lost their part-filled edge texels, hence the margin.
    const Grid grid = Grid::of_octave(octave);
    if (!std::isnan(height(octave, floor_int(centre.x / grid.texel_m), floor_int(centre.y / grid.texel_m))))
        return true;
    const Window window = search(octave);
    for (int y = window.y; y < window.y_end(); ++y) {
        for (int x = window.x; x < window.x_end(); ++x) {
            if (!std::isnan(height(octave, x, y)) &&
                glm::distance(grid.centre(x, y), centre) < radius_m + grid.texel_m)
                return true;
        }
    }
    return false;
}

}  // namespace moonsite

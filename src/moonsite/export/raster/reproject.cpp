#include "moonsite/export/raster/reproject.h"

#include <mutex>

#include "moonsite/core/error.h"
#include "moonsite/dem/dataset.h"

namespace moonsite {
namespace {

using Crs = std::shared_ptr<const OGRSpatialReference>;
using Affine = std::array<double, 6>;

Crs checked(OGRSpatialReference crs, const std::string& source) {
    if (crs.IsGeographic() == 0 && crs.IsProjected() == 0)
        throw InputError("{} is neither a map projection nor longitude and latitude", source);
    if (std::abs(crs.GetSemiMajor() - moon_radius_m) > 5000) {
        throw InputError(
            "{} is on a body of radius {:.0f} km, not the Moon, whose systems include IAU_2015:30100 "
            "(longitude and latitude) and IAU_2015:30135 (south polar)",
            source, crs.GetSemiMajor() / 1000);
    }
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    return std::make_shared<OGRSpatialReference>(crs);
}

/// Between the site's map and another CRS, from any thread. A point that the other has no place for becomes
/// NaN.
class Projection {
public:
    Projection(const SiteFrame& frame, const OGRSpatialReference& crs) : frame_(frame) {
        OGRSpatialReference geographic;
        geographic.CopyGeogCSFrom(&crs);
        geographic.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
        project_.reset(OGRCreateCoordinateTransformation(&geographic, &crs));
        unproject_.reset(OGRCreateCoordinateTransformation(&crs, &geographic));
        if (!project_ || !unproject_)
            throw InputError("cannot use that projection: {}", CPLGetLastErrorMsg());
    }

    /// Longitudes stay within half a turn of the site's.
    void from_map(std::span<dvec2> points) const {
        const double middle = std::remainder(frame_.place().longitude_deg, 360);
        for (dvec2& point : points) {
            const Place place = place_of(frame_.direction(point));
            point = {middle + std::remainder(place.longitude_deg - middle, 360), place.latitude_deg};
        }
        const std::scoped_lock lock(mutex_);
        transform_points(*project_, points);
    }

    void to_map(std::span<dvec2> points) const {
        {
            const std::scoped_lock lock(mutex_);
            transform_points(*unproject_, points);
        }
        for (dvec2& point : points) {
            const dvec3 direction = direction_of({point.y, point.x});
            point = glm::dot(direction, frame_.axes()[2]) > 0 ? frame_.map_position(direction)
                                                              : dvec2(std::nan(""));
        }
    }

private:
    SiteFrame frame_;
    std::unique_ptr<OGRCoordinateTransformation> project_;
    std::unique_ptr<OGRCoordinateTransformation> unproject_;
    mutable std::mutex mutex_;
};

/// Where the pixels of a raster lie on the site's map. Pixel (x, y) is in column x and row -1 - y.
struct Placement {
    std::shared_ptr<const Projection> projection;
    Affine transform;

    std::vector<dvec2> exactly(std::vector<dvec2> pixels) const {
        for (dvec2& p : pixels)
            GDALApplyGeoTransform(Affine(transform).data(), p.x + 0.5, -0.5 - p.y, &p.x, &p.y);
        projection->to_map(pixels);
        return pixels;
    }

    /// PROJ costs ten times the terrain, so a cell is interpolated from its corners if that is good to
    /// `tolerance_m` half way between them.
    void place_cell(const Window& cell, double tolerance_m, Raster<dvec2>& positions) const {
        const dvec2 corner(cell.x, cell.y);
        std::vector<dvec2> nodes;
        for_each_texel({0, 0, 3, 3},
                       [&](int i, int j) { nodes.push_back(corner + dvec2(i, j) * (cell.width / 2.0)); });
        nodes = exactly(nodes);
        const auto between = [&](dvec2 f) {
            return glm::mix(glm::mix(nodes[0], nodes[2], f.x), glm::mix(nodes[6], nodes[8], f.x), f.y);
        };
        bool flat = true;
        for_each_texel({0, 0, 3, 3}, [&](int i, int j) {
            flat = flat && glm::distance(between(dvec2(i, j) / 2.0), nodes[3 * j + i]) < tolerance_m;
        });
        const Window part = cell.clipped(positions.window());
        std::vector<dvec2> points;
        for_each_texel(part, [&](int x, int y) {
            points.push_back(flat ? between((dvec2(x, y) - corner) / static_cast<double>(cell.width))
                                  : dvec2(x, y));
        });
        if (!flat) points = exactly(points);
        auto next = points.begin();
        for_each_texel(part, [&](int x, int y) { positions.at(x, y) = *next++; });
    }

    /// Cells lie on a fixed lattice, so a pixel's position does not depend on the window.
    Raster<dvec2> positions(const Window& window, double tolerance_m) const {
        constexpr int side = 64;
        Raster<dvec2> result(window);
        for_each_texel(window.coarsened(side), [&](int i, int j) {
            place_cell({i * side, j * side, side, side}, tolerance_m, result);
        });
        return result;
    }
};

void require_in_reach(dvec2 position) {
    if (!Bounds::around({0, 0}, max_reach_m).contains(position))
        throw InputError("that raster reaches beyond the limit of {} km from the site", max_reach_m / 1000);
}

/// Takes `part` in quarters while its pixels are spread over too many texels to hold at once.
void resample(const RasterLayer& layer, const Grid& grid, const Raster<dvec2>& positions, const Window& part,
              Raster<double>& values) {
    Bounds area = Bounds::around(positions.at(part.x, part.y), 0);
    for_each_texel(part, [&](int x, int y) {
        require_in_reach(positions.at(x, y));
        area = {glm::min(area.min, positions.at(x, y)), glm::max(area.max, positions.at(x, y))};
    });
    if (glm::length(area.size()) > 4 * Terrain::good_side * grid.texel_m) {
        for (const Window& quarter : part.split(ceil_div(std::max(part.width, part.height), 2)))
            resample(layer, grid, positions, quarter, values);
        return;
    }
    const Patch patch(layer, grid, area);
    for_each_texel(part, [&](int x, int y) { values.at(x, y) = patch.at(positions.at(x, y)); });
}

RasterPlan plan_placed(const SiteFrame& frame, const RasterLayer& layer, const Crs& crs,
                       const Placement& placement, ivec2 size) {
    const Window window{0, -size.y, size.x, size.y};
    constexpr int probes = 16;
    std::vector<dvec2> pixels;
    for_each_texel({0, 0, probes + 1, probes + 1}, [&](int i, int j) {
        pixels.push_back(dvec2(0, -size.y) + dvec2(size - 1) * dvec2(i, j) / double{probes});
    });
    Bounds area{dvec2(max_reach_m), dvec2(-max_reach_m)};
    for (const dvec2 position : placement.exactly(pixels)) {
        require_in_reach(position);
        area = {glm::min(area.min, position), glm::max(area.max, position)};
    }

    // The longer side of the middle pixel, since meridians crowd toward a pole. Rounded, so that every
    // machine picks one lattice.
    const dvec2 middle = pixels[pixels.size() / 2];
    const auto ends = placement.exactly(
        {middle - dvec2(0.5, 0), middle + dvec2(0.5, 0), middle - dvec2(0, 0.5), middle + dvec2(0, 0.5)});
    const double pixel_m = std::max(glm::distance(ends[0], ends[1]), glm::distance(ends[2], ends[3]));
    if (!(pixel_m > 0.00099) || pixel_m > 33000)
        throw InputError("pixels must be from 0.001 to 32768 m wide on the ground, and those are {:.3g}",
                         pixel_m);
    const Grid grid{std::exp2(std::round(64 * std::log2(pixel_m)) / 64)};

    const auto sample = [layer, grid, placement](const Window& part) {
        Raster<double> values(part);
        resample(layer, grid, placement.positions(part, grid.texel_m / 1000), part, values);
        return values;
    };
    return {layer.name,
            layer.unit,
            fitting_type(frame, layer, grid.texel_m),
            window,
            placement.transform,
            crs,
            sample,
            area,
            pixel_m,
            layer.settings + wkt_of(*crs)};
}

/// Points round the edge of a window, in order.
std::vector<dvec2> outline(const Bounds& window) {
    constexpr int steps = 256;
    const std::array<dvec2, 5> corners{
        window.min, {window.max.x, window.min.y}, window.max, {window.min.x, window.max.y}, window.min};
    std::vector<dvec2> points{window.min};
    for (int side = 0; side < 4; ++side) {
        for (int i = 1; i <= steps; ++i)
            points.push_back(glm::mix(corners[side], corners[side + 1], 1.0 * i / steps));
    }
    return points;
}

}  // namespace

Crs lunar_crs(const std::string& text) {
    start_gdal();
    OGRSpatialReference crs;
    const std::array<const char*, 2> options{"ALLOW_NETWORK_ACCESS=NO", nullptr};
    if (text.starts_with("/vsi") || crs.SetFromUserInput(text.c_str(), options.data()) != OGRERR_NONE)
        throw InputError(
            "--crs '{}' is not a code such as IAU_2015:30135, a PROJ string, WKT, or a file of WKT", text);
    return checked(crs, "--crs");
}

std::string wkt_of(const OGRSpatialReference& crs) {
    char* text = nullptr;
    crs.exportToWkt(&text, std::array<const char*, 2>{"FORMAT=WKT2", nullptr}.data());
    const std::unique_ptr<char, decltype(&VSIFree)> owner(text, VSIFree);
    return text != nullptr ? text : "";
}

RasterPlan plan_in_crs(const SiteFrame& frame, const RasterLayer& layer, const Bounds& window,
                       double resolution_m, const std::string& crs_text) {
    check_window(window);
    check_resolution(resolution_m);
    const Crs crs = lunar_crs(crs_text);
    const auto projection = std::make_shared<Projection>(frame, *crs);
    std::vector<dvec2> edge = outline(window);
    projection->from_map(edge);
    Bounds box = Bounds::around(edge[0], 0);
    for (const dvec2 point : edge) box = {glm::min(box.min, point), glm::max(box.max, point)};
    const auto torn = [&](dvec2 a, dvec2 b) { return !(glm::distance(a, b) < glm::length(box.size()) / 2); };
    if (std::ranges::adjacent_find(edge, torn) != edge.end())
        throw InputError(
            "--window crosses a pole, a seam or the edge of that --crs; choose a projection centred nearer "
            "the site");

    const double pixel = crs->IsGeographic() != 0 ? resolution_m / moon_radius_m / crs->GetAngularUnits()
                                                  : resolution_m / crs->GetLinearUnits();
    const dvec2 first = glm::floor(box.min / pixel + 1e-3);
    const dvec2 size = glm::max(glm::ceil(box.max / pixel - 1e-3) - first, 1.0);
    if (std::max(size.x, size.y) > 1e9) throw InputError("that raster would be over a billion pixels across");
    const Affine transform{first.x * pixel, pixel, 0, (first.y + size.y) * pixel, 0, -pixel};
    return plan_placed(frame, layer, crs, {projection, transform}, size);
}

RasterPlan plan_like(const SiteFrame& frame, const RasterLayer& layer, const fs::path& raster) {
    const std::string source = "--like " + raster.string();
    DemConfig file;
    file.file = raster;
    const GDALDatasetUniquePtr dataset = is_npy(file) ? nullptr : open_dataset(file, frame.place());
    Affine t{};
    if (!dataset || dataset->GetSpatialRef() == nullptr || dataset->GetGeoTransform(t.data()) != CE_None)
        throw InputError("{} does not say where on the Moon it lies", source);
    const Crs crs = checked(*dataset->GetSpatialRef(), source);
    const ivec2 size(dataset->GetRasterXSize(), dataset->GetRasterYSize());

    const OGRSpatialReference own = site_crs(frame.place());
    if (crs->IsSame(&own) != 0 && t[1] > 0 && t[5] == -t[1] && t[2] == 0 && t[4] == 0) {
        const Bounds window{{t[0], t[3] - size.y * t[1]}, {t[0] + size.x * t[1], t[3]}};
        return plan_raster(frame, layer, region_of(window, t[1]));
    }
    return plan_placed(frame, layer, crs, {std::make_shared<Projection>(frame, *crs), t}, size);
}

}  // namespace moonsite

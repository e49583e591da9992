#include "moonsite/dem/georeference.h"

#include "moonsite/config/dem_argument.h"
#include "moonsite/core/error.h"
#include "moonsite/dem/label.h"

namespace moonsite {
namespace {

dvec2 transformed(const std::array<double, 6>& t, dvec2 p) {
    return {t[0] + t[1] * p.x + t[2] * p.y, t[3] + t[4] * p.x + t[5] * p.y};
}

/// Names the options that would place a raster which has no CRS and no pixel size in metres.
std::string placing_advice(const DemConfig& dem, ivec2 size) {
    const std::string local = fmt::format("For square pixels of P metres centred on the site, use {}",
                                          dem_argument(dem, "pixel_m=P"));
    if (size.x != 2 * size.y) {
        return fmt::format("{}; for a latitude and longitude grid, give its edges as in {}", local,
                           dem_argument(dem, "west_deg=W,east_deg=E,south_deg=S,north_deg=N"));
    }
    return fmt::format("{}; for the whole Moon, with 0 degrees in the middle, use {}", local,
                       dem_argument(dem, "west_deg=-180,east_deg=180,south_deg=-90,north_deg=90"));
}

void set_central_meridian(OGRSpatialReference& crs, double longitude_deg) {
    for (const char* parameter : {SRS_PP_CENTRAL_MERIDIAN, SRS_PP_LONGITUDE_OF_CENTER}) {
        OGRErr absent = OGRERR_NONE;
        crs.GetNormProjParm(parameter, 0, &absent);
        if (absent == OGRERR_NONE) crs.SetNormProjParm(parameter, longitude_deg);
    }
}

}  // namespace

Georeference::Georeference(GDALDataset& dataset, const DemConfig& dem, Place site)
    : size_(dataset.GetRasterXSize(), dataset.GetRasterYSize()) {
    const std::string name = dem.file.string();
    const bool has_transform = dataset.GetGeoTransform(to_map_.data()) == CE_None;
    const OGRSpatialReference* own = dataset.GetSpatialRef();
    const bool is_placed =
        has_transform && own != nullptr && (own->IsGeographic() != 0 || own->IsProjected() != 0);
    const bool has_edges = dem.west_deg || dem.east_deg || dem.south_deg || dem.north_deg;
    if (dem.pixel_m && (is_placed || has_edges))
        throw InputError("{}: pixel_m is only for a raster that nothing else places", name);

    const Label label = is_placed && !has_edges ? read_label(dem.file) : Label();
    if (has_edges) {
        place_by_edges(dem);
    } else if (is_placed) {
        crs_ = *own;
        if (label.corrected_meridian_deg) set_central_meridian(crs_, *label.corrected_meridian_deg);
    } else {
        place_without_crs(dem, has_transform, site);
    }
    if (std::abs(crs_.GetSemiMajor() - moon_radius_m) > 5000) {
        throw InputError(
            "{} is mapped on a body of radius {:.0f} km, not on the Moon. If that is a mistake, set its CRS "
            "with gdal_edit -a_srs, or give west_deg, east_deg, south_deg and north_deg",
            name, crs_.GetSemiMajor() / 1000);
    }
    start_transformations(name);
    measure();

    check_label(label, *this, dem);
    if (!(pixel_m_ > 1e-3))
        throw InputError("{} has an impossible place or pixel size; its georeferencing is at fault", name);
    const dvec2 slip = label_slip_px(label, *this);
    was_corrected_ = slip != dvec2(0);
    if (was_corrected_) shift_origin(slip);
}

void Georeference::place_by_edges(const DemConfig& dem) {
    const std::string name = dem.file.string();
    if (!dem.west_deg || !dem.east_deg || !dem.south_deg || !dem.north_deg)
        throw InputError("{}: give all four of west_deg, east_deg, south_deg and north_deg", name);
    const dvec2 span(*dem.east_deg - *dem.west_deg, *dem.north_deg - *dem.south_deg);
    if (span.x <= 0 || span.y <= 0)
        throw InputError("{}: west_deg must be less than east_deg, and south_deg less than north_deg", name);
    const OGRSpatialReference lunar = site_crs({});
    crs_.CopyGeogCSFrom(&lunar);
    to_map_ = {*dem.west_deg, span.x / size_.x, 0, *dem.north_deg, 0, -span.y / size_.y};
    placing_ = Placing::by_edges;
}

void Georeference::place_without_crs(const DemConfig& dem, bool has_transform, Place site) {
    const std::string name = dem.file.string();
    if (!dem.pixel_m && !has_transform) {
        if (dem.content == Content::height || size_.x != 2 * size_.y)
            throw InputError("{} does not say where on the Moon it lies. {}", name,
                             placing_advice(dem, size_));
        // Pictures of the whole Moon are customarily of this shape, with the near side in the middle.
        DemConfig global = dem;
        std::tie(global.west_deg, global.east_deg) = std::pair(-180, 180);
        std::tie(global.south_deg, global.north_deg) = std::pair(-90, 90);
        place_by_edges(global);
        return;
    }
    const dvec2 first = transformed(to_map_, {0, 0});
    const dvec2 last = transformed(to_map_, size_);
    if (const Bounds angles = Bounds{{-180, -90}, {360, 90}}.grown(1);
        !dem.pixel_m && angles.contains(first) && angles.contains(last)) {
        const std::string edges =
            fmt::format("west_deg={:.10g},east_deg={:.10g},south_deg={:.10g},north_deg={:.10g}", first.x,
                        last.x, last.y, first.y);
        throw InputError(
            "{} has no CRS, and its coordinates could be metres or degrees. For metres, centred on the site, "
            "use {}; for degrees use {}",
            name, dem_argument(dem, fmt::format("pixel_m={}", to_map_[1])), dem_argument(dem, edges));
    }
    if (dem.pixel_m)
        to_map_ = {0, *dem.pixel_m, 0, 0, 0, has_transform && to_map_[5] > 0 ? *dem.pixel_m : -*dem.pixel_m};

    // Its own map coordinates are kept, by a false origin at its centre.
    const dvec2 middle = dem.pixel_m ? dvec2(0) : (first + last) / 2.0;
    if (dem.pixel_m) {
        to_map_[0] = -to_map_[1] * size_.x / 2;
        to_map_[3] = -to_map_[5] * size_.y / 2;
    }
    crs_ = site_crs(site);
    crs_.SetNormProjParm(SRS_PP_FALSE_EASTING, middle.x);
    crs_.SetNormProjParm(SRS_PP_FALSE_NORTHING, middle.y);
    placing_ = Placing::on_site;
}

void Georeference::start_transformations(const std::string& name) {
    if (GDALInvGeoTransform(to_map_.data(), to_pixel_.data()) == 0)
        throw InputError("{} has pixels of no size; its georeferencing is at fault", name);
    OGRSpatialReference geographic;
    geographic.CopyGeogCSFrom(&crs_);
    for (OGRSpatialReference* system : {&crs_, &geographic})
        system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    project_.reset(OGRCreateCoordinateTransformation(&geographic, &crs_));
    unproject_.reset(OGRCreateCoordinateTransformation(&crs_, &geographic));
    if (!project_ || !unproject_)
        throw InputError("cannot use the projection of {}: {}", name, CPLGetLastErrorMsg());
    const char* method = crs_.GetAttrValue("PROJECTION");
    projection_ = method != nullptr ? method : "latitude and longitude";
}

void Georeference::measure() {
    // It is cylindrical if a step in longitude moves x by the same amount at two latitudes, and y not at all.
    const double meridian = crs_.GetNormProjParm(SRS_PP_CENTRAL_MERIDIAN, 0);
    std::array<dvec2, 5> probes{
        {{meridian, 10}, {meridian + 10, 10}, {meridian, 50}, {meridian + 10, 50}, {meridian, 0}}};
    transform_points(*project_, probes);
    const dvec2 step = probes[1] - probes[0];
    if (glm::distance(step, probes[3] - probes[2]) + std::abs(step.y) < 1e-9 * step.x) {
        turn_px_ = std::abs(36 * step.x * to_pixel_[1]);
        equator_row_ = transformed(to_pixel_, probes[4]).y;
        const double per_degree_at_10 = (transformed(to_pixel_, probes[0]).y - equator_row_) / 10;
        const double per_degree_at_50 = (transformed(to_pixel_, probes[2]).y - equator_row_) / 50;
        if (std::abs(per_degree_at_50 / per_degree_at_10 - 1) < 1e-6)
            rows_to_pole_ = std::abs(90 * per_degree_at_50);
    }

    const dvec2 middle = dvec2(size_) / 2.0;
    const auto d = directions_of(std::array{middle - dvec2(0.5, 0), middle + dvec2(0.5, 0),
                                            middle - dvec2(0, 0.5), middle + dvec2(0, 0.5)});
    const double down = angle_between(d[2], d[3]);
    pixel_m_ = moon_radius_m * (is_cylindrical() ? down : std::min(angle_between(d[0], d[1]), down));
}

/// Makes what was at `pixels` the first corner.
void Georeference::shift_origin(dvec2 pixels) {
    const dvec2 origin = transformed(to_map_, pixels);
    to_map_[0] = origin.x;
    to_map_[3] = origin.y;
    to_pixel_[0] -= pixels.x;
    to_pixel_[3] -= pixels.y;
    measure();
}

void Georeference::extend_to(const Window& pixels) {
    size_ = {pixels.width, pixels.height};
    shift_origin({pixels.x, pixels.y});
}

std::optional<Window> Georeference::window_of(const Georeference& other) const {
    constexpr double tolerance_px = 0.02;
    constexpr double furthest_px = 1e8;
    const auto among_ours = [&](dvec2 pixel) {
        return transformed(to_pixel_, transformed(other.to_map_, pixel));
    };
    const dvec2 corner = glm::round(among_ours({0, 0}));
    for (const dvec2 pixel : {dvec2(0), dvec2(other.size_.x, 0), dvec2(0, other.size_.y)}) {
        if (!(glm::distance(among_ours(pixel), corner + pixel) < tolerance_px) ||
            glm::length(corner) > furthest_px)
            return std::nullopt;
    }
    return Window{round_int(corner.x), round_int(corner.y), other.size_.x, other.size_.y};
}

Place Georeference::centre() const {
    return place_of(directions_of(std::array{dvec2(size_) / 2.0})[0]);
}

double Georeference::aspect_of_row(double row) const {
    if (rows_to_pole_ == 0) return 1;
    const double cos_latitude = std::abs(std::cos(pi / 2 * (row - equator_row_) / rows_to_pole_));
    return turn_px_ / (4 * rows_to_pole_) / std::max(cos_latitude, 1e-9);
}

std::optional<int> Georeference::row_over_pole(int row) const {
    const double from_equator = row + 0.5 - equator_row_;
    if (!wraps() || rows_to_pole_ == 0 || std::abs(from_equator) < rows_to_pole_ + 0.25) return std::nullopt;
    const double pole = equator_row_ + std::copysign(rows_to_pole_, from_equator);
    return round_int(2 * pole) - 1 - row;
}

std::optional<dvec3> Georeference::direction_at_map(dvec2 point) const {
    const dvec2 pixel = transformed(to_pixel_, point);
    return Bounds{{0, 0}, size_}.contains(pixel) ? std::optional(directions_of(std::array{pixel})[0])
                                                 : std::nullopt;
}

std::vector<dvec2> Georeference::pixels_of(std::span<const dvec3> directions, double near_column) const {
    std::vector<dvec2> points;
    for (const dvec3& direction : directions) {
        const Place place = place_of(direction);
        points.emplace_back(place.longitude_deg, place.latitude_deg);
    }
    transform_points(*project_, points);
    for (dvec2& point : points) {
        point = transformed(to_pixel_, point);
        if (turn_px_ > 0)
            point.x -= std::round((point.x - near_column) / turn_px_) * (wraps() ? size_.x : turn_px_);
    }
    return points;
}

std::vector<dvec3> Georeference::directions_of(std::span<const dvec2> pixels) const {
    std::vector<dvec2> points;
    for (const dvec2 pixel : pixels) points.push_back(transformed(to_map_, pixel));
    transform_points(*unproject_, points);
    std::vector<dvec3> directions;
    directions.reserve(points.size());
    for (const dvec2 point : points) directions.push_back(direction_of({point.y, point.x}));
    return directions;
}

}  // namespace moonsite

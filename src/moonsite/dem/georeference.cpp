#include "moonsite/dem/georeference.h"

#include "moonsite/core/error.h"
#include "moonsite/core/grid.h"
#include "moonsite/dem/label.h"

namespace moonsite {
namespace {

dvec2 apply(const std::array<double, 6>& t, dvec2 p) {
    return {t[0] + t[1] * p.x + t[2] * p.y, t[3] + t[4] * p.x + t[5] * p.y};
}

}  // namespace

Georeference::Georeference(GDALDataset& dataset, const DemConfig& dem)
    : size_(dataset.GetRasterXSize(), dataset.GetRasterYSize()) {
    const std::string name = dem.file.string();
    OGRSpatialReference crs;
    if (dem.west_deg && dem.east_deg && dem.south_deg && dem.north_deg) {
        if (*dem.west_deg >= *dem.east_deg || *dem.south_deg >= *dem.north_deg) {
            throw InputError("{}: west_deg must be less than east_deg, and south_deg less than north_deg",
                             name);
        }
        const OGRSpatialReference lunar = site_crs({});
        crs.CopyGeogCSFrom(&lunar);
        to_map_ = {*dem.west_deg,
                   (*dem.east_deg - *dem.west_deg) / size_.x,
                   0,
                   *dem.north_deg,
                   0,
                   (*dem.south_deg - *dem.north_deg) / size_.y};
    } else if (dem.west_deg || dem.east_deg || dem.south_deg || dem.north_deg) {
        throw InputError("{}: give all four of west_deg, east_deg, south_deg and north_deg", name);
    } else if (dataset.GetSpatialRef() != nullptr && dataset.GetGeoTransform(to_map_.data()) == CE_None) {
        crs = *dataset.GetSpatialRef();
    }
    if ((crs.IsGeographic() == 0 && crs.IsProjected() == 0) ||
        GDALInvGeoTransform(to_map_.data(), to_pixel_.data()) == 0) {
        throw InputError(
            "{0} does not say where on the Moon it lies. If it is a latitude and longitude grid, give its "
            "edges, as in "
            "--dem {0},west_deg=-180,east_deg=180,south_deg=-90,north_deg=90",
            name);
    }
    if (std::abs(crs.GetSemiMajor() - moon_radius_m) > 5000) {
        throw InputError(
            "{} is mapped on a body of radius {:.0f} km, not on the Moon. If that is a mistake, set its CRS "
            "with gdal_edit -a_srs, "
            "or give west_deg, east_deg, south_deg and north_deg",
            name, crs.GetSemiMajor() / 1000);
    }

    OGRSpatialReference geographic;
    geographic.CopyGeogCSFrom(&crs);
    for (OGRSpatialReference* system : {&crs, &geographic})
        system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    project_.reset(OGRCreateCoordinateTransformation(&geographic, &crs));
    unproject_.reset(OGRCreateCoordinateTransformation(&crs, &geographic));
    if (!project_ || !unproject_)
        throw InputError("cannot use the projection of {}: {}", name, CPLGetLastErrorMsg());
    const char* method = crs.GetAttrValue("PROJECTION");
    projection_ = method != nullptr ? method : "latitude and longitude";

    // It is cylindrical if a step in longitude moves x by the same amount at two latitudes, and y not at all.
    const double middle = crs.GetNormProjParm(SRS_PP_CENTRAL_MERIDIAN, 0);
    std::array<dvec2, 4> probes{{{middle, 10}, {middle + 10, 10}, {middle, 50}, {middle + 10, 50}}};
    transform_points(*project_, probes);
    const dvec2 step = probes[1] - probes[0];
    if (glm::distance(step, probes[3] - probes[2]) + std::abs(step.y) < 1e-9 * step.x)
        turn_px_ = std::abs(36 * step.x * to_pixel_[1]);

    if (!dem.west_deg) check_label(read_label(dem.file), *this, name);
    if (!(pixel_m() > 1e-3))
        throw InputError("{} has an impossible place or pixel size; its georeferencing is at fault", name);
}

Place Georeference::centre() const {
    return place_of(directions_of(std::array{dvec2(size_) / 2.0})[0]);
}

double Georeference::pixel_m() const {
    const dvec2 middle = dvec2(size_) / 2.0;
    const auto d = directions_of(std::array{middle - dvec2(0.5, 0), middle + dvec2(0.5, 0),
                                            middle - dvec2(0, 0.5), middle + dvec2(0, 0.5)});
    const double down = angle_between(d[2], d[3]);
    return moon_radius_m * (turn_px_ > 0 ? down : std::min(angle_between(d[0], d[1]), down));
}

double Georeference::narrowest_at_m(Place place) const {
    const double across_m = 2 * pi * moon_radius_m * std::cos(radians(place.latitude_deg)) / turn_px_;
    return is_cylindrical() && across_m < 0.7 * pixel_m() ? across_m : pixel_m();
}

std::optional<dvec3> Georeference::direction_at_map(dvec2 point) const {
    const dvec2 pixel = apply(to_pixel_, point);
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
        point = apply(to_pixel_, point);
        if (turn_px_ > 0)
            point.x -= std::round((point.x - near_column) / turn_px_) * (wraps() ? size_.x : turn_px_);
    }
    return points;
}

std::vector<dvec3> Georeference::directions_of(std::span<const dvec2> pixels) const {
    std::vector<dvec2> points;
    for (const dvec2 pixel : pixels) points.push_back(apply(to_map_, pixel));
    transform_points(*unproject_, points);
    std::vector<dvec3> directions;
    directions.reserve(points.size());
    for (const dvec2 point : points) directions.push_back(direction_of({point.y, point.x}));
    return directions;
}

}  // namespace moonsite

// A vector file of craters or rocks, as points or as outlines, into the text of a table.
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include "moonsite/core/error.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/gdal.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/io/table.h"
#include "moonsite/terrain/features/list_columns.h"
#include "moonsite/terrain/features/list_formats.h"

namespace moonsite {
namespace {

std::string quoted_cell(std::string text) {
    std::ranges::replace_if(text, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    return '"' + replaced(text, "\"", "\"\"") + '"';
}

/// The only layer, or the only one named for that kind of feature.
OGRLayer& layer_of(GDALDataset& dataset, FeatureKind kind, const std::string& name) {
    std::vector<std::string> names;
    std::vector<OGRLayer*> fitting;
    for (OGRLayer* layer : dataset.GetLayers()) {
        names.emplace_back(layer->GetName());
        const auto says = [&](std::string_view word) {
            return lower_case(names.back()).find(word) != std::string::npos;
        };
        if (dataset.GetLayerCount() == 1 || says(name_of(kind)) ||
            (kind == FeatureKind::rocks && says("boulder")))
            fitting.push_back(layer);
    }
    if (fitting.size() == 1) return *fitting[0];
    throw InputError("{0} has the layers {1}. Take out the one with the {2}s: ogr2ogr {2}s.gpkg '{0}' LAYER",
                     name, fmt::join(names, ", "), name_of(kind));
}

/// To east longitude and latitude on the CRS's own body.
std::unique_ptr<OGRCoordinateTransformation> unprojection(const OGRSpatialReference& crs,
                                                          const std::string& name) {
    // GeoJSON and KML call all degrees the Earth's, whatever they are of.
    const bool earth_degrees =
        crs.IsGeographic() != 0 && std::abs(crs.GetSemiMajor() - SRS_WGS84_SEMIMAJOR) < 1;
    if (!earth_degrees && !is_moon_radius(crs.GetSemiMajor())) {
        throw InputError(
            "{0} is mapped on a body of radius {1:.0f} km, not on the Moon. If that is a mistake, give it "
            "the "
            "right CRS: ogr2ogr -a_srs CRS mended.gpkg '{0}'",
            name, crs.GetSemiMajor() / 1000);
    }
    OGRSpatialReference degrees;
    degrees.SetGeogCS("", "", "", crs.GetSemiMajor(), crs.GetInvFlattening());
    degrees.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    std::unique_ptr<OGRCoordinateTransformation> transformation(
        OGRCreateCoordinateTransformation(&crs, &degrees));
    if (!transformation) throw InputError("cannot use the CRS of {}: {}", name, CPLGetLastErrorMsg());
    return transformation;
}

/// The points of each part of a shape, which a seam may have cut in two. Holes are ignored.
class Outlines : public OGRDefaultConstGeometryVisitor {
public:
    using OGRDefaultConstGeometryVisitor::visit;

    std::vector<std::vector<dvec2>> parts;

    void visit(const OGRPoint* point) override { parts.push_back({{point->getX(), point->getY()}}); }
    void visit(const OGRPolygon* polygon) override {
        if (polygon->getExteriorRing() != nullptr) add(*polygon->getExteriorRing());
    }
    void visit(const OGRLineString* line) override { add(*line); }

private:
    void add(const OGRSimpleCurve& curve) {
        std::vector<dvec2>& points = parts.emplace_back();
        for (const OGRPoint& point : curve) points.emplace_back(point.getX(), point.getY());
    }
};

struct Circle {
    Place centre;
    double diameter_m;  ///< 0 for a point.
};

/// An outline's is the circle of its area, on its centroid. A line of two points is a diameter.
Circle circle_of(const std::vector<std::vector<dvec2>>& parts) {
    const auto direction = [](dvec2 degrees) { return direction_of({degrees.y, degrees.x}); };
    dvec3 middle(0);
    for (const std::vector<dvec2>& part : parts) {
        for (const dvec2 point : part) middle += direction(point);
    }
    if (parts[0].size() == 1) return {{parts[0][0].y, parts[0][0].x}, 0};
    if (parts[0].size() == 2)
        return {place_of(middle),
                moon_radius_m * angle_between(direction(parts[0][0]), direction(parts[0][1]))};

    // The shoelace formula, in the plane that touches the Moon there.
    const SiteFrame frame(place_of(middle));
    double area_m2 = 0;
    dvec2 moment(0);
    for (const std::vector<dvec2>& part : parts) {
        dvec2 from = frame.map_position(direction(part.back()));
        for (const dvec2 point : part) {
            const dvec2 to = frame.map_position(direction(point));
            const double triangle_m2 = (from.x * to.y - from.y * to.x) / 2;
            area_m2 += triangle_m2;
            moment += triangle_m2 * (from + to) / 3.0;
            from = to;
        }
    }
    if (area_m2 == 0) return {frame.place(), 0};
    return {place_of(frame.direction(moment / area_m2)), 2 * std::sqrt(std::abs(area_m2) / pi)};
}

std::string shape_cells(const OGRGeometry* shape, OGRCoordinateTransformation& to_degrees,
                        const std::string& name) {
    if (shape == nullptr || shape->IsEmpty() != 0) return ",,";
    Outlines outlines;
    std::unique_ptr<OGRGeometry>(shape->getLinearGeometry(0.5))->accept(&outlines);
    std::erase_if(outlines.parts, [](const auto& part) { return part.empty(); });
    if (outlines.parts.empty()) return ",,";
    if (shape->getDimension() == 0 && outlines.parts.size() > 1) {
        throw InputError(
            "{0} has several points in one feature. Give each its own: ogr2ogr -explodecollections "
            "points.gpkg '{0}'",
            name);
    }
    for (std::vector<dvec2>& part : outlines.parts) transform_points(to_degrees, part);
    const auto [centre, diameter_m] = circle_of(outlines.parts);
    return fmt::format("{},{},{}", centre.latitude_deg, centre.longitude_deg, diameter_m);
}

}  // namespace

void moonsite_read_vector_list(const fs::path& file, FeatureKind kind, std::string& csv) {
    start_gdal();
    const std::string name = file.string();
    const std::string archive = lower_case(file.extension().string()) == ".zip" ? "/vsizip/" : "";
    const GDALDatasetUniquePtr dataset(GDALDataset::Open((archive + fs::absolute(file).string()).c_str(),
                                                         GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR));
    if (!dataset) throw InputError("cannot read the list {}: {}", name, CPLGetLastErrorMsg());
    OGRLayer& layer = layer_of(*dataset, kind, name);

    // Without a CRS the shapes say nothing, and the fields must.
    const OGRSpatialReference* crs = layer.GetSpatialRef();
    const bool is_mapped = crs != nullptr && (crs->IsGeographic() != 0 || crs->IsProjected() != 0);
    const auto to_degrees = is_mapped ? unprojection(*crs, name) : nullptr;
    const OGRFeatureDefn& fields = *layer.GetLayerDefn();

    CPLErrorReset();
    std::string rows;
    bool has_outlines = false;
    for (const OGRFeatureUniquePtr& feature : layer) {
        if (to_degrees) {
            const OGRGeometry* shape = feature->GetGeometryRef();
            has_outlines = has_outlines || (shape != nullptr && shape->getDimension() > 0);
            rows += shape_cells(shape, *to_degrees, name) + ",";
        }
        for (int i = 0; i < fields.GetFieldCount(); ++i) {
            const bool is_real =
                fields.GetFieldDefn(i)->GetType() == OFTReal && feature->IsFieldSetAndNotNull(i);
            rows += is_real ? fmt::format("{}", feature->GetFieldAsDouble(i))
                            : quoted_cell(feature->GetFieldAsString(i));
            rows += ',';
        }
        rows += '\n';
        // A zip or a folder may hold far more than its size shows.
        require_size_within(name, rows.size(), most_table_megabytes);
    }
    if (CPLGetLastErrorType() >= CE_Failure)
        throw InputError("cannot read the list {}: {}", name, CPLGetLastErrorMsg());

    std::string header;
    for (int i = 0; i < fields.GetFieldCount(); ++i)
        header += quoted_cell(fields.GetFieldDefn(i)->GetNameRef()) + ",";
    if (to_degrees) {
        // Points have no diameter, and a column without a heading is not read.
        const std::size_t end = has_outlines ? shape_headings.size() : shape_headings.rfind(',') + 1;
        header = fmt::format("{},{}", shape_headings.substr(0, end), header);
    } else if (layer.GetGeomType() != wkbNone && lower_case(header).find("lat") == std::string::npos) {
        throw InputError(
            "{0} has no CRS. If it is in degrees, give it one with: ogr2ogr -a_srs '+proj=longlat "
            "+R=1737400' "
            "mended.gpkg '{0}'",
            name);
    }
    csv = header + "\n" + rows;
}

}  // namespace moonsite

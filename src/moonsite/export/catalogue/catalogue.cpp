#include "moonsite/export/catalogue/catalogue.h"

#include <ogr_api.h>

#include <charconv>

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/core/text.h"
#include "moonsite/dem/gdal.h"

namespace moonsite {
namespace {

constexpr std::string_view place_columns = ",latitude_deg,longitude_deg";

std::string header_of(FeatureKind kind) {
    return std::string(trimmed(catalogue_header(kind))).append(place_columns);
}

/// A line of the site's catalogue, and what every such line begins with.
struct Row {
    std::string_view text;
    Place place;
    double diameter_m;
};

Row row_of(const SiteFrame& frame, std::string_view text) {
    dvec3 numbers(0);
    const char* next = text.data();
    for (int i = 0; i < 3; ++i) next = std::from_chars(next, text.data() + text.size(), numbers[i]).ptr + 1;
    return {text, place_of(frame.direction(numbers)), numbers.z};
}

/// Appends `separator` and a number. Nine decimals of a degree are 0.03 mm.
void append(std::string& text, char separator, double value) {
    std::array<char, 32> digits{separator};
    text.append(digits.data(),
                std::to_chars(&digits[1], &digits.back(), value, std::chars_format::fixed, 9).ptr);
}

void csv_line(const Row& row, std::string& text) {
    text += row.text;
    append(text, ',', row.place.latitude_deg);
    append(text, ',', row.place.longitude_deg);
}

void diam_line(const Row& row, std::string& text) {
    append(text, ' ', row.diameter_m / 1000);
    text += " 1";
    append(text, ' ', row.place.longitude_deg);
    append(text, ' ', row.place.latitude_deg);
    text += " 1";
}

std::vector<std::string_view> lines_of(std::string_view text) {
    return text.empty() ? std::vector<std::string_view>() : split(trimmed(text), '\n');
}

/// Hands `take` the lines that `format` makes, a few thousand at a time, and returns how many there were.
std::size_t stream_lines(const Terrain& terrain, const Selection& selection,
                         void (*format)(const Row&, std::string&),
                         const std::function<void(std::string_view)>& take) {
    constexpr double rows_per_piece = 8192;
    const Bounds& window = selection.window;
    const double per_m2 = expected_per_m2(terrain.config(), selection.kind, selection.min_diameter_m);
    const Grid pieces =
        Grid::of_octave(std::min(std::ilogb(std::sqrt(rows_per_piece / (per_m2 + 1e-30))), 20));
    const Window range = pieces.covering(window);
    const std::size_t count = static_cast<std::size_t>(range.width) * range.height;
    const auto make = [&](std::size_t n) {
        const Bounds piece = pieces.bounds(
            {range.x + static_cast<int>(n % range.width), range.y + static_cast<int>(n / range.width), 1, 1});
        const std::string rows = catalogue_rows(
            terrain, selection.kind, {glm::max(piece.min, window.min), glm::min(piece.max, window.max)},
            selection.min_diameter_m);
        std::string text;
        for (const std::string_view line : lines_of(rows)) {
            format(row_of(terrain.frame(), line), text);
            text += '\n';
        }
        return Bytes(text.begin(), text.end());
    };
    Progress progress("catalogue", count);
    std::size_t rows = 0;
    parallel_stream(count, make, [&](std::size_t, Bytes& text) {
        rows += std::ranges::count(text, '\n');
        take({reinterpret_cast<const char*>(text.data()), text.size()});
        progress.advance();
    });
    return rows;
}

std::size_t export_text(const Terrain& terrain, const Selection& selection, const ExportTarget& target,
                        const std::string& head, void (*format)(const Row&, std::string&),
                        std::string_view tail) {
    constexpr double row_bytes = 120;
    ExportOutput output(target, row_bytes * expected_rows(terrain.config(), selection));
    OutputFile file(output.path());
    file.write(bytes_of(head));
    const std::size_t rows =
        stream_lines(terrain, selection, format, [&](std::string_view text) { file.write(bytes_of(text)); });
    file.write(bytes_of(tail));
    file.close();
    output.commit();
    return rows;
}

/// A table of points in a new GeoPackage.
class PointTable {
public:
    PointTable(const fs::path& path, FeatureKind kind, Place site)
        : name_(path.filename()),
          header_(header_of(kind)),
          file_(GDALDataset::FromHandle(
              GDALCreate(GDALGetDriverByName("GPKG"), path.c_str(), 0, 0, 0, GDT_Unknown, nullptr))) {
        require(file_ != nullptr);
        OGRSpatialReference crs = site_crs(site);
        CPLStringList options;
        options.SetNameValue("DESCRIPTION", signature);
        layer_ = GDALDatasetCreateLayer(file_.get(), kind == FeatureKind::craters ? "craters" : "rocks",
                                        OGRSpatialReference::ToHandle(&crs), wkbPoint, options.List());
        require(layer_ != nullptr && file_->StartTransaction() == OGRERR_NONE);
    }

    void add(const std::vector<std::string_view>& cells) {
        if (!feature_) add_columns(cells);
        OGR_F_SetFID(feature_.get(), OGRNullFID);
        for (int i = 0; i < std::ssize(cells); ++i) {
            if (const std::optional<double> number = parse_number(cells[i])) {
                OGR_F_SetFieldDouble(feature_.get(), i, *number);
            } else {
                OGR_F_SetFieldString(feature_.get(), i, std::string(cells[i]).c_str());
            }
        }
        OGR_G_SetPoint_2D(OGR_F_GetGeometryRef(feature_.get()), 0, OGR_F_GetFieldAsDouble(feature_.get(), 0),
                          OGR_F_GetFieldAsDouble(feature_.get(), 1));
        require(OGR_L_CreateFeature(layer_, feature_.get()) == OGRERR_NONE);
    }

    void close() {
        if (!feature_) add_columns({});
        feature_.reset();
        CPLErrorReset();
        require(file_->CommitTransaction() == OGRERR_NONE);
        file_.reset();
        require(CPLGetLastErrorType() < CE_Failure);
    }

private:
    /// The first row shows which columns are numbers.
    void add_columns(const std::vector<std::string_view>& cells) {
        const std::vector<std::string_view> names = split(header_, ',');
        for (std::size_t i = 0; i < names.size(); ++i) {
            const bool number =
                cells.empty() ? !names[i].ends_with("id") : parse_number(cells[i]).has_value();
            OGRFieldDefnH column =
                OGR_Fld_Create(std::string(names[i]).c_str(), number ? OFTReal : OFTString);
            const OGRErr error = OGR_L_CreateField(layer_, column, FALSE);
            OGR_Fld_Destroy(column);
            require(error == OGRERR_NONE);
        }
        feature_.reset(OGR_F_Create(OGR_L_GetLayerDefn(layer_)));
        OGR_F_SetGeometryDirectly(feature_.get(), OGR_G_CreateGeometry(wkbPoint));
    }

    void require(bool succeeded) const {
        if (!succeeded) throw MachineError("cannot write {}: {}", name_, CPLGetLastErrorMsg());
    }

    std::string name_;
    std::string header_;
    GDALDatasetUniquePtr file_;
    OGRLayerH layer_ = nullptr;
    std::unique_ptr<void, decltype(&OGR_F_Destroy)> feature_{nullptr, OGR_F_Destroy};
};

}  // namespace

std::size_t export_csv(const Terrain& terrain, const Selection& selection, const ExportTarget& target) {
    return export_text(terrain, selection, target, header_of(selection.kind) + "\n", csv_line, "");
}

std::size_t export_diam(const Terrain& terrain, const Selection& selection, const ExportTarget& target) {
    const std::string head = fmt::format(
        "# {}. Kilometres and degrees.\narea = {}\ncrater = {{diameter, fraction, lon, lat, "
        "topo_scale_factor\n",
        signature, selection.window.area() / 1e6);
    return export_text(terrain, selection, target, head, diam_line, "}\n");
}

std::size_t export_geopackage(const Terrain& terrain, const Selection& selection,
                              const ExportTarget& target) {
    constexpr double row_bytes = 240;  // with its spatial index
    ExportOutput output(target, row_bytes * expected_rows(terrain.config(), selection));
    start_gdal();
    // A fixed date keeps equal inputs giving equal bytes.
    const CPLConfigOptionSetter date("OGR_CURRENT_DATE", "2000-01-01T00:00:00.000Z", false);
    PointTable table(output.path(), selection.kind, terrain.frame().place());
    const std::size_t rows = stream_lines(terrain, selection, csv_line, [&](std::string_view text) {
        for (const std::string_view line : lines_of(text)) table.add(split(line, ','));
    });
    table.close();
    output.commit();
    return rows;
}

}  // namespace moonsite

#include <ogrsf_frmts.h>

#include "moonsite/config/migration.h"
#include "moonsite/geo/coordinates.h"
#include "moonsite/site/site.h"
#include "moonsite/terrain/features/feature_list.h"
#include "moonsite/terrain/features/own_features.h"
#include "moonsite/terrain/features/population.h"
#include "support/rasters.h"
#include "support/support.h"

namespace moonsite::testing {
namespace {

/// A list of craters in a folder of its own, for a site at Apollo 11.
struct CraterList {
    Scratch scratch;
    ConfigSources sources;

    explicit CraterList(std::string_view text, const std::string& name = "list.csv")
        : sources{.settings = {"features.craters=" + scratch.write(name, text).string()}} {}

    FeatureList read() const { return read_feature_list(load_config(sources), FeatureKind::craters); }
    std::string refused() const {
        return refusal([&] { read(); });
    }

    /// Adds the message's `--set '...'` of that number.
    void follow_advice(int number = 1) {
        const std::string message = refused();
        std::size_t start = 0;
        for (int i = 0; i < number; ++i) {
            start = message.find("--set '", start);
            REQUIRE(start != std::string::npos);
            start += 7;
        }
        sources.settings.push_back(message.substr(start, message.find('\'', start) - start));
    }
};

double diameter_of(const ListRow& row) {
    return row.given[Quantity::diameter].value();
}

const SiteFrame apollo_11({0.67409, 23.47298});

/// A layer of one feature for each shape, which is in metres of a map round Apollo 11.
void write_shapes(const fs::path& file, const char* driver, const char* crs_text, const char* layer_name,
                  const std::vector<std::string>& shapes, const char* field = nullptr) {
    start_gdal();
    OGRSpatialReference crs;
    crs.SetFromUserInput(crs_text);
    crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    const OGRSpatialReference site = site_crs(apollo_11.place());
    OGRSpatialReference lunar;
    lunar.SetFromUserInput(crs.IsGeographic() != 0 ? "+proj=longlat +R=1737400" : crs_text);
    lunar.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
    const std::unique_ptr<OGRCoordinateTransformation> to_file(
        OGRCreateCoordinateTransformation(&site, &lunar));

    GDALDatasetUniquePtr dataset(GDALDataset::Open(file.c_str(), GDAL_OF_VECTOR | GDAL_OF_UPDATE));
    if (!dataset)
        dataset.reset(GetGDALDriverManager()->GetDriverByName(driver)->Create(file.c_str(), 0, 0, 0,
                                                                              GDT_Unknown, nullptr));
    OGRLayer& layer = *dataset->CreateLayer(layer_name, &crs);
    OGRFieldDefn definition(field != nullptr ? field : "tag", OFTReal);
    REQUIRE(layer.CreateField(&definition) == OGRERR_NONE);
    for (const std::string& text : shapes) {
        OGRGeometry* shape = nullptr;
        OGRGeometryFactory::createFromWkt(text.c_str(), nullptr, &shape);
        OGRFeature feature(layer.GetLayerDefn());
        feature.SetGeometryDirectly(shape);
        REQUIRE(shape->transform(to_file.get()) == OGRERR_NONE);
        feature.SetField(0, 0.25);
        REQUIRE(layer.CreateFeature(&feature) == OGRERR_NONE);
    }
}

}  // namespace

TEST_CASE("A published list's names and units are understood") {
    const auto [name, text] = GENERATE(table<std::string, std::string>(
        {{"a.csv", "name,Lat,Lon,Diam_km\nA,0.68,23.48,0.25\n"},
         {"a.csv", "lat,lon,diameter_m\n0.68,23.48,250\n"},
         {"a.csv", "latitude_deg,longitude_deg,diameter_m,freshness,year\n0.68,23.48,250,2,1999\n"},
         {"a.csv", ",Diameter (km),Long,Lat,X,Y\n0,0.25,23.48,0.68,7,8\n"},
         {"a.csv",
          "ID,LAT_CIRC_IMG,LON_CIRC_IMG,LAT_ELLI_IMG,DIAM_CIRC_IMG,DIAM_CIRC_SD_IMG\n1,0.68,23.48,0.7,0.25,"
          "\n"},
         {"a.txt", "Latitude (°N)\tLongitude (°W)\tRadius (m)\n0,680\t336,520\t125\n"},
         {"a.csv", "Center_Latitude,Center_Longitude,DiamKM\n0°40'48\"N,23.48 E,0.25\n"},
         {"a.scc",
          "# Count\na-axis radius = 1737.4 <km>\nunit_boundary = {vertex, lon, lat\n1\t2\t3\n}\n"
          "crater = {diam, fraction, lon, lat, topo_scale_factor\n0.25\t1\t23.48\t0.68\t1\n}"},
         {"a.diam", "area=4\r\ncrater={diameter,fraction,lon,lat\r\n0.25 1  23.48 0.68  \r\n}\r\n"}}));
    INFO(text);
    const std::vector<ListRow> rows = CraterList(text, name).read().rows;
    REQUIRE(rows.size() == 1);
    CHECK(diameter_of(rows[0]) == 250);
    CHECK(glm::distance(rows[0].position, dvec2(212.85, 179.21)) < 0.01);
}

TEST_CASE("A list in doubt is refused, and the advice works") {
    CraterList no_unit("Lat,Lon,Diameter\n0.68,23.48,2\n");
    CHECK(mentions(no_unit.refused(), "'Diameter' has no unit"));
    no_unit.follow_advice(2);
    CHECK(diameter_of(no_unit.read().rows.at(0)) == 2000);

    CraterList two_doubts("X,Y,Radius,depht_m\n1,2,30,4\n");
    CHECK(mentions(two_doubts.refused(), "unknown column 'depht_m'; the nearest is 'depth_m'"));
    two_doubts.follow_advice();
    two_doubts.follow_advice();
    CHECK(diameter_of(two_doubts.read().rows.at(0)) == 60);

    for (const char* text :
         {"x_m,y_m,Diam_km,D_m\n1,2,0.25,250\n", "x_m,y_m,diameter_m,depth_m\n1,2,250,-3\n",
          "x_m,y_m,lat,lon,diameter_m\n9000,0,0.68,23.48,250\n"}) {
        CraterList list(text);
        list.follow_advice();
        CHECK(diameter_of(list.read().rows.at(0)) == 250);
    }

    CraterList thousands("x_m\ty_m\tdiameter_m\n1,250\t-1,500\t40\n");
    CHECK(mentions(thousands.refused(), "features.decimal_mark"));
    thousands.sources.settings.emplace_back("features.decimal_mark=point");
    CHECK(thousands.read().rows.at(0).position == dvec2(1250, -1500));

    CHECK(mentions(CraterList("lat,lon,diameter_m\n-40,200,25\n").refused(), "--site=-40.00000,200.00000"));
    CHECK(mentions(CraterList("x_m,y_m,diameter_m\n1,2,3\n4,5,6\n5,7,9\n").refused(),
                   "list.csv:4: this row is the sum"));
    CHECK(mentions(CraterList("x_m,y_m,diameter_m\n1,2,\n").refused(), "list.csv:2: diameter_m"));
    CHECK(mentions(CraterList("crater={diameter,fraction\n1 1\n}", "a.diam").refused(),
                   "without saying where"));
    CHECK(mentions(CraterList("crater={diam,lon,lat\n1 23 1\n", "a.scc").refused(), "cut short"));
    CHECK(mentions(CraterList("a_axis_radius = 3396.19 <km>\n", "a.scc").refused(), "not on the Moon"));
}

TEST_CASE("Rows that the site cannot use are counted, and the rest keep their numbers in a remake") {
    const Scratch scratch;
    scratch.write(
        "moon.csv",
        "Name,Lat,Lon,Diam_km\nFar,-40,200,25\nHuge,1,23,300\nLost,1,23,NaN\nNear,0.675,23.474,0.025\n"
        "Total,,,325\n");
    const Outcome made = run(
        scratch, fmt::format("gen-terrain {} --set features.craters=moon.csv --out a", small_site_options));
    for (const char* words :
         {"moon.csv: 1 crater read, 25 m wide, 41.4 m from the site, round [31, 28]", "left out: Name",
          "1 row over 500 km", "1 row wider than 100 km", "1 row with no diameter", "1 row of totals"}) {
        INFO(made.out << made.err);
        CHECK(mentions(made.out, words));
    }
    CHECK(read_text(scratch / "a/own_craters.csv") ==
          "latitude_deg,longitude_deg,diameter_m,list_row\n0.675,23.474,25,4\n");
    CHECK(mentions(read_text(scratch / "a/craters.csv"), ",C7c00000000000004\n"));
    REQUIRE(run(scratch, "gen-terrain --config a/site.yaml --out b").status == 0);
    CHECK(contents_of(scratch / "a") == contents_of(scratch / "b"));
}

TEST_CASE("A vector file gives its craters by its CRS, as points or as outlines") {
    const auto [name, driver, crs] = GENERATE(table<std::string, const char*, const char*>(
        {{"a.gpkg", "GPKG", "+proj=eqc +lat_ts=60 +lon_0=180 +R=1737400 +units=km"},
         {"a.shp", "ESRI Shapefile", "+proj=stere +lat_0=-90 +R=1737400"},
         {"a.geojson", "GeoJSON", "WGS84"}}));
    const Scratch scratch;
    const auto read = [&](const fs::path& file) {
        return read_feature_list(load_config({.settings = {"features.craters=" + file.string()}}),
                                 FeatureKind::craters)
            .rows;
    };
    // A square with more points along one side, whose area is that of a circle 112.84 m wide.
    write_shapes(scratch / ("outline_" + name), driver, crs, "craters",
                 {"POLYGON((250 -50,260 -50,270 -50,350 -50,350 50,250 50,250 -50))"}, "Diameter");
    const ListRow outline = read(scratch / ("outline_" + name)).at(0);
    CHECK(glm::distance(outline.position, dvec2(300, 0)) < 1e-3);
    CHECK(diameter_of(outline) == Approx(112.838).margin(2e-3));

    write_shapes(scratch / name, driver, crs, "craters", {"POINT(10 14)", "POINT(-25 9)"}, "Diam_km");
    if (name == "a.gpkg") write_shapes(scratch / name, driver, crs, "area", {"POINT(0 0)"});
    const std::vector<ListRow> points = read(scratch / name);
    REQUIRE(points.size() == 2);
    CHECK(glm::distance(points[1].position, dvec2(-25, 9)) < 1e-3);
    CHECK(diameter_of(points[1]) == 250);
}

TEST_CASE("A site of format 1 keeps what was read in its list then") {
    const Scratch scratch;
    fs::copy(source_folder() / "tests/fixtures/format_1/site.yaml", scratch / "site.yaml");
    scratch.write("own_craters.csv",
                  "label;x_m;y_m;diameter_m;note;depth_m\nA;1,250;2;12;a 12\" rock;0.3\n# "
                  "2;5;5;5\nB;1.250;2;8\nTotal;2.5;4;20\n");
    const std::vector<Crater> craters = read_own_craters(load_config({.file = scratch / "site.yaml"}));
    REQUIRE(craters.size() == 3);
    CHECK(craters[0].position == dvec2(1.25, 2));
    CHECK(craters[0].depth_m == Approx(1.8));
    CHECK(craters[1].position == dvec2(1.25, 2));
    CHECK(craters[2].id == id_prefix(false, own_group) + 3);

    // A list that is given anew is read as it is today.
    const std::string anew =
        "features.craters=" + scratch.write("new.csv", "Lat,Lon,D_m\n-8,15,5\n").string();
    CHECK(read_own_craters(load_config({.file = scratch / "site.yaml", .settings = {anew}, .site = "-8,15"}))
              .size() == 1);
}

TEST_CASE("The craters counted round Chang'e 6 come back from an export within 1 cm") {
    const fs::path data = reference_data();
    if (data.empty()) return;
    const fs::path count = data / "counts/change6_vicinity.scc";
    const Scratch scratch;
    REQUIRE(run(scratch,
                fmt::format("gen-terrain {} --site \"Chang'e 6\" --set features.craters={} && export-terrain "
                            "--layer craters --window=-5000,-5000,5000,5000 --min-diameter 30 --out back.csv",
                            small_site_options, count.string()))
                .status == 0);
    std::map<std::uint64_t, Row> exported;
    for (const Row& row : read_table(scratch / "back.csv")) {
        const std::uint64_t id = std::stoull(row.text.at("id").substr(1), nullptr, 16);
        if (is_own(id)) exported[id - id_prefix(false, own_group)] = row;
    }
    REQUIRE(exported.size() == 799);

    const std::string text = read_text(count);
    std::istringstream lines(text.substr(text.find("topo_scale_factor") + 17));
    const SiteFrame frame({-41.6385, -153.9852});
    double worst_m = 0;
    for (const auto& [number, row] : exported) {
        double diameter_km = 0;
        double unused = 0;
        Place place;
        lines >> diameter_km >> unused >> place.longitude_deg >> place.latitude_deg >> unused;
        worst_m = std::max({worst_m, distance_m(place, place_of(frame.direction({row["x_m"], row["y_m"]}))),
                            std::abs(row["diameter_m"] - 1000 * diameter_km)});
    }
    fmt::print("Worst of 799: {:.2f} mm\n", 1000 * worst_m);
    CHECK(worst_m < 0.01);
}

}  // namespace moonsite::testing

#include "moonsite/openspace/bundle.h"

#include <glm/gtc/quaternion.hpp>

#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"
#include "moonsite/gpu/params_glsl.h"
#include "moonsite/gpu/site_model.h"
#include "moonsite/openspace/glare.h"
#include "moonsite/openspace/lua_data.h"
#include "moonsite/openspace/profile.h"
#include "moonsite/openspace/recording.h"
#include "moonsite/photometry/hapke.h"
#include "moonsite/photometry/lights.h"
#include "moonsite/site/course.h"

namespace moonsite {
namespace {

constexpr std::string_view generated = "-- Written by make-assets. SPDX-License-Identifier: MIT\n";

/// What `light` and `approach` in controls.asset need, of a view or of a flight's start.
Json scene_data(const Scene& scene, bool follows_light, const Tour& tour) {
    const Camera& camera = scene.camera;
    return {{"time", scene.time},
            {"mode", static_cast<int>(scene.mode)},
            {"exposure", exposure_of(scene.gain)},
            {"follows", follows_light},
            {"offset_from_meter", exposure_of(scene.gain) - tour.meter.exposure(scene)},
            {"sun", scene.sun.brightness},
            {"earth", scene.earth.brightness},
            {"lamp", scene.lamps.size()},
            {"camera", {{"eye", camera.eye}, {"forward", camera.axes[2]}, {"up", -camera.axes[1]}}}};
}

Json view_data(const View& view, const Site& site, const Tour& tour) {
    Json data = scene_data(scene_of(view, site), view.follows_light, tour);
    data.update({{"id", view.id},
                 {"key", view.key},
                 {"title", view.title},
                 {"utc", format_utc(view.moment.time)},
                 {"caveat", view.moment.caveat},
                 {"driving", view.driving},
                 {"from_orbit", view.pose.from_orbit},
                 {"focus", view.pose.focus},
                 {"offset", view.pose.offset}});
    return data;
}

/// The colour that the stock Moon's layers are assumed to have at the site.
double stock_grey(const Config& config) {
    constexpr double of_mare = 0.36;
    const double brighter =
        normal_albedo(hapke_set(config.light.hapke_set)) / normal_albedo(hapke_set("lroc_mare"));
    return of_mare * std::sqrt(brighter) * config.show.stock_moon_brightness;
}

Json meter_data(const AutoExposure& meter) {
    return {{"middle_grey", AutoExposure::middle_grey},
            {"usual_radiance", AutoExposure::usual_radiance},
            {"adaptation", AutoExposure::adaptation},
            {"darkest_radiance", AutoExposure::darkest_radiance},
            {"least_depression", AutoExposure::least_depression},
            {"lean", AutoExposure::lean},
            {"phase_weight", AutoExposure::phase_weight},
            {"half_dip_m", AutoExposure::half_dip_m},
            {"globe_albedo", AutoExposure::globe_albedo},
            {"dusk_deg", AutoExposure::dusk_deg},
            {"dark_deg", AutoExposure::dark_deg},
            {"lamp_advance_deg", AutoExposure::lamp_advance_deg},
            {"set_light", AutoExposure::set_light},
            {"phase_step_deg", AutoExposure::phase_step_deg},
            {"phase_curve", meter.phase_curve},
            {"full_earth", meter.full_earth},
            {"lamp_pool", meter.lamp_pool}};
}

/// How far from the site's origin the camera may be expected near the ground.
double extent_m(const Config& config) {
    double extent = 0;
    for (const dvec2 point : config.rover.waypoints_m) extent = std::max(extent, glm::length(point));
    for (const Viewpoint& point : viewpoints_of(config))
        extent = std::max(extent, glm::length(point.position));
    return extent;
}

Json site_data(const Site& site, const BundleNames& names, const Tour& tour) {
    const SiteFrame frame = site.frame();
    const Config& config = site.config();
    Json data{{"name", names.name},
              {"description",
               fmt::format("Lunar ground at {}, {}", config.site.latitude_deg, config.site.longitude_deg)},
              {"action_prefix", names.action_prefix()},
              {"latitude_deg", config.site.latitude_deg},
              {"longitude_deg", std::remainder(config.site.longitude_deg + 90, 360) - 90},
              {"origin", frame.origin()},
              {"moon_radius_m", moon_radius_m},
              {"ground_radius_m", glm::length(frame.origin())},
              {"eye_height_m", config.rover.eye_height_m},
              {"extent_m", extent_m(config)},
              {"srgb", config.show.tone == Tone::srgb},
              {"meter", meter_data(tour.meter)},
              {"stock_grey", stock_grey(config)},
              {"glare_radius_m", astronomical_unit_m * std::tan(radians(glare_radius_deg))},
              {"true_distances", config.light.true_distances},
              {"lamp_beam", radians(config.light.lamp_beam_deg)},
              {"lamp_offset_m", config.light.lamp_offset_m},
              {"lamp_power", config.light.lamp_intensity_cd / sunlight_lx},
              {"mean_distances_m", {{"Sun", astronomical_unit_m}, {"Earth", earth_mean_distance_m}}}};
    for (const View& view : tour.views) data["views"].push_back(view_data(view, site, tour));
    return data;
}

std::string rover_script(const SiteFrame& frame, const RoverPath& path, const Tour& tour) {
    const dmat3 from_assumed = glm::transpose(attitude(rover_at(path, view_delay_s).heading_deg, 0, 0));
    Json rows;
    glm::dquat last(1, 0, 0, 0);
    for (const RoverStop& stop : path) {
        const dvec3 p = frame.cartesian(stop.position, stop.position.z);
        const glm::dquat turn =
            glm::quat_cast(attitude(stop.heading_deg, stop.pitch_deg, stop.roll_deg) * from_assumed);
        last = glm::dot(turn, last) < 0 ? -turn : turn;
        std::array row{stop.time_s, p.x, p.y, p.z, last.w, last.x, last.y, last.z};
        for (double& value : row) value = std::round(value * 1e6) / 1e6;
        rows.push_back(row);
    }
    return fmt::format("{}local DEPARTURES = {}\nlocal PATH = {}\n\n{}", generated,
                       lua_literal(tour.departures), lua_literal(rows), resource("lua/bundle/rover.lua"));
}

/// Each flight's recording, and its entry in `data`.
void add_flights(std::span<const FlightConfig> flights, const Site& site, const Tour& tour, Bundle& bundle,
                 Json& data) {
    const Atlas atlas = site.atlas();
    for (const FlightConfig& config : flights) {
        const Flight flight = fly(config, site, atlas, tour);
        const std::string file = config.name + ".osrectxt";
        bundle.texts[(bundle.names.asset_folder() / file).string()] =
            recording_of(flight, bundle.names.node("Flight_" + config.name),
                         bundle.names.control(fmt::format("light_flight(\"{}\")", config.name)));
        Json entry =
            scene_data(flight_scene(flight, flight.poses.front(), site, tour), config.exposure.empty(), tour);
        entry.update({{"name", config.name},
                      {"title", config.title.empty() ? config.name : config.title},
                      {"file", file},
                      {"anchor", flight_anchor(flight)}});
        data["flights"].push_back(entry);
    }
}

/// Takes the site's stored models if they suit today's shaders, and otherwise makes them from its ground.
/// Their names go into `data`.
ModelLayout add_models(const Site& site, Bundle& bundle, Json& data) {
    // OpenSpace caches a model by path and time stamp, so new content needs a new name.
    const auto path_of = [&](const std::string& model, const std::string& hash) {
        const std::string file = fmt::format("moonsite_{}_{}.glb", model, hash);
        data[model + "_model"] = file;
        return (bundle.names.asset_folder() / file).string();
    };
    if (site.manifest().model.version == model_version) {
        for (const std::string model : {"site", "globe"}) {
            const fs::path stored = site.file(model + ".glb");
            bundle.models[path_of(model, site.manifest().files.at(model + ".glb"))] = stored;
        }
        return site.manifest().model;
    }

    const auto add = [&](const std::string& model, const ByteChunks& glb) {
        std::string& bytes = bundle.texts[path_of(model, hash_of(glb))];
        for (const ByteView chunk : glb) bytes.append(chunk.begin(), chunk.end());
    };
    const Terrain terrain = site.terrain();
    const Atlas atlas = site.atlas();
    const SiteModel model(terrain, atlas, site.props());
    add("site", model.glb());
    add("globe", GlobeModel(terrain, atlas).glb());
    return model.layout();
}

}  // namespace

BundleNames::BundleNames(std::string bundle_name) : name(std::move(bundle_name)) {
    const auto allowed = [](unsigned char c) { return c < 128 && (std::isalnum(c) != 0 || c == '_'); };
    if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, allowed)) {
        throw InputError(
            "--name '{}' becomes an OpenSpace identifier, so it may hold only up to 64 of A to Z, a to z, "
            "digits and _",
            name);
    }
}

Bundle make_bundle(const Site& site, const BundleNames& names, bool self_test) {
    const RoverPath path = read_rover_csv(site.file("rover_path.csv"));
    const Tour tour = plan_tour(site, path);
    Bundle bundle{names};
    const auto in_folder = [&](const fs::path& file) {
        return (names.asset_folder() / file.filename()).string();
    };

    Json data = site_data(site, names, tour);
    const ModelLayout layout = add_models(site, bundle, data);
    const std::vector<FlightConfig> flights = flights_of(site, tour);
    add_flights(flights, site, tour, bundle, data);
    const Bytes glare = Png(sun_glare()).bytes();
    bundle.texts[in_folder("glare.png")].assign(glare.begin(), glare.end());
    for (const Resource& file : resources()) {
        const fs::path folder = fs::path(file.path).parent_path();
        if (folder == "shaders" || folder == "lua/bundle") bundle.texts[in_folder(file.path)] = file.text;
    }
    bundle.texts[in_folder("params.glsl")] =
        params_glsl(site.config(), site.frame(), site.manifest().levels, layout);
    bundle.texts[in_folder("data.asset")] =
        fmt::format("{}asset.export(\"data\", {})\n", generated, lua_literal(data));
    bundle.texts[in_folder("rover.lua")] = rover_script(site.frame(), path, tour);

    bundle.texts[BundleNames::profile_file(names.name)] = tour_profile(names, tour);
    bundle.texts[BundleNames::profile_file(names.show_profile())] = show_profile(names, tour, flights);
    if (self_test) {
        bundle.texts[BundleNames::profile_file(names.self_test_profile())] = self_test_profile(names, tour);
        bundle.texts[in_folder(BundleNames::site_pointer)] = fs::canonical(site.folder());
    }

    bundle.gpu_bytes = gpu_bytes(layout);
    const Moment& morning = tour.views.front().moment;
    bundle.notes = fmt::format("Morning is {} UTC{}{}", format_utc(morning.time),
                               morning.caveat.empty() ? "" : ". ", morning.caveat);
    return bundle;
}

}  // namespace moonsite

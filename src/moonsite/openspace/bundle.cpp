#include "moonsite/openspace/bundle.h"

#include <glm/gtc/quaternion.hpp>

#include "moonsite/core/error.h"
#include "moonsite/core/resources.h"
#include "moonsite/gpu/params_glsl.h"
#include "moonsite/gpu/site_model.h"
#include "moonsite/openspace/lua_data.h"
#include "moonsite/openspace/profile.h"
#include "moonsite/photometry/lights.h"

namespace moonsite {
namespace {

constexpr std::string_view generated = "-- Written by make-assets. SPDX-License-Identifier: MIT\n";

Json view_data(const View& view) {
    return {{"id", view.id},
            {"key", view.key},
            {"title", view.title},
            {"time", view.moment.time},
            {"utc", format_utc(view.moment.time)},
            {"caveat", view.moment.caveat},
            {"mode", static_cast<int>(view.mode)},
            {"exposure", view.lighting.exposure},
            {"sun", view.lighting.sun},
            {"earth", view.lighting.earth},
            {"lamp", view.lighting.lamp},
            {"driving", view.driving},
            {"from_orbit", view.pose.from_orbit},
            {"focus", view.pose.focus},
            {"offset", view.pose.offset}};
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
              {"true_distances", config.light.true_distances},
              {"lamp_beam", radians(config.light.lamp_beam_deg)},
              {"lamp_offset_m", config.light.lamp_offset_m},
              {"lamp_power", config.light.lamp_intensity_cd / sunlight_lx},
              {"mean_distances_m", {{"Sun", astronomical_unit_m}, {"Earth", earth_mean_distance_m}}}};
    for (const View& view : tour.views) data["views"].push_back(view_data(view));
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
    bundle.texts[BundleNames::profile_file(names.show_profile())] = show_profile(names, tour);
    if (self_test)
        bundle.texts[BundleNames::profile_file(names.self_test_profile())] = self_test_profile(names, tour);

    // Drivers pad RGB to four bytes and OpenSpace adds mipmaps; the globe's buffers are 13 MB.
    const auto texels = [](ivec2 size) { return static_cast<double>(size.x) * size.y; };
    bundle.gpu_bytes = (texels(layout.atlas_size) + texels(layout.table_size)) * 4 * 4 / 3 + 13e6;
    const Moment& morning = tour.views.front().moment;
    bundle.notes = fmt::format("Morning is {} UTC{}{}", format_utc(morning.time),
                               morning.caveat.empty() ? "" : ". ", morning.caveat);
    return bundle;
}

}  // namespace moonsite

#include "moonsite/sensors/sequence.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/output_files.h"
#include "moonsite/io/png.h"
#include "moonsite/io/program.h"
#include "moonsite/sensors/features_in_view.h"

namespace moonsite {
namespace {

/// A larger frame is drawn in bands of about this many pixels, which bounds its memory.
int pixels_at_once(const Quality& quality) {
    return quality.bounces > 0 ? 400'000 : 1'100'000;
}

/// To the microsecond, without trailing zeros.
std::string precise_utc(Instant time) {
    std::string text = format_utc(time, 6);
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text;
}

Json camera_json(const Scene& scene) {
    const auto& [focal, centre] = scene.camera.lens;
    const dmat3 rows = glm::transpose(scene.camera.axes);
    return {{"utc", precise_utc(scene.time)},
            {"size_px", scene.camera.size},
            {"K", {dvec3(focal.x, 0, centre.x), dvec3(0, focal.y, centre.y), dvec3(0, 0, 1)}},
            {"camera_to_site", {rows[0], rows[1], rows[2]}},
            {"position_m", scene.camera.eye},
            {"gain", scene.gain}};
}

/// What the eye is inside; empty if it is in the open.
std::string obstruction(const SiteFrame& frame, const Tracer& tracer, const GroundHeight& ground,
                        const dvec3& eye) {
    if (const Prop* prop = tracer.hardware().enclosing(frame, eye))
        return fmt::format("inside the prop '{}'", prop->name);
    // Look ever more finely at the ground, for as long as the eye is too near it to be sure.
    const dvec3 place = frame.map_and_height(eye);
    double above_m = 0;
    for (double detail_m = 256; detail_m > 0.002; detail_m /= 4) {
        above_m = frame.origin_height_m() + place.z - ground(place, detail_m);
        if (std::abs(above_m) > 8 * detail_m) break;
    }
    return above_m < 0 ? fmt::format("{:.3f} m inside the ground", -above_m) : "";
}

class SequenceWriter {
public:
    SequenceWriter(const Site& site, const Terrain& terrain, const Tracer& tracer, const Sequence& sequence,
                   fs::path folder)
        : site_(&site),
          terrain_(&terrain),
          tracer_(&tracer),
          sequence_(&sequence),
          folder_(std::move(folder)),
          ground_(ground_of(tracer)),
          labeller_(terrain),
          rock_rows_(sequence.layers.contains(FrameLayer::rock) ? read_rock_rows(site) : RockRows()),
          common_recipe_(Json{build_id(), instruction_set(), hash_of_file(site.folder() / "manifest.json"),
                              sequence.layers, sequence.quality.samples, sequence.quality.bounces,
                              sequence.automatic, bool(sequence.shaders)}
                             .dump()) {}

    SequenceReport run(Overwrite overwrite) {
        // Refuse whatever can be refused, and find what is left to do.
        SequenceReport report;
        std::vector<fs::path> files;
        std::vector<const RigPose*> to_do;
        for (const RigPose& pose : sequence_->poses) {
            const std::vector<Scene> scenes = scenes_of(pose);
            const std::vector<fs::path> own = files_of(pose, scenes.size());
            const std::string recipe = recipe_of(scenes);
            if (std::ranges::all_of(own, [&](const fs::path& file) { return is_made_by(file, recipe); })) {
                report.kept += scenes.size();
                continue;
            }
            require_open_air(pose, scenes, report);
            report.written += scenes.size();
            to_do.push_back(&pose);
            files.insert(files.end(), own.begin(), own.end());
        }
        const auto pixels = static_cast<int>(sequence_->rig.width_px * sequence_->rig.height_px);
        require_free_space(folder_, static_cast<double>(report.written) * pixels * bytes_per_pixel());
        const OutputFiles out(files, overwrite);

        // Small frames are drawn side by side, so that no thread waits while another writes.
        const int lanes = sequence_->shaders
                              ? 1
                              : std::clamp(pixels_at_once(sequence_->quality) / pixels, 1, thread_count());
        Progress progress("frames", to_do.size());
        std::atomic<std::size_t> next = 0;
        const auto work = [&](std::size_t) {
            try {
                for (std::size_t i = next++; i < to_do.size(); i = next++) {
                    write_pose(out, *to_do[i]);
                    progress.advance();
                }
            } catch (...) {
                next = to_do.size();
                throw;
            }
        };
        lanes == 1 ? work(0) : parallel_for(lanes, work);
        return report;
    }

private:
    bool wants(FrameLayer layer) const { return sequence_->layers.contains(layer); }

    double bytes_per_pixel() const {
        double bytes = wants(FrameLayer::image) ? 2 : 0;
        for (const FrameLayer layer : sequence_->layers)
            bytes += format_of(layer).channels * format_of(layer).value_bytes;
        return bytes;
    }

    std::vector<Scene> scenes_of(const RigPose& pose) const {
        const Scene& setting = sequence_->setting;
        Scene scene = scene_at(terrain_->frame(), site_->config().light, pose.time, setting.camera);
        scene.sun.brightness = setting.sun.brightness;
        scene.earth.brightness = setting.earth.brightness;
        scene.lamps = setting.lamps;
        scene.gain = setting.gain;
        scene.mode = setting.mode;
        return rig_scenes(sequence_->rig, pose, scene);
    }

    fs::path file_of(const RigPose& pose, std::size_t camera, std::string_view suffix) const {
        return folder_ / fmt::format("frame_{:05}_{}{}", pose.number, camera == 0 ? "left" : "right", suffix);
    }

    std::vector<fs::path> files_of(const RigPose& pose, std::size_t cameras) const {
        std::vector<fs::path> files;
        for (std::size_t camera = 0; camera < cameras; ++camera) {
            files.push_back(file_of(pose, camera, ".json"));
            for (const FrameLayer layer : sequence_->layers)
                files.push_back(file_of(pose, camera, format_of(layer).suffix));
        }
        return files;
    }

    /// A hash of all that decides a pose's files.
    std::string recipe_of(const std::vector<Scene>& scenes) const {
        Json all;
        for (const Scene& scene : scenes) {
            all.push_back({camera_json(scene), scene.mode, scene.sun.brightness, scene.earth.brightness});
            for (const Lamp& lamp : scene.lamps)
                all.push_back({lamp.position, lamp.axis, lamp.intensity_cd, lamp.beam_deg});
        }
        return hash_of({bytes_of(common_recipe_), bytes_of(all.dump())});
    }

    /// A listed pose can be mended. The rover drives over rocks and through props, so its frames are only
    /// marked.
    void require_open_air(const RigPose& pose, const std::vector<Scene>& scenes,
                          SequenceReport& report) const {
        for (const Scene& scene : scenes) {
            const std::string inside = obstruction(terrain_->frame(), *tracer_, ground_, scene.camera.eye);
            if (inside.empty()) continue;
            if (!pose.place.empty()) throw InputError("{}: the camera is {}", pose.place, inside);
            report.notices.push_back(fmt::format("In frame {} the camera is {}", pose.number, inside));
            return;
        }
    }

    int band_rows(const Camera& camera) const {
        if (sequence_->shaders || camera.size.x * camera.size.y <= pixels_at_once(sequence_->quality))
            return camera.size.y;
        return std::max(pixels_at_once(sequence_->quality) / camera.size.x / tile_side, 1) * tile_side;
    }

    Frame render(const Scene& scene, int first_row) const {
        if (sequence_->shaders) return sequence_->shaders(scene);
        return tracer_->render(scene, sequence_->quality, first_row,
                               std::min(first_row + band_rows(scene.camera), scene.camera.size.y));
    }

    /// The left camera sets the exposure for both. If its frame takes several bands, a small copy is metered.
    double metered_gain(Scene scene, const Frame& first_band) const {
        const double expected = tracer_->expected_radiance(scene);
        Camera& camera = scene.camera;
        if (first_band.truth.window().height == camera.size.y) return first_band.meter.gain(expected);
        constexpr double metered_pixels = 160 * 160;
        const double scale = std::sqrt(metered_pixels / camera.size.x / camera.size.y);
        camera.size = glm::ceil(dvec2(camera.size) * scale);
        camera.lens = {camera.lens.focal_px * scale, (camera.lens.centre_px + 0.5) * scale - 0.5};
        return tracer_->render(scene, {.samples = 1, .bounces = sequence_->quality.bounces})
            .meter.gain(expected);
    }

    void write_pose(const OutputFiles& out, const RigPose& pose) const {
        std::vector<Scene> scenes = scenes_of(pose);
        const std::string recipe = recipe_of(scenes);
        for (std::size_t camera = 0; camera < scenes.size(); ++camera) {
            Frame first_band = render(scenes[camera], 0);
            if (sequence_->automatic)
                scenes[camera].gain = camera == 0 ? metered_gain(scenes[0], first_band) : scenes[0].gain;
            Picture picture{out, pose, camera, scenes[camera], recipe, std::move(first_band)};
            open_arrays(picture, sequence_->layers.begin());
        }
    }

    /// One camera's files, in the making.
    struct Picture {
        const OutputFiles& out;
        const RigPose& pose;
        std::size_t camera;
        const Scene& scene;
        const std::string& recipe;
        Frame band;
        std::map<FrameLayer, OutputFile*> arrays{};
    };

    /// Opens the file of each array from `layer` on, and with all of them open writes the bands.
    void open_arrays(Picture& picture, FrameLayers::const_iterator layer) const {
        if (layer == sequence_->layers.end()) return write_bands(picture);
        const LayerFormat& format = format_of(*layer);
        if (format.channels == 0) return open_arrays(picture, std::next(layer));
        const auto fill = [&](const fs::path& scratch) {
            std::vector shape{picture.scene.camera.size.y, picture.scene.camera.size.x};
            if (format.channels > 1) shape.push_back(format.channels);
            OutputFile file(scratch);
            file.write(bytes_of(npy_header(format.value_bytes == 1 ? 'u' : 'f', format.value_bytes, shape)));
            picture.arrays[*layer] = &file;
            open_arrays(picture, std::next(layer));
            file.close();
        };
        picture.out.write_with(file_of(picture.pose, picture.camera, format.suffix), fill, picture.recipe);
    }

    void write_bands(Picture& picture) const {
        const Scene& scene = picture.scene;
        const Camera& camera = scene.camera;
        Image image = wants(FrameLayer::image) ? Image(camera.size.x, camera.size.y, 3) : Image();
        RockNumbers rock_numbers(rock_rows_);
        FeaturesInView features(*terrain_, ground_, camera);
        for (int row = 0; row < camera.size.y; row += band_rows(camera)) {
            if (row > 0) picture.band = render(scene, row);
            const Frame& band = picture.band;
            LabelledRows rows{camera, band};
            if (wants(FrameLayer::rock) || wants(FrameLayer::features))
                rows.rock_ids = labeller_.rock_ids(camera, band.truth);
            if (wants(FrameLayer::provenance)) rows.provenance = labeller_.provenance(camera, band.truth);
            for (const auto& [layer, file] : picture.arrays)
                file->write(array_rows(layer, rows, rock_numbers));
            if (wants(FrameLayer::image))
                display(band.radiance, scene.gain, sequence_->shaders ? Tone::openspace : Tone::srgb, image);
            if (wants(FrameLayer::features)) features.add(band.truth, rows.rock_ids);
        }

        const auto write = [&](std::string_view suffix, const ByteChunks& chunks) {
            picture.out.write(file_of(picture.pose, picture.camera, suffix), chunks, picture.recipe);
        };
        if (wants(FrameLayer::image)) write(format_of(FrameLayer::image).suffix, Png(image).pieces());
        if (wants(FrameLayer::features))
            write(format_of(FrameLayer::features).suffix, {bytes_of(features.json().dump() + "\n")});
        Json description = camera_json(scene);
        if (wants(FrameLayer::rock)) description["other_rocks"] = rock_numbers.others();
        if (picture.pose.place.empty()) {
            const std::string inside = obstruction(terrain_->frame(), *tracer_, ground_, camera.eye);
            if (!inside.empty()) description["camera_is"] = inside;
        }
        write(".json", {bytes_of(json_text(description) + "\n")});
    }

    const Site* site_;
    const Terrain* terrain_;
    const Tracer* tracer_;
    const Sequence* sequence_;
    fs::path folder_;
    GroundHeight ground_;
    Labeller labeller_;
    RockRows rock_rows_;
    std::string common_recipe_;
};

}  // namespace

GroundHeight ground_of(const Tracer& tracer) {
    return [&tracer](dvec2 map, double detail_m) {
        return tracer.tiles().height_m(map, static_cast<float>(detail_m));
    };
}

SequenceReport render_sequence(const Site& site, const Terrain& terrain, const Tracer& tracer,
                               const Sequence& sequence, const fs::path& folder, Overwrite overwrite) {
    return SequenceWriter(site, terrain, tracer, sequence, folder).run(overwrite);
}

}  // namespace moonsite

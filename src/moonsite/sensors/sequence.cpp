#include "moonsite/sensors/sequence.h"

#include "moonsite/core/error.h"
#include "moonsite/core/parallel.h"
#include "moonsite/core/progress.h"
#include "moonsite/io/npy.h"
#include "moonsite/io/output_files.h"
#include "moonsite/io/png.h"
#include "moonsite/io/program.h"
#include "moonsite/sensors/coco.h"

namespace moonsite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SensorConfig, exposure_s, longest_exposure_s, f_number, blur_px,
                                   vignetting, motion_blur, pixel_um, quantum_efficiency, full_well_e,
                                   read_noise_e, dark_current_e_per_s, prnu, dsnu_e, gain_dn_per_e,
                                   black_level_dn, bits, colour, seed)

namespace {

constexpr const char* annotations_name = "annotations.json";

/// Those from `first` up to `end`, each with what its neighbours tell of it.
std::vector<RigPose> linked_poses(const Poses& poses, std::size_t first, std::size_t end) {
    if (first == end) return {};
    const std::size_t before = first - std::min<std::size_t>(first, 1);
    std::vector<RigPose> plain;
    for (std::size_t i = before; i < std::min(end + 1, poses.count); ++i) plain.push_back(poses.at(i));
    std::vector<RigPose> linked;
    for (std::size_t i = first - before; i < end - before; ++i)
        linked.push_back(with_neighbours(plain[i], i > 0 ? &plain[i - 1] : nullptr,
                                         i + 1 < plain.size() ? &plain[i + 1] : nullptr));
    return linked;
}

class SequenceWriter {
public:
    SequenceWriter(const Site& site, const Terrain& terrain, const Tracer& tracer, const Sequence& sequence,
                   fs::path folder)
        : sequence_(&sequence),
          settings_(&sequence.capture),
          folder_(std::move(folder)),
          renderer_(terrain, tracer, *settings_, wants(FrameLayer::rock) ? read_rock_rows(site) : RockRows()),
          data_set_(sequence.format, settings_->rig, sequence.poses),
          common_recipe_(Json{build_id(), instruction_set(), hash_of_file(site.folder() / "manifest.json"),
                              settings_->layers, settings_->quality.samples, settings_->quality.bounces,
                              settings_->automatic, bool(settings_->shaders),
                              settings_->rig.sensor.value_or(SensorConfig())}
                             .dump()) {}

    SequenceReport run(Overwrite overwrite) {
        // Refuse whatever can be refused, and find what is left to do.
        SequenceReport report{.notices = data_set_.notices()};
        const Poses& poses = sequence_->poses;
        const std::size_t cameras = settings_->rig.cameras.size();
        std::vector<fs::path> files;
        std::vector<RigPose> to_do;
        for (RigPose& pose : linked_poses(poses, sequence_->shard.first_of(poses.count),
                                          sequence_->shard.end_of(poses.count))) {
            if (is_finished(pose)) {
                report.kept += cameras;
                continue;
            }
            require_open_air(pose, report);
            report.written += cameras;
            std::ranges::move(files_of(pose), std::back_inserter(files));
            to_do.push_back(std::move(pose));
        }
        const std::vector<TextFile> index = data_set_.index_files();
        for (const TextFile& file : index) files.push_back(folder_ / file.path);
        if (is_annotated()) files.push_back(folder_ / annotations_name);
        require_free_space(folder_, static_cast<double>(to_do.size()) * bytes_per_pose());
        const OutputFiles out(files, overwrite);
        if (sequence_->format != DataFormat::frames) out.keep_one_ledger(folder_);

        for (const TextFile& file : index) out.write(folder_ / file.path, {bytes_of(file.text)});
        write_poses(out, to_do);
        if (is_annotated() && !write_annotations(out))
            report.notices.push_back(fmt::format("The last shard to finish will write {}", annotations_name));
        note_other_images(report);
        return report;
    }

private:
    bool wants(FrameLayer layer) const { return settings_->layers.contains(layer); }
    bool is_annotated() const {
        return sequence_->format != DataFormat::frames && wants(FrameLayer::features);
    }

    double bytes_per_pose() const {
        double per_pixel = wants(FrameLayer::image) ? 2 : 0;
        for (const FrameLayer layer : settings_->layers)
            per_pixel +=
                data_set_.is_picture(layer) ? 0 : format_of(layer).channels * format_of(layer).value_bytes;
        double bytes = 0;
        for (const RigCamera& camera : settings_->rig.cameras)
            bytes += per_pixel * camera.size.x * camera.size.y;
        return bytes;
    }

    fs::path file_of(const RigPose& pose, std::size_t camera, std::optional<FrameLayer> layer) const {
        return folder_ / data_set_.file_of(pose.number, camera, layer);
    }

    std::vector<fs::path> files_of(const RigPose& pose) const {
        std::vector<fs::path> files;
        for (std::size_t camera = 0; camera < settings_->rig.cameras.size(); ++camera) {
            files.push_back(file_of(pose, camera, {}));
            for (const FrameLayer layer : settings_->layers) files.push_back(file_of(pose, camera, layer));
        }
        return files;
    }

    /// A hash of all that decides a pose's files.
    std::string recipe_of(const RigPose& pose) const {
        Json all{pose.number, pose.gain.has_value()};
        for (const Scene& scene : renderer_.scenes_of(pose)) {
            all.push_back(
                {camera_json(scene), scene.mode, scene.grain, scene.sun.brightness, scene.earth.brightness});
            for (const Lamp& lamp : scene.lamps)
                all.push_back({lamp.position, lamp.axis, lamp.intensity_cd, lamp.beam_deg});
        }
        if (wants(FrameLayer::flow) && pose.next)
            all.push_back({pose.next->origin, pose.next->axes[0], pose.next->axes[1]});
        if (settings_->rig.sensor) all.push_back({pose.motion.velocity_m_per_s, pose.motion.spin_per_s});
        return hash_of({bytes_of(common_recipe_), bytes_of(all.dump())});
    }

    bool is_finished(const RigPose& pose) const {
        const std::string recipe = recipe_of(pose);
        return std::ranges::all_of(files_of(pose),
                                   [&](const fs::path& file) { return is_made_by(file, recipe); });
    }

    /// A listed pose can be mended. The rover drives over rocks and through props, so its frames are only
    /// marked.
    void require_open_air(const RigPose& pose, SequenceReport& report) const {
        if (!pose.place.empty()) return renderer_.require_open_air(pose, sequence_->poses.advice);
        const std::string fault = renderer_.obstruction_at(pose);
        if (!fault.empty()) report.notices.push_back(fmt::format("In frame {} {}", pose.number, fault));
    }

    /// Small frames are drawn side by side, so that no thread waits while another writes.
    void write_poses(const OutputFiles& out, const std::vector<RigPose>& poses) const {
        int pixels = 1;
        for (const RigCamera& camera : settings_->rig.cameras)
            pixels = std::max(pixels, camera.size.x * camera.size.y);
        const int lanes =
            settings_->shaders ? 1 : std::clamp(renderer_.pixels_at_once() / pixels, 1, thread_count());
        Progress progress("frames", poses.size());
        std::atomic<std::size_t> next = 0;
        const auto work = [&](std::size_t) {
            try {
                for (std::size_t i = next++; i < poses.size(); i = next++) {
                    Picture picture{out, poses[i], recipe_of(poses[i])};
                    for (; picture.camera < settings_->rig.cameras.size(); ++picture.camera)
                        open_arrays(picture, settings_->layers.begin());
                    progress.advance();
                }
            } catch (...) {
                next = poses.size();
                throw;
            }
        };
        lanes == 1 ? work(0) : parallel_for(lanes, work);
    }

    /// A pose's files, in the making.
    struct Picture {
        const OutputFiles& out;
        const RigPose& pose;
        std::string recipe;
        std::size_t camera = 0;
        std::optional<double> gain{};  ///< Once the first camera has set it.
        RowWriters arrays{};
    };

    /// Opens the file of each array from `layer` on, and with all of them open draws the frame.
    void open_arrays(Picture& picture, FrameLayers::const_iterator layer) const {
        if (layer == settings_->layers.end()) return draw(picture);
        const LayerFormat& format = format_of(*layer);
        if (format.channels == 0 || data_set_.is_picture(*layer))
            return open_arrays(picture, std::next(layer));
        const auto fill = [&](const fs::path& scratch) {
            OutputFile file(scratch);
            picture.arrays[*layer] = [&, is_first = true](const LayerArray& band) mutable {
                std::vector<int> shape = band.shape();
                shape[0] = settings_->rig.cameras[picture.camera].size.y;
                if (std::exchange(is_first, false))
                    file.write(bytes_of(npy_header(band.kind, band.value_bytes, shape)));
                file.write(band.pixels.bytes.span());
            };
            open_arrays(picture, std::next(layer));
            file.close();
        };
        picture.out.write_with(file_of(picture.pose, picture.camera, *layer), fill, picture.recipe);
    }

    void draw(Picture& picture) const {
        Capture capture =
            renderer_.capture_camera(picture.pose, picture.camera, picture.gain, picture.arrays);
        picture.gain = capture.gain;
        const auto write = [&](std::optional<FrameLayer> layer, const ByteChunks& chunks) {
            picture.out.write(file_of(picture.pose, picture.camera, layer), chunks, picture.recipe);
        };
        for (auto& [layer, array] : capture.arrays) {
            const Png png = layer == FrameLayer::image ? Png(array.pixels, array.value_bytes)
                                                       : Png(label_picture(layer, std::move(array)));
            write(layer, png.pieces());
        }
        if (wants(FrameLayer::features))
            write(FrameLayer::features, {bytes_of(capture.features.dump() + "\n")});
        write({}, {bytes_of(json_text(capture.description) + "\n")});
    }

    /// They may be an earlier run's, and are not ours to remove; but a reader that lists the folder finds
    /// them.
    void note_other_images(SequenceReport& report) const {
        if (sequence_->format == DataFormat::frames) return;
        const fs::path images = (folder_ / data_set_.file_of(0, 0, FrameLayer::image)).parent_path();
        std::set<fs::path> others;
        std::error_code absent;
        for (const auto& entry : fs::directory_iterator(images, absent)) {
            if (entry.path().extension() == ".png") others.insert(entry.path().filename());
        }
        for (std::size_t i = 0; i < sequence_->poses.count; ++i)
            others.erase(data_set_.file_of(i, 0, FrameLayer::image).filename());
        if (others.empty()) return;
        report.notices.push_back(
            fmt::format("{} also holds {} images that are not of this sequence, from {} on", images.string(),
                        others.size(), others.begin()->string()));
    }

    /// Does nothing, and returns false, while another shard has frames to finish.
    bool write_annotations(const OutputFiles& out) const {
        std::vector<CocoImage> images;
        for (const RigPose& pose : linked_poses(sequence_->poses, 0, sequence_->poses.count)) {
            const std::string recipe = recipe_of(pose);
            for (std::size_t camera = 0; camera < settings_->rig.cameras.size(); ++camera) {
                images.push_back({data_set_.file_of(pose.number, camera, FrameLayer::image),
                                  settings_->rig.cameras[camera].size,
                                  file_of(pose, camera, FrameLayer::features)});
                if (!is_made_by(images.back().features, recipe)) return false;
            }
        }
        out.write_with(folder_ / annotations_name,
                       [&](const fs::path& scratch) { write_coco(scratch, images); });
        return true;
    }

    const Sequence* sequence_;
    const CaptureSettings* settings_;
    fs::path folder_;
    RigRenderer renderer_;
    DataSet data_set_;
    std::string common_recipe_;
};

}  // namespace

SequenceReport render_sequence(const Site& site, const Terrain& terrain, const Tracer& tracer,
                               const Sequence& sequence, const fs::path& folder, Overwrite overwrite) {
    return SequenceWriter(site, terrain, tracer, sequence, folder).run(overwrite);
}

}  // namespace moonsite

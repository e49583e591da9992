// Where a sequence's files go, and the calibration, times and poses that each kind of data set keeps beside
// them. docs/datasets.md describes the layouts.
#pragma once

#include "moonsite/scene/poses.h"
#include "moonsite/sensors/layers.h"

namespace moonsite {

enum class DataFormat : std::uint8_t { frames, kitti, euroc, colmap };

/// Throws InputError.
DataFormat parse_data_format(std::string_view name);

FrameLayers default_layers(DataFormat format);

struct TextFile {
    fs::path path;
    std::string text;
};

/// Paths are within the sequence's folder. The rig must outlive it.
class DataSet {
public:
    /// Every format but `frames` describes the whole sequence, and so works out all its poses. Throws
    /// InputError if it cannot describe them, or the rig.
    DataSet(DataFormat format, const Rig& rig, const Poses& poses);

    /// Of a layer, or without one of the frame's description.
    fs::path file_of(std::size_t frame, std::size_t camera, std::optional<FrameLayer> layer) const;

    /// Whether a layer is stored as a PNG.
    bool is_picture(FrameLayer layer) const;

    /// The calibration, the times and the true poses.
    std::vector<TextFile> index_files() const;

    const std::vector<std::string>& notices() const { return notices_; }

private:
    struct Stop {
        Placement rig;
        std::int64_t microseconds;  ///< From the first.
    };

    void check_camera(const RigCamera& camera);
    void find_stops(const Poses& poses);
    std::string stem_of(std::size_t frame) const;
    std::vector<TextFile> kitti_files() const;
    std::vector<TextFile> euroc_files() const;
    std::vector<TextFile> colmap_files() const;

    DataFormat format_;
    const Rig* rig_;
    std::vector<Stop> stops_;
    std::int64_t first_unix_microseconds_ = 0;
    std::vector<std::string> notices_;
};

/// A layer of whole numbers as the pixels of a PNG, with 0 in the sky. A rock's number is red + 256 green +
/// 65536 blue, as in COCO's panoptic labels.
Image label_picture(FrameLayer layer, LayerArray array);

}  // namespace moonsite

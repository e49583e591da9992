// One pose of a rig, as arrays in memory. The commands' files and the library's frames are both these.
#pragma once

#include "moonsite/sensors/camera_json.h"
#include "moonsite/sensors/image_sensor.h"
#include "moonsite/sensors/layers.h"
#include "moonsite/sensors/open_air.h"

namespace moonsite {

inline constexpr int most_samples = 256;
inline constexpr int most_bounces = 8;

/// Draws a whole frame in place of the tracer, on the thread that asked for it.
using OtherRenderer = std::function<Frame(const Scene&)>;

struct CaptureSettings {
    Rig rig{};
    Scene setting{};  ///< Gives each frame its lamp, mode and switches; its gain counts unless `automatic`.
    bool automatic = true;
    FrameLayers layers = default_layers();
    Quality quality{};
    OtherRenderer
        shaders{};  ///< If set, it draws the frames, and they are shown as OpenSpace would show them.
};

/// With the site's default for what is not given. Throws InputError past `most_samples` or `most_bounces`.
Quality quality_of(std::optional<int> samples, std::optional<int> bounces, const LightConfig& light);

/// From "auto", or a number of stops; the rig must be set already. Throws InputError.
void set_exposure(CaptureSettings& settings, std::string_view exposure);

/// What one camera saw.
struct Capture {
    std::string camera;
    double gain = 1;
    std::map<FrameLayer, LayerArray> arrays{};
    Json features{};     ///< Null unless that layer is wanted.
    Json description{};  ///< The frame's .json.
};

/// Takes the bands of some layers from the top down, so that a huge frame need not be held.
using RowWriters = std::map<FrameLayer, std::function<void(const LayerArray& band)>>;

/// Any thread may call any member. The terrain and the tracer must outlive it.
class RigRenderer {
public:
    /// Throws InputError if the shaders are to draw what they cannot.
    RigRenderer(const Terrain& terrain, const Tracer& tracer, CaptureSettings settings, RockRows rock_rows);

    const CaptureSettings& settings() const { return settings_; }

    /// One for each camera.
    std::vector<Scene> scenes_of(const RigPose& pose) const;
    std::vector<Capture> capture(const RigPose& pose) const;

    /// The first camera sets the exposure, and each of the others is given its `gain`. Layers that have a
    /// writer are not kept.
    Capture capture_camera(const RigPose& pose, std::size_t index, std::optional<double> gain,
                           const RowWriters& writers = {}) const;

    /// Such as "the camera is 0.100 m inside the ground"; empty if every camera is in the open.
    std::string obstruction_at(const RigPose& pose) const;

    /// Throws InputError with that, between the pose's place and `advice`.
    void require_open_air(const RigPose& pose, std::string_view advice = "") const;

    /// A larger frame is drawn in bands of about this many pixels, which bounds its memory.
    int pixels_at_once() const { return settings_.quality.bounces > 0 ? 400'000 : 1'100'000; }

private:
    bool wants(FrameLayer layer) const { return settings_.layers.contains(layer); }
    std::vector<Scene> scenes_from(const RigPose& pose, const Placement& rig) const;
    Tone tone() const;
    int band_rows(const Camera& camera) const;
    Frame render_band(const Scene& scene, const Quality& quality, int first_row) const;
    double first_gain(const RigPose& pose, Scene scene, const Frame& first_band) const;
    Raster<vec3> swept_radiance(const RigPose& pose, std::size_t camera, double exposure_s,
                                double sweep_px) const;

    const Terrain* terrain_;
    const Tracer* tracer_;
    CaptureSettings settings_;
    RockRows rock_rows_;
    std::optional<ImageSensor> sensor_;
    GroundHeight ground_;
    Labeller labeller_;
};

}  // namespace moonsite

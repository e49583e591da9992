// Moonsite's terrain, cameras and lidar from your own program. Lengths are metres. x is east and y north of
// the site, and heights are above the 1737.4 km sphere. Failures throw std::runtime_error, with a message for
// the user.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace moonsite::api {

/// A setting, a key of a rig or a column of a pose, with its value as a file would have it.
struct Key {
    Key(std::string key_name, std::string text);
    Key(std::string key_name, double number);

    std::string name;
    std::string value;
};

using Keys = std::vector<Key>;

struct Window {
    double west;
    double south;
    double east;
    double north;
};

/// The values that `export-terrain --type float64` writes for the same window and resolution.
struct Heights {
    int columns;
    int rows;
    Window bounds;               ///< Of the pixels' outer edges. Values are at their centres.
    std::vector<double> values;  ///< Row by row from the north-west corner.
};

struct SurfacePoint {
    double height;
    std::array<double, 3> normal;  ///< A unit vector in the map's axes: east, north, up.
};

struct Crater {
    std::uint64_t id;
    double x;
    double y;
    double diameter;  ///< Rim to rim, at formation.
    double depth;     ///< Rim to floor, at formation.
    double age_myr;
    double wear;  ///< Diffusivity * age / diameter^2.
};

struct Rock {
    std::uint64_t id;
    double x;
    double y;
    double diameter;
    double height;  ///< Above the ground.
};

/// The Sun or the Earth, from the site's origin.
struct Body {
    double azimuth_deg;  ///< Clockwise from north.
    double elevation_deg;
    double distance_km;
    double visible;  ///< The part of its disk that is above the rover's skyline, and is not eclipsed.
};

struct Sky {
    std::string utc;
    Body sun;
    Body earth;
};

/// gen-terrain's options, by the same names. Empty means not given.
struct SiteOptions {
    std::string preset{};
    std::string seed{};
    std::string site{};  ///< "LAT,LON" or a name.
    std::filesystem::path config{};
    std::vector<std::string> dems{};  ///< "FILE", "URL" or "auto", with any ",option=value".
    std::vector<std::string> albedo{};
    Keys settings{};
};

/// Any thread may call any member. Copies share one cache.
class Site {
public:
    /// A folder that `gen-terrain` made.
    explicit Site(const std::filesystem::path& folder);

    /// In memory. It gives the same results as the folder that `gen-terrain` would make.
    static Site create(const SiteOptions& options);

    double latitude_deg() const;
    double longitude_deg() const;

    /// Of the ground at the site itself, where site axes have their origin.
    double origin_height() const;

    /// With rocks. At most 16,384 pixels a side.
    Heights heights(const Window& window, double resolution) const;

    /// Whether `export-terrain` finds Float32 too coarse for heights of that resolution.
    bool needs_float64(double resolution) const;

    /// Bilinear between the texels of that resolution, which is the surface that OpenSpace draws from them.
    SurfacePoint at(double x, double y, double resolution) const;

    /// The same for `count` points. Those that are near each other share the work.
    std::vector<SurfacePoint> at(const double* x, const double* y, std::size_t count,
                                 double resolution) const;

    /// Those centred in the window, up to 50 million.
    std::vector<Crater> craters(const Window& window, double min_diameter) const;
    std::vector<Rock> rocks(const Window& window, double min_diameter) const;

    /// Each time is UTC, "morning", "noon", "evening", "night", or a range "START/END/STEP".
    std::vector<Sky> sky(const std::vector<std::string>& times) const;

    /// These write what `gen-terrain` and `export-terrain` write, and return what those print. Only with
    /// `force` is a file replaced that Moonsite did not write. An option is named as in `{"min_diameter",
    /// 0.3}`.
    std::string save(const std::filesystem::path& folder, bool force = false) const;
    std::string export_to(const std::filesystem::path& out, const Keys& options = {},
                          bool force = false) const;

private:
    friend class Camera;
    friend class Lidar;

    struct State;
    explicit Site(std::shared_ptr<const State> state) : state_(std::move(state)) {}

    std::shared_ptr<const State> state_;
};

/// The values of a layer as its .npy file has them: packed, top row first.
struct Array {
    char kind;  ///< 'f' for floating point, or 'u' for unsigned.
    int value_bytes;
    std::vector<int> shape;  ///< Rows and columns, and channels if there are several.
    std::shared_ptr<void> values;

    /// Throws std::invalid_argument unless the values are of type `T`.
    template <class T>
    const T* data() const {
        if (sizeof(T) != static_cast<std::size_t>(value_bytes) ||
            std::is_floating_point_v<T> != (kind == 'f'))
            throw std::invalid_argument("the array's values are of another type");
        return static_cast<const T*>(values.get());
    }
};

/// What one camera of a rig saw.
struct Frame {
    std::string camera;                   ///< Its name, such as "left".
    std::map<std::string, Array> layers;  ///< By their names in --layers.
    std::string description;              ///< The text of the frame's .json.
    std::string features;                 ///< That of its _features.json, if that layer was asked for.
};

/// render-view's options, by the same names. Empty means not given.
struct CameraOptions {
    std::vector<std::filesystem::path> files{};  ///< --camera: a rig, or calibrations.
    std::string layers{};
    std::optional<int> samples{};
    std::optional<int> bounces{};
    std::string exposure{};
    std::string time{};  ///< Of a pose without `utc`.
};

/// A frame's place in a sequence.
struct Step {
    std::optional<std::size_t> number{};  ///< It seeds the noise. By default, frames are counted from 0.
    Keys next{};                          ///< The pose that flow and motion blur lead to.
    Keys previous{};                      ///< For motion blur in a frame that has no next.
};

/// A rig of one or more cameras. Any thread may render. Copies share one cache, and the count of frames.
class Camera {
public:
    /// `rig` holds the keys of a rig's file, which apply after `options.files`.
    explicit Camera(const Site& site, const Keys& rig = {}, const CameraOptions& options = {});

    /// What `render-view` would say of the rig, since its user might not expect it.
    std::vector<std::string> notices() const;

    /// A frame from each camera, given a row of a table of poses: `{{"x_m", 40}, {"y_m", 0}, {"heading_deg",
    /// 0}}`.
    std::vector<Frame> render(const Keys& pose, const Step& step = {}) const;

private:
    struct State;
    std::shared_ptr<State> state_;
};

struct Scan {
    /// Float32, by row and column of the pattern: x, y, z, range, intensity, class, rock and prop. A ray that
    /// met nothing has class 0, and NaN for the rest.
    Array returns;
    std::string description;  ///< The text of the scan's .json.

    /// As .ply or .npy, by the extension.
    void save(const std::filesystem::path& file, bool force = false) const;
};

/// Any thread may scan. Copies share one cache.
class Lidar {
public:
    /// `keys` are those of a lidar's file, and apply after `file`.
    explicit Lidar(const Site& site, const Keys& keys = {}, const std::filesystem::path& file = {});

    /// At a pose as `Camera::render` takes it. The time changes nothing.
    Scan scan(const Keys& pose) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// Whether a failure was one of input, which the user can mend, and not one of the machine.
bool is_bad_input(const std::exception& failure);

/// Runs `work` on at most `threads` other threads, or with 0 one for each core, while this thread calls
/// `watch` fifty times a second. If `watch` throws, the calls in `work` stop, and that exception is thrown
/// here. Sites, cameras and lidars stay usable.
void run_watched(int threads, const std::function<void()>& work, const std::function<void()>& watch);

}  // namespace moonsite::api
#pragma GCC visibility pop

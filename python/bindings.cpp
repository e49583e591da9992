// moonsite._core: the installed header, member for member. The package round it turns buffers into NumPy
// arrays, so one build serves every release of NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <atomic>

#include <moonsite/moonsite.h>

namespace {

namespace py = pybind11;
using namespace moonsite::api;
using std::filesystem::path;
using Pairs = std::vector<std::pair<std::string, std::string>>;
using Corners = std::array<double, 4>;

std::atomic<int> most_threads = 0;

/// Runs `work` without the GIL. Python's signal handlers still run, and if one raises, the work stops.
template <class Work>
auto released(const Work& work) {
    std::optional<decltype(work())> result;
    const py::gil_scoped_release unlocked;
    const auto check_signals = [] {
        const py::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    };
    run_watched(most_threads, [&] { result.emplace(work()); }, check_signals);
    return std::move(*result);
}

/// File names need not be UTF-8, and messages quote them.
py::str text_of(const std::string& bytes) {
    return py::reinterpret_steal<py::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

void translate(std::exception_ptr thrown) {
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const py::builtin_exception&) {
        throw;
    } catch (const std::runtime_error& failure) {
        PyErr_SetObject(is_bad_input(failure) ? PyExc_ValueError : PyExc_OSError,
                        text_of(failure.what()).ptr());
    }
}

Keys keys_of(const Pairs& pairs) {
    Keys keys;
    for (const auto& [name, value] : pairs) keys.emplace_back(name, value);
    return keys;
}

Window window_of(const Corners& corners) {
    return {corners[0], corners[1], corners[2], corners[3]};
}

/// The library's memory, lent to NumPy without a copy.
struct Buffer {
    std::shared_ptr<void> values;
    std::string format;
    py::ssize_t value_bytes;
    std::vector<py::ssize_t> shape;

    py::buffer_info info() const {
        std::vector<py::ssize_t> strides(shape.size(), value_bytes);
        for (std::size_t axis = shape.size() - 1; axis > 0; --axis)
            strides[axis - 1] = strides[axis] * shape[axis];
        return {values.get(), value_bytes, format, std::ssize(shape), shape, strides};
    }
};

Buffer buffer_of(const Array& array) {
    const char* format = array.kind == 'f'        ? "f"
                         : array.value_bytes == 1 ? "B"
                         : array.value_bytes == 2 ? "H"
                                                  : "I";
    return {array.values, format, array.value_bytes, {array.shape.begin(), array.shape.end()}};
}

template <class Value>
Buffer buffer_of(std::vector<Value> values, std::vector<py::ssize_t> shape) {
    const auto owner = std::make_shared<std::vector<Value>>(std::move(values));
    return {{owner, owner->data()}, py::format_descriptor<Value>::format(), sizeof(Value), std::move(shape)};
}

/// One field of each row.
template <class Row, class Field>
Buffer column(const std::vector<Row>& rows, const Field& field) {
    std::vector<std::decay_t<std::invoke_result_t<Field, const Row&>>> values(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) values[i] = std::invoke(field, rows[i]);
    return buffer_of(std::move(values), {std::ssize(rows)});
}

using Columns = std::vector<std::pair<std::string, Buffer>>;

py::tuple at(const Site& site, const py::buffer& x, const py::buffer& y, double resolution) {
    const py::buffer_info xs = x.request();
    const py::buffer_info ys = y.request();
    for (const py::buffer_info* list : {&xs, &ys}) {
        if (list->format != "d" || list->ndim != 1 || list->size != xs.size ||
            (list->size > 1 && list->strides[0] != sizeof(double)))
            throw py::type_error("x and y must be packed lists of float64, of one length");
    }
    const std::vector<SurfacePoint> points = released([&] {
        return site.at(static_cast<const double*>(xs.ptr), static_cast<const double*>(ys.ptr), xs.size,
                       resolution);
    });
    std::vector<double> normals;
    normals.reserve(3 * points.size());
    for (const SurfacePoint& point : points)
        normals.insert(normals.end(), point.normal.begin(), point.normal.end());
    return py::make_tuple(column(points, &SurfacePoint::height), buffer_of(std::move(normals), {xs.size, 3}));
}

Columns craters(const Site& site, const Corners& window, double min_diameter) {
    const std::vector<Crater> rows = released([&] { return site.craters(window_of(window), min_diameter); });
    return {{"x_m", column(rows, &Crater::x)},
            {"y_m", column(rows, &Crater::y)},
            {"diameter_m", column(rows, &Crater::diameter)},
            {"fresh_depth_m", column(rows, &Crater::depth)},
            {"wear", column(rows, &Crater::wear)},
            {"age_myr", column(rows, &Crater::age_myr)},
            {"id", column(rows, &Crater::id)}};
}

Columns rocks(const Site& site, const Corners& window, double min_diameter) {
    const std::vector<Rock> rows = released([&] { return site.rocks(window_of(window), min_diameter); });
    return {{"x_m", column(rows, &Rock::x)},
            {"y_m", column(rows, &Rock::y)},
            {"diameter_m", column(rows, &Rock::diameter)},
            {"height_m", column(rows, &Rock::height)},
            {"id", column(rows, &Rock::id)}};
}

py::tuple sky(const Site& site, const std::vector<std::string>& times) {
    const std::vector<Sky> rows = released([&] { return site.sky(times); });
    py::list utc;
    for (const Sky& row : rows) utc.append(row.utc);
    Columns columns;
    for (const auto& [prefix, body] : {std::pair("sun_", &Sky::sun), std::pair("earth_", &Sky::earth)}) {
        for (const auto& [name, field] :
             {std::pair("azimuth_deg", &Body::azimuth_deg), std::pair("elevation_deg", &Body::elevation_deg),
              std::pair("distance_km", &Body::distance_km), std::pair("visible", &Body::visible)}) {
            const auto value = [of = body, part = field](const Sky& row) { return row.*of.*part; };
            columns.emplace_back(std::string(prefix) + name, column(rows, value));
        }
    }
    return py::make_tuple(utc, columns);
}

void bind_site(py::module_& module) {
    py::class_<Site>(module, "Site")
        .def(py::init([](const path& folder) { return released([&] { return Site(folder); }); }))
        .def_static("create",
                    [](const std::string& preset, const std::string& seed, const std::string& place,
                       const std::optional<path>& config, const std::vector<std::string>& dems,
                       const std::vector<std::string>& albedo, const Pairs& settings) {
                        return released([&] {
                            return Site::create({preset, seed, place, config.value_or(path()), dems, albedo,
                                                 keys_of(settings)});
                        });
                    })
        .def("latitude_deg", &Site::latitude_deg)
        .def("longitude_deg", &Site::longitude_deg)
        .def("origin_height", &Site::origin_height)
        .def("needs_float64", &Site::needs_float64)
        .def("heights",
             [](const Site& site, const Corners& window, double resolution) {
                 Heights heights = released([&] { return site.heights(window_of(window), resolution); });
                 return buffer_of(std::move(heights.values), {heights.rows, heights.columns});
             })
        .def("at", at)
        .def("craters", craters)
        .def("rocks", rocks)
        .def("sky", sky)
        .def("save", [](const Site& site, const path& folder,
                        bool force) { return text_of(released([&] { return site.save(folder, force); })); })
        .def("export", [](const Site& site, const path& out, const Pairs& options, bool force) {
            return text_of(released([&] { return site.export_to(out, keys_of(options), force); }));
        });
}

void bind_camera(py::module_& module) {
    py::class_<Frame>(module, "Frame")
        .def_readonly("camera", &Frame::camera)
        .def_readonly("description", &Frame::description)
        .def_readonly("features", &Frame::features)
        .def("layers", [](const Frame& frame) {
            Columns layers;
            for (const auto& [name, array] : frame.layers) layers.emplace_back(name, buffer_of(array));
            return layers;
        });
    py::class_<Camera>(module, "Camera")
        .def(py::init([](const Site& site, const Pairs& rig, const std::vector<path>& files,
                         const std::string& layers, std::optional<int> samples, std::optional<int> bounces,
                         const std::string& exposure, const std::string& time) {
            return released([&] {
                return Camera(site, keys_of(rig), {files, layers, samples, bounces, exposure, time});
            });
        }))
        .def("notices", &Camera::notices)
        .def("render", [](const Camera& camera, const Pairs& pose, std::optional<std::size_t> number,
                          const Pairs& next, const Pairs& previous) {
            return released(
                [&] { return camera.render(keys_of(pose), {number, keys_of(next), keys_of(previous)}); });
        });
}

void bind_lidar(py::module_& module) {
    py::class_<Scan>(module, "Scan")
        .def_readonly("description", &Scan::description)
        .def("returns", [](const Scan& scan) { return buffer_of(scan.returns); })
        .def("save", &Scan::save, py::call_guard<py::gil_scoped_release>());
    py::class_<Lidar>(module, "Lidar")
        .def(py::init([](const Site& site, const Pairs& keys, const std::optional<path>& file) {
            return released([&] { return Lidar(site, keys_of(keys), file.value_or(path())); });
        }))
        .def("scan", [](const Lidar& lidar, const Pairs& pose) {
            return released([&] { return lidar.scan(keys_of(pose)); });
        });
}

}  // namespace

PYBIND11_MODULE(_core, module) {
    py::register_local_exception_translator(translate);
    module.attr("version") = MOONSITE_VERSION;
    module.def("set_threads", [](int count) { most_threads = count; });
    py::class_<Buffer>(module, "Buffer", py::buffer_protocol()).def_buffer([](const Buffer& buffer) {
        return buffer.info();
    });
    bind_site(module);
    bind_camera(module);
    bind_lidar(module);
}

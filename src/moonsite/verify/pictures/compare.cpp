#include "moonsite/verify/pictures/compare.h"

#include "moonsite/core/error.h"
#include "moonsite/core/raster.h"
#include "moonsite/core/text.h"
#include "moonsite/io/png.h"
#include "moonsite/verify/pictures/expected_view.h"
#include "moonsite/verify/report/html.h"

namespace moonsite {
namespace {

fs::path screenshot_in(const fs::path& folder, std::size_t number) {
    return folder / fmt::format("OpenSpace_{:06}.png", number);
}

/// OpenGL need only place a vertex to 1/256 pixel, so a driver's rays may be off by half that.
constexpr double ray_tolerance_px = 1.0 / 512;
constexpr int grey_tolerance = 3;

/// The shaders' globe is a map of the terrain, so only means over blocks can agree.
constexpr int blocks_down = 18;
constexpr int block_tolerance = 10;

using Expected = Raster<ExpectedPixel>;

/// Shares of the tracer's ground pixels.
struct Evidence {
    double agreeing = 0;
    double drawn = 0;    ///< Not black in the screenshot, whether on our ground or in our sky.
    double stray = 0;    ///< The same, in our sky.
    double magenta = 0;  ///< The shader's sign that an image is missing.
    double tinted = 0;   ///< Far from grey.
    Mode mode = Mode::full;

    bool passed() const {
        return agreeing >= 0.99 && stray < 0.01 && (mode != Mode::levels || tinted > 0.01);
    }
};

glm::ivec3 colour_at(const Image& image, int x, int y) {
    return {image.pixel(x, y)[0], image.pixel(x, y)[1], image.pixel(x, y)[2]};
}

/// By how many grey levels each channel is above its range, or if negative below it.
glm::ivec3 excess(const glm::ivec3& colour, const ExpectedPixel& expected) {
    return colour - glm::clamp(colour, glm::ivec3(expected.low), glm::ivec3(expected.high));
}

/// The ground pixels that lie in blocks whose mean colour is right.
double agreeing_pixels(const Expected& expected, const Image& theirs, int block_side, int tolerance) {
    double agreeing = 0;
    for_each_texel({0, 0, ceil_div(theirs.width, block_side), ceil_div(theirs.height, block_side)},
                   [&](int i, int j) {
                       dvec3 sum(0);
                       double count = 0;
                       const Window block{i * block_side, j * block_side, block_side, block_side};
                       for_each_texel(block.clipped(expected.window()), [&](int x, int y) {
                           if (expected.at(x, y).kind != ExpectedPixel::Kind::ground) return;
                           sum += excess(colour_at(theirs, x, y), expected.at(x, y));
                           ++count;
                       });
                       // A block that the limb only grazes is judged as if the rest of it were right.
                       if (glm::all(glm::lessThanEqual(glm::abs(sum), dvec3(tolerance * square(block_side)))))
                           agreeing += count;
                   });
    return agreeing;
}

Evidence examine(const View& view, const Expected& expected, const Image& theirs) {
    Evidence e{.agreeing = view.pose.from_orbit
                               ? agreeing_pixels(expected, theirs, ceil_div(theirs.height, blocks_down),
                                                 block_tolerance)
                               : agreeing_pixels(expected, theirs, 1, grey_tolerance),
               .mode = view.mode};
    double ground = 0;
    for_each_texel(expected.window(), [&](int x, int y) {
        const glm::ivec3 c = colour_at(theirs, x, y);
        const bool black = std::max({c.r, c.g, c.b}) <= grey_tolerance;
        e.drawn += black ? 0 : 1;
        e.magenta += c.r > 240 && c.g < 10 && c.b > 240 ? 1 : 0;
        e.stray += expected.at(x, y).kind == ExpectedPixel::Kind::sky && !black ? 1 : 0;
        if (expected.at(x, y).kind != ExpectedPixel::Kind::ground) return;
        ++ground;
        e.tinted += std::max({c.r, c.g, c.b}) > 1.5 * std::min({c.r, c.g, c.b}) + grey_tolerance ? 1 : 0;
    });
    if (ground == 0) e.agreeing = 1;
    for (double* share : {&e.agreeing, &e.drawn, &e.stray, &e.magenta, &e.tinted})
        *share /= std::max(ground, 1.0);
    return e;
}

/// Lets each pixel have any colour between those that its ray gives when moved toward each corner.
void allow_for_shifts(const Stage& stage, const View& view, Expected& expected) {
    const ivec2 size(expected.window().width, expected.window().height);
    for (const dvec2 corner : {dvec2(1, 1), dvec2(-1, 1), dvec2(1, -1), dvec2(-1, -1)}) {
        const Expected shifted = expected_view(stage, view, size, corner * ray_tolerance_px);
        for_each_texel(expected.window(), [&](int x, int y) {
            ExpectedPixel& pixel = expected.at(x, y);
            pixel.low = glm::min(pixel.low, shifted.at(x, y).low);
            pixel.high = glm::max(pixel.high, shifted.at(x, y).high);
        });
    }
}

/// The newest run's facts. Its script can make only folders, so each is one named "KEY=VALUE;".
std::map<std::string, std::string> read_report(const fs::path& screenshots) {
    fs::path newest;
    for (const fs::path& entry : fs::directory_iterator(screenshots)) {
        if (entry.filename().string().starts_with("report_")) newest = std::max(newest, entry);
    }
    std::map<std::string, std::string> facts;
    std::error_code none;
    for (const fs::path& entry : fs::directory_iterator(newest, none)) {
        const std::string name = entry.filename();
        const std::size_t equals = name.find('=');
        if (equals != std::string::npos && name.ends_with(';'))
            facts[name.substr(0, equals)] = name.substr(equals + 1, name.size() - equals - 2);
    }
    return facts;
}

/// Two false-colour views tell the causes apart. The lamp's phase bands depend on no light but only on camera
/// and ground, and only the site's own shader tints the levels.
std::string likely_cause(const Evidence& view, const std::vector<Evidence>& all) {
    const auto in_mode = [&](Mode mode) {
        const auto found = std::ranges::find(all, mode, &Evidence::mode);
        return found == all.end() ? view : *found;
    };
    const Evidence bands = in_mode(Mode::lamp_phase);
    const Evidence levels = in_mode(Mode::levels);
    if (view.magenta > 0.5)
        return "the model's images did not load; the GPU may lack the memory or the texture size";
    if (bands.drawn < 1e-3 || (levels.drawn > 0.05 && levels.tinted < 1e-3))
        return "shader not loaded; see OpenSpace's log";
    if (!bands.passed())
        return "camera moved, or this is other ground. Check the site, the seed and an 80 degree flat window";
    return "wrong light direction or exposure: the outline is right and the shading is not";
}

Image side_by_side(const Image& theirs, const Expected& expected) {
    const int stride = ceil_div(theirs.width, 640);
    const ivec2 size(ceil_div(theirs.width, stride), ceil_div(theirs.height, stride));
    Image strip(3 * size.x, size.y, 3);
    for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
        const glm::ivec3 colour = colour_at(theirs, x * stride, y * stride);
        const ExpectedPixel& pixel = expected.at(x * stride, y * stride);
        const glm::ivec3 error =
            pixel.kind == ExpectedPixel::Kind::unknown ? glm::ivec3(0) : excess(colour, pixel);
        for (int c = 0; c < 3; ++c) {
            strip.pixel(x, y)[c] = static_cast<std::uint8_t>(colour[c]);
            strip.pixel(size.x + x, y)[c] = static_cast<std::uint8_t>(colour[c] - error[c]);
            strip.pixel(2 * size.x + x, y)[c] =
                static_cast<std::uint8_t>(std::min(16 * std::abs(error[c]), 255));
        }
    });
    return strip;
}

}  // namespace

fs::path find_screenshots(const fs::path& folder) {
    if (fs::exists(screenshot_in(folder, 0))) return folder;
    fs::path newest;
    const auto time_of = [](const fs::path& run) { return fs::last_write_time(screenshot_in(run, 0)); };
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder / "screenshots", none)) {
        const fs::path& run = entry.path();
        if (!run.string().ends_with(BundleNames::self_test_suffix) || !fs::exists(screenshot_in(run, 0)))
            continue;
        if (newest.empty() || time_of(run) > time_of(newest)) newest = run;
    }
    if (newest.empty())
        throw InputError(
            "{} has no screenshots of a self-test; install it with make-assets --self-test, and run that "
            "profile",
            folder.string());
    return newest;
}

Comparison compare_screenshots(const Site& site, const fs::path& screenshots) {
    const auto load = [&](std::size_t number) {
        const fs::path path = screenshot_in(screenshots, number);
        return decode_png(MappedFile(path).bytes(), path.string(), 3);
    };
    const Image first = load(0);
    const Stage stage(site);
    const std::vector<std::string>& ids = stage.viewer.ids();
    std::vector<Evidence> evidence;
    std::vector<Image> strips;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Image theirs = load(i);
        if (theirs.width != first.width || theirs.height != first.height)
            throw InputError("the screenshots in {} are not all of one size", screenshots.string());
        const View& view = stage.plan(ids[i]);
        Expected expected = expected_view(stage, view, {first.width, first.height});
        // Shifts take four more frames, and can only help at edges.
        const Evidence unshifted = examine(view, expected, theirs);
        if (!unshifted.passed() && unshifted.agreeing > 0.8 && !view.pose.from_orbit)
            allow_for_shifts(stage, view, expected);
        evidence.push_back(examine(view, expected, theirs));
        strips.push_back(side_by_side(theirs, expected));
    }

    std::map<std::string, std::string> report = read_report(screenshots);
    const std::string renderer =
        fmt::format("Drawn at {} x {} by {}", first.width, first.height,
                    report.contains("renderer") ? report["renderer"] : "an unknown renderer");
    Comparison result;
    std::string figures =
        fmt::format("<p>{}. From left to right: OpenSpace, the tracer, and 16 times their difference.</p>\n",
                    escape_html(renderer));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const bool passed = evidence[i].passed();
        const bool in_blocks = stage.plan(ids[i]).pose.from_orbit;
        const std::string line =
            fmt::format("{} {}  {:6.2f} % of the ground within {} grey levels{}{}{}", ids[i],
                        passed ? "pass" : "FAIL", 100 * evidence[i].agreeing,
                        in_blocks ? block_tolerance : grey_tolerance, in_blocks ? ", in blocks" : "",
                        report.contains(ids[i]) ? "; " + report[ids[i]] + " ms a frame" : "",
                        passed ? "" : "; " + likely_cause(evidence[i], evidence));
        result.passed = result.passed && passed;
        result.table += line + "\n";
        figures += figure_html(strips[i], line);
    }
    result.table += renderer + "\n";
    result.html = page_html(
        result.passed ? "OpenSpace draws this site as expected" : "OpenSpace draws this site differently",
        figures);
    return result;
}

}  // namespace moonsite

#include "moonsite/verify/pictures/compare.h"

#include "moonsite/core/error.h"
#include "moonsite/core/raster.h"
#include "moonsite/io/png.h"
#include "moonsite/scene/views.h"
#include "moonsite/verify/report/html.h"

namespace moonsite {
namespace {

fs::path screenshot_in(const fs::path& folder, std::size_t number) {
    return folder / fmt::format("OpenSpace_{:06}.png", number);
}

/// Shares of our ground pixels.
struct Evidence {
    double agreeing = 0;
    double drawn = 0;    ///< Not black in the screenshot, whether on our ground or in our sky.
    double stray = 0;    ///< The same, in our sky.
    double magenta = 0;  ///< The shader's sign that an image is missing.
    double tinted = 0;   ///< Far from grey.
    Mode mode = Mode::full;

    bool passed() const { return agreeing >= 0.99 && stray < 0.01; }
};

Evidence examine(const Picture& picture, const Image& ours, const Image& theirs) {
    Evidence e;
    double ground = 0;
    for_each_texel({0, 0, ours.width, ours.height}, [&](int x, int y) {
        const auto colour = [&](const Image& image) {
            return glm::ivec3(image.pixel(x, y)[0], image.pixel(x, y)[1], image.pixel(x, y)[2]);
        };
        const glm::ivec3 a = colour(ours);
        const glm::ivec3 b = colour(theirs);
        const bool black = std::max({b.r, b.g, b.b}) <= 3;
        e.drawn += black ? 0 : 1;
        e.magenta += b.r > 240 && b.g < 10 && b.b > 240 ? 1 : 0;
        if (!picture.is_ground(x, y)) {
            e.stray += black ? 0 : 1;
            return;
        }
        ++ground;
        e.agreeing += glm::all(glm::lessThanEqual(glm::abs(a - b), glm::ivec3(3))) ? 1 : 0;
        e.tinted += std::max({b.r, b.g, b.b}) > 2 * std::min({b.r, b.g, b.b}) ? 1 : 0;
    });
    for (double* share : {&e.agreeing, &e.drawn, &e.stray, &e.magenta, &e.tinted})
        *share /= std::max(ground, 1.0);
    return e;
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

Image side_by_side(const Image& left, const Image& right) {
    const int stride = ceil_div(left.width, 640);
    const ivec2 size(ceil_div(left.width, stride), ceil_div(left.height, stride));
    Image strip(3 * size.x, size.y, 3);
    for_each_texel({0, 0, size.x, size.y}, [&](int x, int y) {
        for (int c = 0; c < 3; ++c) {
            const std::uint8_t a = strip.pixel(x, y)[c] = left.pixel(x * stride, y * stride)[c];
            const std::uint8_t b = strip.pixel(size.x + x, y)[c] = right.pixel(x * stride, y * stride)[c];
            strip.pixel(2 * size.x + x, y)[c] =
                static_cast<std::uint8_t>(std::min(16 * std::abs(a - b), 255));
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

Comparison compare_screenshots(InstalledViews& viewer, const fs::path& screenshots) {
    const auto load = [&](std::size_t number) {
        const fs::path path = screenshot_in(screenshots, number);
        return decode_png(MappedFile(path).bytes(), path.string(), 3);
    };
    const Image first = load(0);
    Renderer renderer({.size = {first.width, first.height}});
    const std::vector<std::string>& ids = viewer.ids();
    std::vector<Evidence> evidence;
    std::vector<Image> strips;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Image theirs = load(i);
        if (theirs.width != first.width || theirs.height != first.height)
            throw InputError("the screenshots in {} are not all of one size", screenshots.string());
        const EngineState state = viewer.state(ids[i]);
        const Picture picture = renderer.draw(state);
        const Image ours = picture.displayed();
        evidence.push_back(examine(picture, ours, theirs));
        evidence.back().mode = decode(state).mode;
        strips.push_back(side_by_side(theirs, ours));
    }

    Comparison result;
    std::string figures =
        "<p>From left to right: OpenSpace, render-view, and 16 times their difference.</p>\n";
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const bool passed = evidence[i].passed();
        const std::string line = fmt::format("{} {}  {:6.2f} % of the ground within 3 grey levels{}", ids[i],
                                             passed ? "pass" : "FAIL", 100 * evidence[i].agreeing,
                                             passed ? "" : "; " + likely_cause(evidence[i], evidence));
        result.passed = result.passed && passed;
        result.table += line + "\n";
        figures += figure_html(strips[i], line);
    }
    result.html = page_html(
        result.passed ? "OpenSpace draws this site as expected" : "OpenSpace draws this site differently",
        figures);
    return result;
}

}  // namespace moonsite

#include "moonsite/verify/report/plot.h"

#include <fmt/format.h>

#include <array>

#include "moonsite/core/grid.h"
#include "moonsite/verify/report/html.h"

namespace moonsite {
namespace {

constexpr Bounds frame{{64, 14}, {528, 350}};

bool is_shown(dvec2 point) {
    return point.x > 0 && point.y > 0;
}

dvec2 decades(dvec2 point) {
    return {std::log10(point.x), std::log10(point.y)};
}

std::string power_of_ten(int exponent) {
    if (std::abs(exponent) <= 3) return fmt::format("{:g}", std::pow(10.0, exponent));
    return fmt::format(R"(10<tspan dy="-5" font-size="9">{}</tspan>)", exponent);
}

}  // namespace

std::string plot_svg(const Plot& plot) {
    Bounds range{dvec2(1e9), dvec2(-1e9)};
    for (const Series& series : plot.series) {
        for (const dvec2 point : series.points) {
            if (is_shown(point))
                range = {glm::min(range.min, glm::floor(decades(point))),
                         glm::max(range.max, glm::floor(decades(point)) + 1.0)};
        }
    }
    if (range.min.x > range.max.x) range = {{0, 0}, {1, 1}};
    const auto place = [&](dvec2 logs) {
        const dvec2 f = (logs - range.min) / range.size();
        return frame.min + dvec2(f.x, 1 - f.y) * frame.size();
    };

    std::string svg = R"(<svg viewBox="0 0 545 396" font-size="12" role="img">)";
    const auto text = [&](dvec2 at, std::string_view anchor, std::string_view markup) {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", at.x, at.y, anchor,
                           markup);
    };
    for (int axis = 0; axis < 2; ++axis) {
        const int stride = ceil_int(range.size()[axis] / 9);
        for (int tick = ceil_div(round_int(range.min[axis]), stride) * stride; tick <= range.max[axis];
             tick += stride) {
            Bounds rule = range;
            rule.min[axis] = rule.max[axis] = tick;
            const dvec2 from = place(rule.min);
            const dvec2 to = place(rule.max);
            svg += fmt::format(R"(<path d="M{:.1f} {:.1f}L{:.1f} {:.1f}" stroke="#ddd"/>)", from.x, from.y,
                               to.x, to.y);
            text(from + (axis == 0 ? dvec2(0, 18) : dvec2(-6, 4)), axis == 0 ? "middle" : "end",
                 power_of_ten(tick));
        }
    }
    text({frame.centre().x, 390}, "middle", escape_html(plot.x_label));
    svg += R"svg(<g transform="rotate(-90)">)svg";
    text({-frame.centre().y, 14}, "middle", escape_html(plot.y_label));
    svg += "</g>";

    constexpr std::array colours{"#444", "#0072b2", "#d55e00", "#999", "#009e73", "#cc79a7"};
    std::string legend;
    for (std::size_t i = 0; i < plot.series.size(); ++i) {
        const Series& series = plot.series[i];
        std::string path;
        for (const dvec2 point : series.points) {
            if (!is_shown(point)) continue;
            const dvec2 at = place(decades(point));
            path += fmt::format("{}{:.1f} {:.1f}h0", series.line && !path.empty() ? 'L' : 'M', at.x, at.y);
        }
        if (path.empty()) continue;
        const char* colour = colours[i % colours.size()];
        svg +=
            fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round"/>)",
                        path, colour, series.line ? 1.5 : 6);
        legend += fmt::format(R"(<span style="color:{}">{}&nbsp;{}</span> &emsp;)", colour,
                              series.line ? "&#9473;" : "&#9679;", escape_html(series.label));
    }
    return fmt::format("<figure><h3>{}</h3>{}</svg><figcaption>{}</figcaption></figure>\n",
                       escape_html(plot.title), svg, legend);
}

}  // namespace moonsite

#include "moonsite/verify/report/html.h"

#include <fmt/format.h>

#include "moonsite/io/png.h"

namespace moonsite {
namespace {

constexpr std::string_view style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff; max-width: 1180px; margin: 2em auto; padding: 0 1em }
h3 { margin: 0 0 .3em } figure { margin: 0 } figcaption { font-size: 13px } img, svg { width: 100%; display: block }
.gallery { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(var(--least), 100%), 1fr)); gap: 1.5em 2em; margin: 1em 0 }
details { border-bottom: 1px solid #ddd; padding: .3em 0 } summary { cursor: pointer }
summary span { display: inline-block; width: 3.6em } summary .title { width: 21em } summary .more { width: auto; color: #555 }
table { border-collapse: collapse; margin: .5em 0 .5em 4.6em; font-size: 13px }
td, th { padding: .1em .8em; text-align: right } td:nth-child(-n+2), th:nth-child(-n+2) { text-align: left }
.text { overflow-x: auto } .text table { margin: .5em 0; font-size: 14px } pre { overflow-x: auto; font-size: 12px }
.text td, .text th { text-align: left; vertical-align: top; padding: .25em .7em; border-bottom: 1px solid #ddd }
.pass { color: #087f3f } .fail { color: #c00; font-weight: bold } .skip { color: #777 }
)";

std::string base64(ByteView bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        std::uint32_t group = 0;
        for (std::size_t j = 0; j < 3; ++j) group = group * 256 + (j < count ? bytes[i + j] : 0);
        for (std::size_t j = 0; j < 4; ++j) text += j <= count ? digits[(group >> (18 - 6 * j)) % 64] : '=';
    }
    return text;
}

}  // namespace

std::string checks_html(const std::vector<Check>& checks) {
    std::string html;
    for (const Check& check : checks) {
        const std::string more = check.measurements.empty()
                                     ? check.skipped_because
                                     : fmt::format("{}: {:.5g}; on the {}", check.worst().what,
                                                   check.worst().measured, check.bases());
        html += fmt::format(
            R"(<details{}><summary><span>{}</span><span class="{}">{}</span><span class="title">{}</span><span class="more">{}</span></summary>)",
            check.failed() ? " open" : "", check.id, check.status(), check.status(), escape_html(check.title),
            escape_html(more));
        html += "<table><tr><th>Quantity<th>On the<th>Measured<th>Expected<th>Least<th>Most\n";
        for (const Measurement& m : check.measurements) {
            html += fmt::format("<tr{}><td>{}<td>{}<td>{:.6g}<td>{:.6g}<td>{:.6g}<td>{:.6g}\n",
                                m.passed() ? "" : " class=\"fail\"", escape_html(m.what),
                                escape_html(m.basis), m.measured, m.expected, m.low, m.high);
        }
        html += "</table></details>\n";
    }
    return html;
}

std::string figure_html(const Image& image, std::string_view caption) {
    return fmt::format(
        "<figure><img alt=\"{0}\" src=\"data:image/png;base64,{1}\"><figcaption>{0}</figcaption></figure>\n",
        escape_html(caption), base64(Png(image).bytes()));
}

std::string gallery_html(std::string_view figures, int least_width_px) {
    return fmt::format("<div class=\"gallery\" style=\"--least: {}px\">\n{}</div>\n", least_width_px,
                       figures);
}

std::string page_html(std::string_view title, std::string_view body) {
    return fmt::format(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" "
        "content=\"width=device-width\">"
        "<title>{0}</title><style>{1}</style>\n<h1>{0}</h1>\n{2}</html>\n",
        escape_html(title), style, body);
}

}  // namespace moonsite

#include "moonsite/verify/audit/document.h"

#include <fmt/format.h>

#include "moonsite/core/resources.h"
#include "moonsite/core/text.h"
#include "moonsite/verify/audit/anchors.h"
#include "moonsite/verify/audit/soil.h"
#include "moonsite/verify/audit/sources.h"
#include "moonsite/verify/report/html.h"
#include "moonsite/verify/report/markdown.h"
#include "moonsite/verify/report/plot.h"

namespace moonsite {
namespace {

bool is_anchor(const Check& check) {
    return check.id.starts_with('R') || check.id == "A09" || check.id == "A10";
}

/// The measured value and its limit, as two cells, with enough digits to tell the ends of the range apart.
std::string figures(const Measurement& m) {
    const double narrowness = m.high > m.low ? std::abs(m.high) / (m.high - m.low) : 1;
    const int digits = 3 + round_int(std::log10(std::max(narrowness, 1.0)));
    const auto shown = [&](double value) {
        return fmt::format("{:.{}g}", value, std::abs(value) < 1e3 ? digits : 6);
    };
    std::string limit = shown(m.low) + " to " + shown(m.high);
    if (m.low == 0 && m.expected == 0) limit = "≤ " + shown(m.high);
    if (m.expected == m.high) limit = "≥ " + shown(m.low);
    if (m.low == m.high) limit = shown(m.low);
    return shown(m.measured) + " | " + limit;
}

std::string check_rows(const std::vector<Check>& checks, bool anchors) {
    std::string rows;
    for (const Check& check : checks) {
        if (is_anchor(check) != anchors) continue;
        rows += fmt::format("| {} | {} | {} | ", check.id, check.title,
                            check.failed() ? "**FAIL**" : check.status());
        if (check.measurements.empty()) {
            rows += escape_markdown(check.skipped_because) + " | | |\n";
            continue;
        }
        rows += fmt::format("{} | {} |\n", escape_markdown(check.worst().what), figures(check.worst()));
    }
    return rows;
}

std::string summary(const Audit& audit) {
    const auto count = [&](const char* status) {
        return std::ranges::count(audit.checks, std::string(status), &Check::status);
    };
    const Config& config = audit.config;
    return fmt::format("Preset `{}`, seed {}, at {}°, {}°. {} **Checks: {} pass, {} fail, {} skip.**\n",
                       config.preset, config.seed, config.site.latitude_deg, config.site.longitude_deg,
                       config.dems.empty() ? "All of this ground is statistical."
                                           : "What its DEMs do not resolve is statistical.",
                       count("pass"), count("fail"), count("skip"));
}

Plot disk_plot(const std::string& set) {
    const Hapke soil = hapke_set(set);
    const std::vector<RoloValue> rolo = rolo_values();
    Series ours{set, true};
    Series theirs{"ROLO", false};
    const double ours_at_10 = disk_brightness(soil, 10);
    const double theirs_at_10 = std::ranges::find(rolo, 10.0, &RoloValue::phase_deg)->reflectance;
    for (int i = 0; i <= 20; ++i) {
        const double phase_deg = std::pow(90, i / 20.0);
        ours.points.emplace_back(phase_deg, disk_brightness(soil, phase_deg) / ours_at_10);
    }
    for (const RoloValue& v : rolo) theirs.points.emplace_back(v.phase_deg, v.reflectance / theirs_at_10);
    return {"The whole disk's phase curve", "phase, degrees", "brightness over that at 10°", {ours, theirs}};
}

Plot opposition_plot(const std::string& set) {
    Hapke soil = hapke_set(set);
    const auto curve = [&](const char* label) {
        Series series{label, true};
        for (int i = 0; i <= 40; ++i) {
            const double phase_deg = 0.1 * std::pow(780, i / 40.0);
            series.points.emplace_back(phase_deg, radiance_factor_at(soil, 78, 78 - phase_deg, 0));
        }
        return series;
    };
    const Series full = curve(set.c_str());
    soil.bs0 = soil.bc0 = 0;
    return {"Level soil under a 12° Sun",
            "phase, degrees",
            "I/F",
            {full, curve("without the opposition effect")}};
}

std::string shader_listings() {
    std::string html;
    for (const Resource& file : resources()) {
        if (fs::path(file.path).parent_path() == "shaders")
            html += fmt::format("<details><summary>{0}</summary><pre id=\"{0}\">{1}</pre></details>\n",
                                file.path, escape_html(file.text));
    }
    return html;
}

}  // namespace

std::string audit_markdown(const Audit& audit) {
    const std::map<std::string_view, std::string> parts{
        {"@summary", summary(audit)},
        {"@anchors", check_rows(audit.checks, true)},
        {"@checks", check_rows(audit.checks, false)},
        {"@pixel", audit.worked_pixel},
        {"@renderer", fmt::format("Drawn by {}.\n", escape_markdown(audit.renderer))},
        {"@soil", soil_rows(audit.config)},
        {"@constants", constant_rows()},
        {"@parameters", parameter_rows(audit.config)}};
    std::string text;
    for (const std::string_view line :
         split(trimmed(resource("src/moonsite/verify/audit/template.md")), '\n'))
        text += line.starts_with('@') ? parts.at(line) : fmt::format("{}\n", line);
    return text;
}

std::string audit_html(const Audit& audit) {
    const std::string markdown = audit_markdown(audit);
    const std::size_t title = markdown.find("\n# ") + 3;
    const std::size_t body = markdown.find('\n', title);
    const std::string& set = audit.config.light.hapke_set;
    std::string views;
    for (const auto& [caption, image] : audit.pictures) views += figure_html(image, caption);
    return page_html(
        markdown.substr(title, body - title),
        markdown_html(markdown.substr(body)) + "<h2>Every measurement</h2>\n" + checks_html(audit.checks) +
            "<h2>Plots</h2>\n<p>Those of the ground are in <a "
            "href=\"statistics.html\">statistics.html</a>.</p>\n" +
            gallery_html(plot_svg(disk_plot(set)) + plot_svg(opposition_plot(set))) + "<h2>Views</h2>\n" +
            gallery_html(views, 340) + "<h2>Shaders</h2>\n" + shader_listings());
}

}  // namespace moonsite

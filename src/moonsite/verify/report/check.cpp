#include "moonsite/verify/report/check.h"

#include <fmt/format.h>

#include "moonsite/core/json.h"

namespace moonsite {

double Measurement::strain() const {
    if (measured == expected) return 0;
    if (std::isnan(measured)) return std::numeric_limits<double>::infinity();
    return std::abs((measured - expected) / ((measured > expected ? high : low) - expected));
}

bool Check::failed() const {
    return !std::ranges::all_of(measurements, &Measurement::passed);
}

std::string Check::status() const {
    if (measurements.empty()) return "skip";
    return failed() ? "fail" : "pass";
}

const Measurement& Check::worst() const {
    return *std::ranges::max_element(measurements, {}, &Measurement::strain);
}

std::string Check::bases() const {
    std::string text;
    for (const Measurement& m : measurements) {
        if (text.find(m.basis) == std::string::npos) text += (text.empty() ? "" : " + ") + m.basis;
    }
    return text;
}

bool any_failed(const std::vector<Check>& checks) {
    return std::ranges::any_of(checks, &Check::failed);
}

std::string checks_table(const std::vector<Check>& checks) {
    constexpr std::string_view row = "{:<5} {:<4}  {:<38} {:<21} {}\n";
    std::string text = fmt::format(row, "Id", "", "Check", "Measured on", "Nearest its limit");
    const auto figures = [](const Measurement& m) {
        return fmt::format("{}: {:.6g} ({:.6g} to {:.6g})", m.what, m.measured, m.low, m.high);
    };
    std::map<std::string, int> counts;
    for (const Check& check : checks) {
        ++counts[check.status()];
        text +=
            fmt::format(row, check.id, check.failed() ? "FAIL" : check.status(), check.title, check.bases(),
                        check.measurements.empty() ? check.skipped_because : figures(check.worst()));
        for (const Measurement& m : check.measurements) {
            if (!m.passed() && &m != &check.worst())
                text += fmt::format(row, "", "FAIL", "", m.basis, figures(m));
        }
    }
    return text +
           fmt::format("Checks: {} pass, {} fail, {} skip\n", counts["pass"], counts["fail"], counts["skip"]);
}

std::string checks_json(const std::vector<Check>& checks) {
    const auto fields = [](const Measurement& m) {
        return Json{{"what", m.what},         {"basis", m.basis}, {"measured", m.measured},
                    {"expected", m.expected}, {"low", m.low},     {"high", m.high}};
    };
    Json list = Json::array();
    for (const Check& check : checks) {
        Json entry =
            check.measurements.empty()
                ? Json{{"measured", nullptr}, {"expected", nullptr}, {"reason", check.skipped_because}}
                : fields(check.worst());
        entry.update({{"id", check.id},
                      {"title", check.title},
                      {"status", check.status()},
                      {"measurements", Json::array()}});
        for (const Measurement& m : check.measurements) entry["measurements"].push_back(fields(m));
        list.push_back(entry);
    }
    return json_text({{"checks", list}}, 1) + "\n";
}

}  // namespace moonsite

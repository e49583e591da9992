#pragma once

#include <string>
#include <vector>

namespace moonsite {

struct Measurement {
    std::string what;
    std::string basis;  ///< What was measured: the delivered files, the terrain function, or a law.
    double measured;
    double expected;
    double low;
    double high;

    static Measurement within(std::string what, std::string basis, double measured, double expected,
                              double tolerance) {
        return {std::move(what), std::move(basis),     measured,
                expected,        expected - tolerance, expected + tolerance};
    }

    bool passed() const { return measured >= low && measured <= high; }

    /// 0 at the expected value, and 1 at the limit on its side.
    double strain() const;
};

struct Check {
    std::string id;
    std::string title;
    std::vector<Measurement> measurements{};
    std::string skipped_because = "nothing in this site to measure";  ///< Shown if there are no measurements.

    bool failed() const;

    /// "pass", "fail" or "skip".
    std::string status() const;

    /// The one nearest its limit, or furthest beyond. There must be one.
    const Measurement& worst() const;

    /// Each basis, once.
    std::string bases() const;
};

bool any_failed(const std::vector<Check>& checks);

/// A line for each check, and one for each further measurement that failed.
std::string checks_table(const std::vector<Check>& checks);
std::string checks_json(const std::vector<Check>& checks);

}  // namespace moonsite

// The two kinds of measurement that most of the audit makes: a worst error, and a share that agrees.
#pragma once

#include <cmath>
#include <limits>

#include "moonsite/verify/report/check.h"

namespace moonsite {

/// The largest of many errors. Unlike std::max, it does not overlook a NaN.
class WorstError {
public:
    void add(double error) {
        worst_ =
            std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst_, std::abs(error));
    }

    Measurement up_to(double limit, std::string what, std::string basis) const {
        return {std::move(what), std::move(basis), worst_, 0, 0, limit};
    }

private:
    double worst_ = 0;
};

struct Tally {
    int judged = 0;
    int passed = 0;

    void add(bool passes) {
        ++judged;
        passed += passes ? 1 : 0;
    }

    double share() const { return static_cast<double>(passed) / judged; }
};

/// Adds the percentage that passed, unless fewer than `fewest` were judged.
inline void add_share(Check& check, const std::string& what, Tally tally, double least_percent,
                      int fewest = 300) {
    if (tally.judged >= fewest)
        check.measurements.push_back({"% " + what, "picture", 100 * tally.share(), 100, least_percent, 100});
}

inline bool within(double value, double expected, double share) {
    return std::abs(value - expected) <= share * expected;
}

}  // namespace moonsite

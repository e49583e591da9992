#pragma once

#include <vector>

#include "moonsite/config/parameters.h"

namespace moonsite {

/// Each random check raises a false alarm this often. There are at most a hundred, so a sound site fails
/// under 1 % of the time.
inline constexpr double false_alarm = 1e-4;

/// The same, in standard deviations of a normal variable.
inline constexpr double alarm_sigmas = 3.9;

/// Of values that come one by one.
struct Mean {
    double sum = 0;
    double count = 0;

    void add(double value) {
        sum += value;
        ++count;
    }
    double value() const { return sum / count; }
};

/// The least and most that a Poisson count of this mean may be.
Range poisson_limits(double mean);

/// There must be a value.
double median(std::vector<double> values);

/// The standard error of `median`, from the spread of the values.
double median_error(const std::vector<double>& values);

}  // namespace moonsite

#pragma once

#include <utility>
#include <vector>

namespace moonsite {

/// Each random check raises a false alarm this often. There are at most a hundred, so a sound site fails
/// under 1 % of the time.
inline constexpr double false_alarm = 1e-4;

/// The same, in standard deviations of a normal variable.
inline constexpr double alarm_sigmas = 3.9;

/// The least and most that a Poisson count of this mean may be.
std::pair<double, double> poisson_limits(double mean);

/// There must be a value.
double median(std::vector<double> values);

/// The standard error of `median`, from the spread of the values.
double median_error(const std::vector<double>& values);

}  // namespace moonsite

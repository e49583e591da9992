#include "moonsite/verify/statistics/statistics.h"

#include <cassert>

#include "moonsite/core/math.h"

namespace moonsite {

Range poisson_limits(double mean) {
    const auto chance = [&](double count) {
        return std::exp(count * std::log(mean) - mean - std::lgamma(count + 1));
    };
    // From far out in a tail, inward until the tail holds its half of the false alarms.
    const auto walk_in = [&](double count, double direction) {
        double tail = chance(count);
        while (tail <= false_alarm / 2) {
            count += direction;
            tail += chance(count);
        }
        return count;
    };
    const double far = 8 * std::sqrt(mean) + 12;
    return {walk_in(std::max(std::floor(mean - far), 0.0), 1), walk_in(std::ceil(mean + far), -1)};
}

double median(std::vector<double> values) {
    assert(!values.empty());
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
}

double median_error(const std::vector<double>& values) {
    const double middle = median(values);
    std::vector<double> deviations = values;
    for (double& value : deviations) value = std::abs(value - middle);
    constexpr double sigmas_per_deviation = 1.4826;
    return std::sqrt(pi / 2 / static_cast<double>(values.size())) * sigmas_per_deviation * median(deviations);
}

}  // namespace moonsite

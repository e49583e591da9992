#pragma once

#include <nlohmann/json.hpp>

#include "moonsite/core/grid.h"

/// nlohmann would cast any number, which is undefined for one that does not fit.
template <>
struct nlohmann::adl_serializer<int> {
    static void to_json(json& number, int value) { nlohmann::to_json(number, value); }
    static void from_json(const json& number, int& value) {
        const auto wide = number.get<double>();
        if (!(std::abs(wide) <= std::numeric_limits<int>::max()) || wide != std::floor(wide))
            throw json::out_of_range::create(406, number.dump() + " is not a small whole number", &number);
        value = static_cast<int>(wide);
    }
};

template <glm::length_t N, class T>
struct nlohmann::adl_serializer<glm::vec<N, T>> {
    static void to_json(json& list, const glm::vec<N, T>& vector) {
        for (int i = 0; i < N; ++i) list.push_back(vector[i]);
    }
    static void from_json(const json& list, glm::vec<N, T>& vector) {
        for (int i = 0; i < N; ++i) list.at(i).get_to(vector[i]);
    }
};

namespace moonsite {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Bounds, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Window, x, y, width, height)

/// File names need not be UTF-8, and JSON must be; stray bytes become U+FFFD.
inline std::string json_text(const Json& value, int indent = -1) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace moonsite

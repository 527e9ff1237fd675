#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

namespace firn {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// Keeps digits that mean nothing out of a report.
inline double rounded(double value, int decimals) {
  return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals);
}

}  // namespace firn

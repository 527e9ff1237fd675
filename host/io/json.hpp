#pragma once

#include <nlohmann/json.hpp>

#include <cmath>

namespace firn {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// For messages and saved results. Unlike text, it keeps every byte of a string; Json::from_cbor reads it.
inline std::string packed(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

/// Keeps digits that mean nothing out of a report.
inline double rounded(double value, int decimals) {
  return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals);
}

}  // namespace firn

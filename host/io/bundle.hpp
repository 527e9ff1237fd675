// The wheel brings the data that its libraries need, which elsewhere the system has.
#pragma once

#include <optional>

#include "host/io/toml.hpp"

namespace firn {

/// None unless firn was installed with its own.
inline std::optional<Path> bundled(const std::string& name) {
  std::error_code absent;
  const Path path = canonical(own_binary(), absent).parent_path() / "bundled" / name;
  return exists(path, absent) ? std::optional(path) : std::nullopt;
}

}  // namespace firn

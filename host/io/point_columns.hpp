// What the columns of a table of control points hold.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace firn {

struct PointColumns {
  /// By meaning: lat, lon, east, north, z, col, row, name, label, photo or enable.
  std::map<std::string, std::size_t> index;
  std::size_t width = 0;
  double metres_per_z = 1;
  bool from_qgis = false;

  /// Whether they tie a place to a pixel.
  [[nodiscard]] bool suffice() const;
  /// If these are units, as a table may have below its header, it takes them and returns true.
  bool take_units(const std::vector<std::string>& fields);
};

PointColumns columns_named(const std::vector<std::string>& header);

}  // namespace firn

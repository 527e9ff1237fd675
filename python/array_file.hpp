// An array as a raster that GDAL reads in place.
#pragma once

#include <optional>
#include <string>

#include "host/terrain/map_layout.hpp"

namespace firn::python {

class ArrayFile {
 public:
  /// The values must outlive it. With no CRS it is a picture, and not a map.
  ArrayFile(const float* values, const MapLayout& layout);
  ~ArrayFile();
  ArrayFile(const ArrayFile&) = delete;
  ArrayFile& operator=(const ArrayFile&) = delete;

  [[nodiscard]] std::string path() const { return folder_ + "/array.vrt"; }

 private:
  std::string folder_;
};

}  // namespace firn::python

// A picture to be put on the map: a photo, or one band of values such as classes or temperatures.
#pragma once

#include "cuda/maps/patches.hpp"
#include "firn/photo.hpp"
#include "host/io/gdal.hpp"

namespace firn {

/// It has either colours or values.
struct SourcePicture {
  Size size;  ///< of the upright file
  Texture<Rgba> colours{};
  Texture<float> values{};
  GDALDataType value_type = GDT_Float32;  ///< bytes, 16 bits with no sign, or floats
  std::shared_ptr<GDALColorTable> palette{};
  bool has_classes = false;  ///< it has a palette, or so few values that none lies between two others

  [[nodiscard]] bool has_colours() const { return colours.width > 0; }
};

/// What `mask` marks in white, and all outside `region`, is left out.
SourcePicture read_source_picture(const Path& path, const Path& mask, const Region& region,
                                  const Backend& backend);
SourcePicture source_picture_of(Photo photo, const Path& mask, const Region& region, const Backend& backend);

}  // namespace firn

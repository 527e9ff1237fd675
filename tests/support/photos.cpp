#include "tests/support/photos.hpp"

#include <fmt/format.h>

#include "host/io/gdal.hpp"

namespace firn {

void write_jpeg(const Path& path, const Image& image, const Tags& exif) {
  write_image("unsaved.png", image, {});
  Tags named;
  for (const auto& [name, value] : exif) named["EXIF_" + name] = value;
  const CPLConfigOptionSetter no_side_files("GDAL_PAM_ENABLED", "NO", false);
  save_dataset(*open_dataset("unsaved.png", "", GDAL_OF_RASTER), path, "JPEG", {"QUALITY=95"}, named);
}

Tags gps_tags(LatLon place) {
  const auto sexagesimal = [](double angle_deg) {
    const double seconds = 3600 * std::abs(angle_deg);
    return fmt::format("({}) ({}) ({:.5f})", std::floor(seconds / 3600),
                       std::floor(std::fmod(seconds / 60, 60)), std::fmod(seconds, 60));
  };
  return {{"GPSLatitude", sexagesimal(place.lat_deg)},
          {"GPSLatitudeRef", place.lat_deg < 0 ? "S" : "N"},
          {"GPSLongitude", sexagesimal(place.lon_deg)},
          {"GPSLongitudeRef", place.lon_deg < 0 ? "W" : "E"}};
}

Image as_stored(const Image& upright, int orientation) {
  // The sides of the upright image on which the stored first row and first column lie, as EXIF defines them.
  const std::string sides = std::array{"tl", "tl", "tr", "br", "bl", "lt", "rt", "rb", "lb"}.at(orientation);
  const bool transposed = sides[0] == 'l' || sides[0] == 'r';
  Image stored{transposed ? upright.height : upright.width, transposed ? upright.width : upright.height};
  for (int row = 0; row < stored.height; ++row) {
    for (int column = 0; column < stored.width; ++column) {
      const auto offset = [&](char side, int steps) {
        const int x = side == 'l' ? steps : upright.width - 1 - steps;
        const int y = side == 't' ? steps : upright.height - 1 - steps;
        return side == 'l' || side == 'r' ? x : y * upright.width;
      };
      stored.pixels.push_back(upright.pixels[offset(sides[0], row) + offset(sides[1], column)]);
    }
  }
  return stored;
}

}  // namespace firn

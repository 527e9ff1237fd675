#pragma once

#include "host/io/image.hpp"
#include "host/photo/exif.hpp"

namespace firn {

/// A photo, upright.
struct Photo {
  int width = 0;  ///< of the file, which is what users' pixel positions refer to
  int height = 0;
  Image image;                        ///< reduced, if the file is very large
  std::vector<std::uint8_t> ignored;  ///< for each pixel of `image`; empty if none is
  Exif exif;
  std::string colour_profile;  ///< that `image` was converted from; empty if the file has none

  static Photo of(Image image) { return {image.width, image.height, std::move(image)}; }
};

void require_photo_size(double pixels, const std::string& name);

/// Transparent pixels are ignored. `role` names the file in errors.
Photo read_photo(const Path& path, const std::string& role = "the photo");

/// Also ignores what a picture of the photo's shape marks in white.
void apply_mask(Photo& photo, const Path& mask);

}  // namespace firn

// What JPEG, PNG, WebP and HEIC files hold beside their pixels, and GDAL does not pass on whole.
#pragma once

#include <memory>
#include <string>

#include "host/io/files.hpp"

namespace firn {

template <class T, class Free>
std::unique_ptr<T, Free*> owned(T* pointer, Free* free) {
  return {pointer, free};
}

/// The primaries that a file may name in place of a profile.
enum class Gamut : std::uint8_t { srgb, display_p3, rec_2020, adobe_rgb };

struct Embedded {
  std::string exif;  ///< as libexif takes it; empty if there is none
  std::string icc_profile;
  std::string xmp{};  ///< where GDAL misses it
  Gamut gamut = Gamut::srgb;
};

/// `driver` is GDAL's name for the container.
Embedded embedded_in(const Path& path, const std::string& driver);

}  // namespace firn

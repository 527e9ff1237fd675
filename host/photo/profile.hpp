#pragma once

#include "host/io/gdal.hpp"
#include "host/io/image.hpp"

namespace firn {

/// Converts a picture from its file's ICC profile to sRGB, and returns that profile's name. A file with no
/// profile is sRGB already, and gives "".
std::string convert_to_srgb(Image& image, GDALDataset& file, const std::string& name);

}  // namespace firn

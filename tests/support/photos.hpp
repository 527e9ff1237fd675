// Photos as cameras and editors save them.
#pragma once

#include "tests/support/workspace.hpp"

namespace firn {

/// `exif` has values as GDAL writes them, by tag name.
void write_jpeg(const Path& path, const Image& image, const Tags& exif);
Tags gps_tags(LatLon place);
/// The pixels that a camera stores for an upright image under an EXIF orientation.
Image as_stored(const Image& upright, int orientation);

}  // namespace firn

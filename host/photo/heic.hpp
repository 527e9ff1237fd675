// libheif decodes HEIC, because many builds of GDAL cannot.
#pragma once

#include "host/io/gdal.hpp"
#include "host/photo/containers.hpp"

namespace firn {

/// Any picture. Without `needs_pixels`, only its size, bands and tags may be read. `role` names it in errors.
Dataset open_picture(const Path& path, const std::string& role, bool needs_pixels = false);

/// GDAL's name for the kind of file that a picture came from.
std::string container_of(GDALDataset& picture);

Embedded embedded_in_heic(const Path& path);

}  // namespace firn

// GDAL would try five filters on every row of a PNG, which takes longer than the packing.
#pragma once

#include <ostream>
#include <span>

#include "host/io/image.hpp"

namespace firn {

/// In RGB, with the tags as text. `next_strip` gives the next rows down until there are `size.height`.
void write_rgb_png(std::ostream& out, Size size, const std::function<const Image&()>& next_strip,
                   const Tags& tags);

/// A row has a byte for each pixel, or with no palette three. Rows are asked for in order.
void write_png(std::ostream& out, Size size, std::span<const Pixel> palette,
               const std::function<const void*(int)>& row_at, const Tags& tags);

}  // namespace firn

// Colours for a map of values, and the key to them.
#pragma once

#include "firn/options.hpp"
#include "host/io/image.hpp"

namespace firn {

/// `share` runs from 0 to 1.
Pixel colour_on(ColourScale scale, float share);

/// It has a range of values, or classes.
struct Legend {
  std::string title;
  ColourScale scale = ColourScale::viridis;
  Interval range{};
  std::vector<std::pair<std::string, Pixel>> classes{};
};

/// In the lower left corner.
Image with_legend(const Image& picture, const Legend& legend);

}  // namespace firn

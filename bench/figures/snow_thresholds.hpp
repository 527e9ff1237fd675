// The methods by which snow is usually read from photos. They know only snow and ground, and use only colour.
#pragma once

#include "firn/photo.hpp"

namespace firn::bench {

/// Salvatori et al. (2011): snow is bluer than the first minimum above 127 of the smoothed histogram of blue.
/// `ground` marks the pixels that count; the others are not judged.
std::vector<SurfaceClass> by_blue_threshold(const Image& image, const std::vector<bool>& ground);

/// Härer et al. (2016) add snow in shade, from the colours' second and third principal components. Their last
/// step gives a probability, which is cut at a half here.
std::vector<SurfaceClass> by_shaded_snow_method(const Image& image, const std::vector<bool>& ground);

}  // namespace firn::bench

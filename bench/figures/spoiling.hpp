// What turns a clean render into a hard photo. Each is seeded.
#pragma once

#include "cuda/cast/camera.hpp"
#include "firn/photo.hpp"

namespace firn::bench {

/// With noise, and perhaps clouds and trees over the skyline.
Image weathered(Image image, int seed);

/// Soft clouds, some of them in front of the ground. Returns their opacity at each pixel.
std::vector<float> add_clouds(Image& image, int seed);

/// After saving as a JPEG.
Image compressed_as_jpeg(const Image& image, int quality);

/// With a lake below the horizon, which mirrors the rest through its ripples.
Image with_lake(const Image& image, const CameraModel& camera, int seed);

/// With a stony bank that no DEM has. It fills the bottom, and rises to one side, often past the skyline.
Image with_bank(Image image, int seed);

}  // namespace firn::bench

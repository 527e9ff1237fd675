// A picture, sampled over the part of it that each cell of a map or each pixel of a view covers.
#pragma once

#include "cuda/core/buffer.hpp"
#include "cuda/core/maths.hpp"

namespace firn {

/// A parallelogram in a picture.
struct ImagePatch {
  Vec2 middle_px{unknown, unknown};
  Vec2 first_side_px{};
  Vec2 second_side_px{};
};

/// sRGB, with an opacity that has not been multiplied in.
struct alignas(4) Rgba {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;
};

/// Top row first.
template <class Texel>
struct Texture {
  int width = 0;
  int height = 0;
  Buffer<Texel> texels;
  Vec2 texels_per_px{1, 1};  ///< where patches are given in the pixels of a picture of another size
};

struct Filter {
  bool nearest = false;  ///< only the texel under the middle, so that classes stay whole
  int most_taps = 32;    ///< along each side. Up to that they are a texel apart, and each is bilinear
};

/// The mean of the codes, weighted by opacity. A patch whose middle is outside the picture is transparent.
FIRN_STAGE(sample_colours,
           Buffer<Rgba>(const Backend&, const Texture<Rgba>&, const Buffer<ImagePatch>&, Filter));

/// The mean of the known values. It is unknown where they cover under half of a patch.
FIRN_STAGE(sample_values,
           Buffer<float>(const Backend&, const Texture<float>&, const Buffer<ImagePatch>&, Filter));

}  // namespace firn

// Sums of a picture's tones over small blocks of pixels.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/reader/surfaces.hpp"

namespace firn::FIRN_TARGET {

inline constexpr int block_px = 4;

FIRN_KERNEL void add_weighted(ToneSums& sum, const ToneSums& part, float weight) {
  sum = {sum.weight + weight * part.weight,
         sum.tone + weight * part.tone,
         sum.tone_squared + weight * part.tone_squared,
         sum.blueness + weight * part.blueness,
         sum.bright + weight * part.bright,
         sum.dark + weight * part.dark};
}

struct PixelBlocks {
  Size size;
  int columns = divide_up(size.width, block_px);
  int rows = divide_up(size.height, block_px);

  /// The edge's blocks go on outside it.
  [[nodiscard]] FIRN_KERNEL int at(int column, int row) const {
    return clamped(row, 0, rows - 1) * columns + clamped(column, 0, columns - 1);
  }

  /// Bilinear.
  [[nodiscard]] FIRN_KERNEL ToneSums read(View<const ToneSums> sums, int x, int y) const {
    const float across = (static_cast<float>(x) + 0.5F) / block_px - 0.5F;
    const float down = (static_cast<float>(y) + 0.5F) / block_px - 0.5F;
    const float right = across - floorf(across);
    const float lower = down - floorf(down);
    ToneSums mean{};
    FIRN_UNROLL
    for (int corner = 0; corner < 4; ++corner)
      add_weighted(mean, sums[at(floor_to_int(across) + corner % 2, floor_to_int(down) + corner / 2)],
                   (corner % 2 == 0 ? 1 - right : right) * (corner < 2 ? 1 - lower : lower));
    return mean;
  }
};

}  // namespace firn::FIRN_TARGET

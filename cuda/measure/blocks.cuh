// Averages over a pixel's neighbourhood, kept on a coarse grid of blocks.
#pragma once

#include "cuda/core/kernel.cuh"
#include "cuda/measure/survey.hpp"

namespace firn::FIRN_TARGET {

template <int count>
struct Sums {
  float of[count]{};

  FIRN_KERNEL void add(const Sums& other, float weight) {
    FIRN_UNROLL
    for (int index = 0; index < count; ++index) of[index] += other.of[index] * weight;
  }
};

struct PixelBlocks {
  int width;  ///< of the image
  int height;
  int columns = divide_up(width, block_px);
  int rows = divide_up(height, block_px);

  [[nodiscard]] FIRN_SHARED int size() const { return columns * rows; }
  /// The edge's blocks go on outside it.
  [[nodiscard]] FIRN_KERNEL int at(int column, int row) const {
    return clamped(row, 0, rows - 1) * columns + clamped(column, 0, columns - 1);
  }

  /// Calls `visit(x, y)` for each of a block's pixels.
  template <class Visit>
  FIRN_KERNEL void for_pixels(int block, const Visit& visit) const {
    const int left = block % columns * block_px;
    const int top = block / columns * block_px;
    for (int y = top; y < smaller(height, top + block_px); ++y) {
      for (int x = left; x < smaller(width, left + block_px); ++x) visit(x, y);
    }
  }

  /// Bilinear.
  template <int count>
  [[nodiscard]] FIRN_KERNEL Sums<count> read(View<const Sums<count>> sums, int x, int y) const {
    const int across = 2 * x + 1 + block_px;  // in half pixels from the middle of block −1
    const int down = 2 * y + 1 + block_px;
    const int column = across / (2 * block_px) - 1;
    const int row = down / (2 * block_px) - 1;
    const float right = static_cast<float>(across % (2 * block_px)) / (2 * block_px);
    const float lower = static_cast<float>(down % (2 * block_px)) / (2 * block_px);
    Sums<count> mean;
    mean.add(sums[at(column, row)], (1 - right) * (1 - lower));
    mean.add(sums[at(column + 1, row)], right * (1 - lower));
    mean.add(sums[at(column, row + 1)], (1 - right) * lower);
    mean.add(sums[at(column + 1, row + 1)], right * lower);
    return mean;
  }
};

/// The filter (1 2 1) / 4 both ways, with its taps `step` blocks apart.
template <int count>
struct BlockSmoother {
  PixelBlocks blocks;
  int step;
  View<const Sums<count>> sums;
  View<Sums<count>> smoothed;

  FIRN_KERNEL void operator()(int block) const {
    Sums<count> mean;
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across) {
        mean.add(
            sums[blocks.at(block % blocks.columns + step * across, block / blocks.columns + step * down)],
            static_cast<float>((2 - across * across) * (2 - down * down)) / 16);
      }
    }
    smoothed[block] = mean;
  }
};

template <int count>
Buffer<Sums<count>> smoothed(const Backend& backend, const PixelBlocks& blocks,
                             const Buffer<Sums<count>>& sums, int step = 1) {
  Buffer<Sums<count>> result(backend, sums.size());
  launch(backend, "smooth blocks", sums.size(), BlockSmoother<count>{blocks, step, sums, result});
  return result;
}

}  // namespace firn::FIRN_TARGET

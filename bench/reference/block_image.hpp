// One number for each square of a photo's pixels.
#pragma once

#include "bench/reference/geometry.hpp"
#include "cuda/measure/survey.hpp"

namespace firn::reference {

class BlockImage {
 public:
  BlockImage(int width_px, int height_px, double start = 0)
      : columns_((width_px + block_px - 1) / block_px),
        rows_((height_px + block_px - 1) / block_px),
        values_(std::size_t{1} * columns_ * rows_, start) {}

  double& under(int x, int y) { return values_[y / block_px * columns_ + x / block_px]; }
  [[nodiscard]] double block(int column, int row) const {
    return values_[std::clamp(row, 0, rows_ - 1) * columns_ + std::clamp(column, 0, columns_ - 1)];
  }
  [[nodiscard]] const std::vector<double>& values() const { return values_; }

  /// Bilinear, at the middle of a pixel.
  [[nodiscard]] double at(int x, int y) const {
    const double across = (x + 0.5) / block_px - 0.5;
    const double down = (y + 0.5) / block_px - 0.5;
    const auto column = static_cast<int>(std::floor(across));
    const auto row = static_cast<int>(std::floor(down));
    const auto along = [&](int line) {
      return std::lerp(block(column, line), block(column + 1, line), across - column);
    };
    return std::lerp(along(row), along(row + 1), down - row);
  }

  [[nodiscard]] BlockImage smoothed(int step = 1) const { return filtered(step, 0).filtered(0, step); }

  void add(const BlockImage& other, double weight) {
    for (std::size_t index = 0; index < values_.size(); ++index)
      values_[index] += weight * other.values_[index];
  }

 private:
  [[nodiscard]] BlockImage filtered(int across, int down) const {
    BlockImage result = *this;
    for (int index = 0; double& value : result.values_) {
      const auto [row, column] = std::div(index++, columns_);
      value = (block(column - across, row - down) + 2 * value + block(column + across, row + down)) / 4;
    }
    return result;
  }

  int columns_;
  int rows_;
  std::vector<double> values_;
};

}  // namespace firn::reference

#include "host/terrain/resample.hpp"

#include <algorithm>

namespace firn {
namespace {

/// Catmull and Rom's spline, from b at 0 to c at 1.
float spline(float a, float b, float c, float d, float share) {
  return b +
         0.5F * share * (c - a + share * (2 * (a - b) - 3 * (b - c) + c - d + share * (3 * (b - c) + d - a)));
}

/// Positions count from the middle of the first pixel.
float interpolate(const Patch& patch, double x, double y, float nearest) {
  if (patch.columns < 2 || patch.rows < 2) return nearest;
  const int column = std::clamp(static_cast<int>(x), 0, patch.columns - 2);
  const int row = std::clamp(static_cast<int>(y), 0, patch.rows - 2);
  const auto across = static_cast<float>(x - column);
  const auto down = static_cast<float>(y - row);
  const auto corner = [&](int right, int below) {
    const float value = patch.at(column + right, row + below);
    return is_known(value) ? value : nearest;
  };
  // A spline would ripple level water beside a shore.
  const bool level =
      corner(0, 0) == corner(1, 1) && corner(1, 0) == corner(0, 1) && corner(0, 0) == corner(1, 0);
  if (!level && column > 0 && row > 0 && column < patch.columns - 2 && row < patch.rows - 2) {
    const auto along = [&](int line) {
      return spline(patch.at(column - 1, line), patch.at(column, line), patch.at(column + 1, line),
                    patch.at(column + 2, line), across);
    };
    const float smooth = spline(along(row - 1), along(row), along(row + 1), along(row + 2), down);
    if (is_known(smooth)) return smooth;
  }
  return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across), down);
}

}  // namespace

Raster unknown_raster(const Grid& grid) { return {grid, std::vector<float>(grid.size(), unknown)}; }

void resample_into(Raster& raster, const Patch& patch, const Placement& placement, Interpolation method,
                   int threads) {
  const double columns_per_px = static_cast<double>(patch.columns) / patch.window.columns;
  const double rows_per_px = static_cast<double>(patch.rows) / patch.window.rows;
  // A node that rounding has moved off a pixel's middle gets that pixel's own value.
  const auto snapped = [](double position) {
    const double whole = std::floor(position + 0.5);
    return std::abs(position - whole) < 1e-3 ? whole : position;
  };
  for_ranges(cpu_backend(threads), raster.grid.rows, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < raster.grid.columns; ++column) {
        float& value = raster.at(column, row);
        if (is_known(value)) continue;
        const auto [x_px, y_px] = placement.at(column, row);
        const double x = (x_px - patch.window.left) * columns_per_px;
        const double y = (y_px - patch.window.top) * rows_per_px;
        if (!(x >= 0 && y >= 0 && x < patch.columns && y < patch.rows)) continue;
        value = patch.at(static_cast<int>(x), static_cast<int>(y));
        if (method == Interpolation::cubic && is_known(value)) {
          value = interpolate(patch, snapped(x - 0.5), snapped(y - 0.5), value);
        }
      }
    }
  });
}

}  // namespace firn

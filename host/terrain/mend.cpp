#include "host/terrain/mend.hpp"

#include <gdal_alg.h>

#include <algorithm>

namespace firn {
namespace {

/// A spike, up or down, stands clear of all its neighbours but one by far more than they differ among
/// themselves. A real spire is wider, or has steep ground around it.
bool is_spike(const Patch& patch, int column, int row, float least_jump_m) {
  const float here_m = patch.at(column, row);
  std::array<float, 8> around_m{};
  int count = 0;
  int near = 0;
  for (int other_row = std::max(0, row - 1); other_row <= std::min(patch.rows - 1, row + 1); ++other_row) {
    for (int other = std::max(0, column - 1); other <= std::min(patch.columns - 1, column + 1); ++other) {
      const float other_m = patch.at(other, other_row);
      if (!is_known(other_m) || (other == column && other_row == row)) continue;
      if (std::abs(other_m - here_m) < least_jump_m && ++near > 1) return false;
      around_m[count++] = other_m;
    }
  }
  if (count < 3) return false;
  std::stable_sort(around_m.begin(), around_m.begin() + count);
  const float clear_m = std::max(here_m - around_m[count - 2], around_m[1] - here_m);
  return clear_m > least_jump_m + 2 * (around_m[count - 2] - around_m[1]);
}

int reject_spikes(Patch& patch, float cell_m, int threads) {
  const float least_jump_m = 60 + 2 * cell_m;
  std::vector<std::vector<int>> spikes(patch.rows);
  for_ranges(cpu_backend(threads), patch.rows, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int column = 0; column < patch.columns; ++column) {
        if (is_known(patch.at(column, row)) && is_spike(patch, column, row, least_jump_m))
          spikes[row].push_back(column);
      }
    }
  });
  int count = 0;
  for (int row = 0; row < patch.rows; ++row) {
    for (const int column : spikes[row]) patch.values[row * patch.columns + column] = unknown;
    count += static_cast<int>(spikes[row].size());
  }
  return count;
}

struct Void {
  std::vector<int> cells;
  Window box;  ///< with one cell all round it
};

Void trace_void(const Patch& patch, int seed, std::vector<bool>& seen) {
  std::vector<int> cells{seed};
  seen[seed] = true;
  int left = patch.columns;
  int right = 0;
  int bottom = 0;
  for (std::size_t next = 0; next < cells.size(); ++next) {
    const int column = cells[next] % patch.columns;
    const int row = cells[next] / patch.columns;
    left = std::min(left, column);
    right = std::max(right, column);
    bottom = std::max(bottom, row);
    for (const auto& [x, y] :
         {std::pair(column - 1, row), {column + 1, row}, {column, row - 1}, {column, row + 1}}) {
      const int other = y * patch.columns + x;
      if (x < 0 || y < 0 || x >= patch.columns || y >= patch.rows || seen[other] ||
          is_known(patch.values[other]))
        continue;
      seen[other] = true;
      cells.push_back(other);
    }
  }
  const int top = seed / patch.columns;
  return {std::move(cells), {left - 1, top - 1, right - left + 3, bottom - top + 3}};
}

void fill_void(Patch& patch, const Void& hole) {
  const Window& box = hole.box;
  std::vector<float> heights_m;
  for (int row = box.top; row < box.top + box.rows; ++row) {
    const float* first = &patch.values[row * patch.columns + box.left];
    heights_m.insert(heights_m.end(), first, first + box.columns);
  }
  const Dataset dataset = memory_dataset(box.columns, box.rows, 0, GDT_Float32);
  add_float_band(*dataset, "height_m", heights_m);
  CPLStringList options;
  options.SetNameValue("TEMP_FILE_DRIVER", "MEM");
  constexpr int smoothing_passes = 3;
  require_gdal(GDALFillNodata(dataset->GetRasterBand(1), nullptr, 0, 0, smoothing_passes, options.List(),
                              nullptr, nullptr));
  dataset->FlushCache(false);
  for (const int cell : hole.cells) {
    patch.values[cell] =
        heights_m[(cell / patch.columns - box.top) * box.columns + cell % patch.columns - box.left];
  }
}

}  // namespace

Repairs mend_heights(Patch& heights_m, float cell_m, double largest_void, int threads) {
  Repairs repairs;
  for (float& height_m : heights_m.values) {
    if (height_m < lowest_land_m || height_m > highest_land_m) {
      height_m = unknown;
      ++repairs.impossible;
    }
  }
  repairs.spikes = reject_spikes(heights_m, cell_m, threads);
  std::vector<bool> seen(heights_m.values.size());
  for (int cell = 0; cell < heights_m.columns * heights_m.rows; ++cell) {
    if (is_known(heights_m.values[cell]) || seen[cell]) continue;
    const Void hole = trace_void(heights_m, cell, seen);
    const auto size = static_cast<int>(hole.cells.size());
    const bool enclosed = hole.box.left >= 0 && hole.box.top >= 0 &&
                          hole.box.left + hole.box.columns <= heights_m.columns &&
                          hole.box.top + hole.box.rows <= heights_m.rows;
    if (enclosed && size <= largest_void) {
      fill_void(heights_m, hole);
      repairs.filled += size;
    } else {
      repairs.left_unknown += size;
    }
  }
  return repairs;
}

}  // namespace firn

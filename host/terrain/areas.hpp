// Sets of a patch's cells, kept as spans of its rows. A void or a sea then costs as much as its outline does.
#pragma once

#include <algorithm>

#include "host/geo/map_file.hpp"

namespace firn {

struct RowSpan {
  int row;
  int first;
  int end;
};

/// In the order of their cells.
using Area = std::vector<RowSpan>;

template <class Predicate>
Area cells_where(const Patch& patch, const Predicate& holds) {
  Area area;
  for (int row = 0; row < patch.rows; ++row) {
    const float* first = &patch.values[row * patch.columns];
    const float* end = first + patch.columns;
    // Counting is vectorised, and searching is not.
    int left = 0;
    for (const float* value = first; value != end; ++value) left += holds(*value) ? 1 : 0;
    while (left > 0) {
      const float* start =
          std::find_if(first + (area.empty() || area.back().row < row ? 0 : area.back().end), end, holds);
      const float* stop = std::find_if_not(start, end, holds);
      area.push_back({row, static_cast<int>(start - first), static_cast<int>(stop - first)});
      left -= static_cast<int>(stop - start);
    }
  }
  return area;
}

inline Area unknown_cells(const Patch& patch) {
  return cells_where(patch, [](float value) { return !is_known(value); });
}

int count_cells(const Area& area);

/// Its parts whose cells share sides, in the order of their first cells.
std::vector<Area> connected_parts(const Area& area);

/// Calls `visit(cell, beside)` for each side of an area's outline, in the order of the cells. `beside` is
/// negative beyond the patch.
void for_outline(const Patch& patch, const Area& area, const std::function<void(int, int)>& visit);

}  // namespace firn

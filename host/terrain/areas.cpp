#include "host/terrain/areas.hpp"

#include <numeric>

namespace firn {

int count_cells(const Area& area) {
  return std::transform_reduce(area.begin(), area.end(), 0, std::plus(),
                               [](RowSpan span) { return span.end - span.first; });
}

std::vector<Area> connected_parts(const Area& area) {
  std::vector<std::size_t> parents(area.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t span) {
    while (parents[span] != span) span = parents[span] = parents[parents[span]];
    return span;
  };
  for (std::size_t span = 0, above = 0; span < area.size(); ++span) {
    const RowSpan own = area[span];
    while (std::pair(area[above].row, area[above].end) <= std::pair(own.row - 1, own.first)) ++above;
    for (std::size_t other = above; area[other].row < own.row && area[other].first < own.end; ++other) {
      const auto [low, high] = std::minmax({root_of(span), root_of(other)});
      parents[high] = low;
    }
  }
  std::vector<Area> parts;
  std::vector<std::size_t> part_of(area.size());
  for (std::size_t span = 0; span < area.size(); ++span) {
    if (root_of(span) == span) {
      part_of[span] = parts.size();
      parts.emplace_back();
    }
    parts[part_of[root_of(span)]].push_back(area[span]);
  }
  return parts;
}

void for_outline(const Patch& patch, const Area& area, const std::function<void(int, int)>& visit) {
  std::size_t above = 0;
  std::size_t below = 0;
  // The column up to which the area goes on in a row; it is `column` itself if the area lacks that cell.
  const auto covered_to = [&](std::size_t& span, int row, int column) {
    while (span < area.size() && std::pair(area[span].row, area[span].end) <= std::pair(row, column)) ++span;
    return span < area.size() && area[span].row == row && area[span].first <= column ? area[span].end
                                                                                     : column;
  };
  for (const auto [row, first, end] : area) {
    for (int column = first; column < end;) {
      const int cell = row * patch.columns + column;
      const int up = covered_to(above, row - 1, column);
      const int down = covered_to(below, row + 1, column);
      if (column == first) visit(cell, column > 0 ? cell - 1 : -1);
      if (column + 1 == end) visit(cell, end < patch.columns ? cell + 1 : -1);
      if (up == column) visit(cell, cell - patch.columns);
      if (down == column) visit(cell, row + 1 < patch.rows ? cell + patch.columns : -1);
      column = std::max(column + 1, std::min({up, down, end - 1}));
    }
  }
}

}  // namespace firn

#include "host/terrain/junk.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "host/terrain/areas.hpp"

namespace firn {
namespace {

/// More than real ground rises over a distance, but for the rarest walls.
float steepest_rise_m(float distance_m) { return 60 + 2 * distance_m; }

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

/// How much of an area's rim is a cliff.
struct Rim {
  int length = 0;
  int cliffs = 0;

  /// Walks from the cell beside the area in steps of `stride`, since resampling smears a cliff over a few
  /// cells.
  void add(const Patch& patch, float level_m, int beside, int stride, float cell_m) {
    constexpr int smeared_cells = 3;
    if (!is_known(patch.values[beside])) return;
    float rise_m = 0;
    for (int cell = beside, step = 0; step < smeared_cells && cell >= 0 && cell < std::ssize(patch.values);
         ++step, cell += stride) {
      if (std::abs(cell % patch.columns - beside % patch.columns) <= step)
        rise_m = larger(rise_m, std::abs(patch.values[cell] - level_m));
    }
    ++length;
    cliffs += rise_m > steepest_rise_m(1.5F * cell_m) ? 1 : 0;
  }
};

/// A file that was padded to a larger extent has whole rows or columns of fill, even where they adjoin the
/// sea.
int reject_padding(Patch& patch, float level_m, float cell_m) {
  constexpr int least_cliffs = 10;
  constexpr float least_cliff_share = 0.2F;
  struct Side {
    int first, inwards, along, lines, length;
  };
  const int size = patch.columns * patch.rows;
  std::vector<int> padding;
  for (const Side side : {Side{0, 1, patch.columns, patch.columns, patch.rows},
                          {patch.columns - 1, -1, patch.columns, patch.columns, patch.rows},
                          {0, patch.columns, 1, patch.rows, patch.columns},
                          {size - patch.columns, -patch.columns, 1, patch.rows, patch.columns}}) {
    const auto cell = [&](int line, int place) {
      return side.first + line * side.inwards + place * side.along;
    };
    std::vector<int> blanks(side.length);
    for (int place = 0; place < side.length; ++place) {
      while (blanks[place] < side.lines &&
             !(std::abs(patch.values[cell(blanks[place], place)] - level_m) > 0))
        ++blanks[place];
    }
    // The true edge may be a little aslant.
    const int whole_lines = std::ranges::min(blanks);
    const int most_lines = std::min(side.lines - 1, whole_lines + side.length / 20);
    if (whole_lines == 0) continue;
    Rim rim;
    for (int place = 0; place < side.length; ++place) {
      if (blanks[place] <= most_lines)
        rim.add(patch, level_m, cell(blanks[place], place), side.inwards, cell_m);
    }
    if (rim.cliffs < least_cliffs ||
        static_cast<float>(rim.cliffs) < least_cliff_share * static_cast<float>(rim.length))
      continue;
    for (int place = 0; place < side.length; ++place) {
      for (int line = 0; line < (blanks[place] <= most_lines ? blanks[place] : whole_lines); ++line)
        padding.push_back(cell(line, place));
    }
  }
  return static_cast<int>(std::ranges::count_if(
      padding, [&](int cell) { return is_known(std::exchange(patch.values[cell], unknown)); }));
}

int reject_level_areas(Patch& patch, float level_m, float cell_m) {
  constexpr float least_cliff_share = 0.8F;
  int count = reject_padding(patch, level_m, cell_m);
  for (const Area& area :
       connected_parts(cells_where(patch, [=](float value) { return value == level_m; }))) {
    Rim rim;
    for_outline(patch, area, [&](int cell, int beside) {
      if (beside >= 0) rim.add(patch, level_m, beside, beside - cell, cell_m);
    });
    if (rim.cliffs == 0 ||
        static_cast<float>(rim.cliffs) < least_cliff_share * static_cast<float>(rim.length))
      continue;
    for (const auto [row, first, end] : area)
      std::fill_n(&patch.values[row * patch.columns + first], end - first, unknown);
    count += count_cells(area);
  }
  return count;
}

/// The known cells within a few of an unknown one, which are also marked as doubted.
std::vector<int> cells_beside_voids(const Patch& patch, std::vector<bool>& doubted) {
  constexpr int widest_rim_cells = 4;
  std::vector<int> rim;
  const auto doubt = [&](int cell) {
    if (cell < 0 || !is_known(patch.values[cell]) || doubted[cell]) return;
    doubted[cell] = true;
    rim.push_back(cell);
  };
  for_outline(patch, unknown_cells(patch), [&](int, int beside) { doubt(beside); });
  for (std::size_t next = 0, ring = 1; ring < widest_rim_cells; ++ring) {
    for (const std::size_t end = rim.size(); next < end; ++next) patch.for_neighbours(rim[next], doubt);
  }
  return rim;
}

}  // namespace

int reject_impossible(Patch& heights_m) {
  int count = 0;
  for (float& height_m : heights_m.values) {
    const bool impossible = height_m < lowest_land_m || height_m > highest_land_m;
    height_m = impossible ? unknown : height_m;
    count += impossible ? 1 : 0;
  }
  return count;
}

int reject_undeclared_fill(Patch& heights_m, float cell_m, float high_code_m) {
  float lowest_m = infinity;
  int zeros = 0;
  int high_codes = 0;
  int negatives = 0;
  for (const float height_m : heights_m.values) {
    zeros += height_m == 0 ? 1 : 0;
    high_codes += height_m == high_code_m ? 1 : 0;
    negatives += height_m < 0 ? 1 : 0;
  }
  for (std::size_t cell = 0; negatives > 0 && cell < heights_m.values.size(); ++cell)
    lowest_m = smaller(lowest_m, heights_m.values[cell]);
  int count = lowest_m < 0 ? reject_level_areas(heights_m, lowest_m, cell_m) : 0;
  if (zeros > 0) count += reject_level_areas(heights_m, 0, cell_m);
  if (high_codes > 0) count += reject_level_areas(heights_m, high_code_m, cell_m);
  return count;
}

int reject_spikes(Patch& heights_m, float cell_m, int threads) {
  const float least_jump_m = steepest_rise_m(cell_m);
  std::vector<std::vector<int>> spikes(heights_m.rows);
  for_ranges(cpu_backend(threads), heights_m.rows, [&](int begin, int end) {
    std::string suspect(heights_m.columns, '\1');
    char* const marks = suspect.data();
    const int last = heights_m.columns - 1;
    const float jump_m = least_jump_m;
    for (int row = begin; row < end; ++row) {
      // A spike differs from one of the cells to its left and right, at least. Few do, and this test
      // vectorises.
      const float* line_m = &heights_m.values[row * heights_m.columns];
      FIRN_LANES
      for (int column = 1; column < last; ++column) {
        const bool is_even_before = std::abs(line_m[column - 1] - line_m[column]) < jump_m;
        const bool is_even_after = std::abs(line_m[column + 1] - line_m[column]) < jump_m;
        marks[column] =
            static_cast<char>(static_cast<int>(is_known(line_m[column])) >
                              (static_cast<int>(is_even_before) & static_cast<int>(is_even_after)));
      }
      for (std::size_t column = 0; (column = suspect.find('\1', column)) != std::string::npos; ++column) {
        if (is_known(line_m[column]) && is_spike(heights_m, static_cast<int>(column), row, least_jump_m))
          spikes[row].push_back(static_cast<int>(column));
      }
    }
  });
  int count = 0;
  for (int row = 0; row < heights_m.rows; ++row) {
    for (const int column : spikes[row]) heights_m.values[row * heights_m.columns + column] = unknown;
    count += static_cast<int>(spikes[row].size());
  }
  return count;
}

int reject_junk_at_voids(Patch& heights_m, float cell_m) {
  std::vector<float>& values = heights_m.values;
  std::vector<bool> doubted(values.size());
  std::vector<int> rim = cells_beside_voids(heights_m, doubted);
  const auto is_trusted = [&](int cell) { return is_known(values[cell]) && !doubted[cell]; };

  // Trust spreads from the ground farther out, over every step that is no cliff.
  std::vector<int> trusted;
  for (const int cell : rim) {
    heights_m.for_neighbours(cell, [&](int other) {
      if (is_trusted(other)) trusted.push_back(other);
    });
  }
  for (std::size_t next = 0; next < trusted.size(); ++next) {
    const int cell = trusted[next];
    heights_m.for_neighbours(cell, [&](int other) {
      if (!doubted[other] || std::abs(values[other] - values[cell]) > steepest_rise_m(cell_m)) return;
      doubted[other] = false;
      trusted.push_back(other);
    });
  }
  auto left = std::ranges::count_if(rim, [&](int cell) { return doubted[cell]; });
  if (left == 0) return 0;

  // What is left is compared with the nearest trusted cell, across the void if need be.
  struct Reached {
    int cell, steps;
    float from_m;
  };
  std::deque<Reached> queue;
  for (const int cell : trusted) queue.push_back({cell, 0, values[cell]});
  std::vector<bool> seen(values.size());
  int count = 0;
  for (; !queue.empty() && left > 0; queue.pop_front()) {
    const Reached here = queue.front();
    heights_m.for_neighbours(here.cell, [&](int other) {
      if (seen[other] || is_trusted(other)) return;
      seen[other] = true;
      queue.push_back({other, here.steps + 1, here.from_m});
      if (!doubted[other]) return;
      --left;
      if (std::abs(values[other] - here.from_m) <=
          steepest_rise_m(cell_m * static_cast<float>(here.steps + 1)))
        return;
      values[other] = unknown;
      ++count;
    });
  }
  return count;
}

}  // namespace firn

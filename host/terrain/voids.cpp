#include "host/terrain/voids.hpp"

#include <gdal_alg.h>

#include "host/terrain/areas.hpp"

namespace firn {
namespace {

void fill_void(Patch& patch, const Area& hole) {
  const int left = std::max(0, std::ranges::min(hole, {}, &RowSpan::first).first - 1);
  const int top = std::max(0, hole.front().row - 1);
  const Window box{left, top,
                   std::min(patch.columns, std::ranges::max(hole, {}, &RowSpan::end).end + 1) - left,
                   std::min(patch.rows, hole.back().row + 2) - top};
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
  for (const auto [row, first, end] : hole)
    std::copy_n(&heights_m[(row - top) * box.columns + first - left], end - first,
                &patch.values[row * patch.columns + first]);
}

/// For each row, the least of the lower convex hull of `columns`, in which infinity is no point.
std::vector<float> convex_below(const std::vector<float>& columns) {
  std::vector<int> corners;
  const auto between = [&](int from, int to, int row) {
    return mix(columns[from], columns[to], static_cast<float>(row - from) / static_cast<float>(to - from));
  };
  for (int row = 0; row < std::ssize(columns); ++row) {
    if (columns[row] == infinity) continue;
    while (corners.size() > 1 && columns[corners.back()] >= between(corners.end()[-2], row, corners.back()))
      corners.pop_back();
    corners.push_back(row);
  }
  std::vector<float> hull(columns.size(), infinity);
  for (std::size_t corner = 1; corner < corners.size(); ++corner) {
    for (int row = corners[corner - 1]; row <= corners[corner]; ++row)
      hull[row] = between(corners[corner - 1], corners[corner], row);
  }
  return hull;
}

/// A reprojected tile has a collar of no data, which a void's neck may open into. That is all beyond the
/// known cells' convex hull, with a margin for its stepped and slightly curved sides.
Area without_collar(const Patch& patch, Area area) {
  const int last = patch.columns - 1;
  const auto corners = {0, last, patch.columns * (patch.rows - 1), patch.columns * patch.rows - 1};
  if (std::ranges::all_of(corners, [&](int cell) { return is_known(patch.values[cell]); })) return area;
  std::vector<float> from_left(patch.rows);
  std::vector<float> from_right(patch.rows);
  for (const auto [row, first, end] : area) {
    const float length = end - first == patch.columns ? infinity : static_cast<float>(end - first);
    if (first == 0) from_left[row] = length;
    if (end == patch.columns) from_right[row] = length;
  }
  const int margin = 2 + std::max(patch.columns, patch.rows) / 200;
  const std::array hulls{convex_below(from_left), convex_below(from_right)};
  for (RowSpan& span : area) {
    const auto inset = [&](const std::vector<float>& hull) {
      if (span.row < margin || span.row + margin >= patch.rows) return patch.columns;
      const float cells = std::max(hull[span.row - margin], hull[span.row + margin]);
      return static_cast<int>(std::ceil(smaller(static_cast<float>(last), cells))) + margin;
    };
    span = {span.row, std::max(span.first, inset(hulls[0])),
            std::min(span.end, patch.columns - inset(hulls[1]))};
  }
  std::erase_if(area, [](RowSpan span) { return span.first >= span.end; });
  return area;
}

Area without_marked(const Patch& patch, const Area& area, const std::vector<bool>& marked) {
  if (marked.empty()) return area;
  Area rest;
  for (const auto [row, first, end] : area) {
    for (int column = first; column < end; ++column) {
      if (marked[row * patch.columns + column]) continue;
      if (rest.empty() || rest.back().row != row || rest.back().end != column)
        rest.push_back({row, column, column});
      ++rest.back().end;
    }
  }
  return rest;
}

}  // namespace

FilledVoids fill_voids(Patch& heights_m, double largest_void, const std::vector<bool>& no_file) {
  Area voids = unknown_cells(heights_m);
  const int before = count_cells(voids);
  // A void's mouth is the sides of its cells that face the outside.
  const auto fill_each = [&](const Area& fillable, const auto& wanted) {
    bool has_filled = false;
    for (const Area& hole : connected_parts(without_marked(heights_m, fillable, no_file))) {
      const double area = count_cells(hole);
      double mouth = 0;
      for_outline(heights_m, hole, [&](int, int beside) {
        mouth += beside < 0 || !is_known(heights_m.values[beside]) ? 1 : 0;
      });
      if (area > largest_void || !wanted(area, mouth)) continue;
      fill_void(heights_m, hole);
      has_filled = true;
    }
    if (has_filled) voids = unknown_cells(heights_m);
  };
  fill_each(voids, [](double, double mouth) { return mouth == 0; });
  // A bay in a survey's outline is about as wide as it is deep, and a gap between its strips is large.
  const double largest_pocket = 0.2 * (static_cast<double>(heights_m.values.size()) - before);
  fill_each(without_collar(heights_m, voids),
            [&](double area, double mouth) { return 2 * mouth * mouth <= area && area <= largest_pocket; });
  return {before - count_cells(voids), count_cells(voids)};
}

}  // namespace firn

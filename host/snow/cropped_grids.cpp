#include "host/snow/cropped_grids.hpp"

namespace firn {
namespace {

/// Calls `visit` with where each row of the cropped grids starts in both fields, and with its length.
template <class Visit>
void for_cropped_rows(const Terrain& cropped, const Terrain& whole, const Visit& visit) {
  for (auto grid = whole.grids.begin(); const Grid& part : cropped.grids) {
    const Vec2 corner = grid->to_cells(part.origin_m) + Vec2{0.5F, 0.5F};
    for (int row = 0; row < part.rows; ++row)
      visit(part.index(0, row), grid->index(floor_to_int(corner.x), floor_to_int(corner.y) + row),
            part.columns);
    ++grid;
  }
}

template <class T>
void copy_part(const Buffer<T>& field, const Terrain& cropped, const Terrain& whole, Buffer<T>& part) {
  const std::shared_ptr<const T> all = field.on_host();
  part.write_with([&](std::span<T> own) {
    for_cropped_rows(cropped, whole,
                     [&](int to, int from, int count) { std::copy_n(all.get() + from, count, &own[to]); });
  });
}

Grid part_in(const Grid& grid, const Box& box_m) {
  static constexpr int fewest_nodes = 16;
  const auto nodes = [](float low, float high, int count) {
    const int first =
        static_cast<int>(clamped(low, 0.0F, static_cast<float>(std::max(0, count - fewest_nodes))));
    const int end = static_cast<int>(clamped(high + 2, 0.0F, static_cast<float>(count)));
    return std::pair(first, std::min(count - first, std::max(fewest_nodes, end - first)));
  };
  const auto [left, columns] = nodes(grid.to_cells(box_m.low).x, grid.to_cells(box_m.high).x, grid.columns);
  const auto [bottom, rows] = nodes(grid.to_cells(box_m.low).y, grid.to_cells(box_m.high).y, grid.rows);
  return {columns, rows, grid.position_m(left, bottom), grid.cell_m};
}

}  // namespace

std::optional<SnowGrids> cropped_around(const SnowGrids& whole, const std::vector<Vec2>& places_m,
                                        const Backend& backend) {
  constexpr float margin_cells = 100;
  constexpr float least_margin_m = 4000;
  constexpr float shadow_margin_m = 30'000;  // of the coarsest grid
  constexpr int least_saved_nodes = 1'500'000;
  const std::vector<Grid>& grids = whole.terrain.grids;
  const std::shared_ptr<const float> heights_m = whole.terrain.height_m.on_host();
  std::vector<Box> boxes_m(grids.size());
  for (const Vec2 place_m : places_m) {
    const auto finest = std::ranges::find_if(grids.begin(), grids.end() - 1, [&](const Grid& grid) {
      const Vec2 cells = grid.to_cells(place_m);
      return grid.inset(cells) >= 0 &&
             is_known(heights_m.get()[grid.index(floor_to_int(cells.x), floor_to_int(cells.y))]);
    });
    boxes_m[finest - grids.begin()] = boxes_m[finest - grids.begin()].with(place_m);
  }
  std::vector<Grid> parts;
  int nodes = 0;
  for (Box box_m; const Grid& grid : grids) {
    box_m = box_m.with(boxes_m[parts.size()]);
    const float margin_m =
        std::max(margin_cells * grid.cell_m, &grid == &grids.back() ? shadow_margin_m : least_margin_m);
    nodes += parts.emplace_back(part_in(grid, box_m.grown(margin_m))).size();
  }
  if (whole.terrain.height_m.size() - nodes < std::max(nodes, least_saved_nodes)) return std::nullopt;
  Terrain terrain = lay_out_terrain(backend, parts);
  Buffer<CoverShares> cover(backend, nodes);
  copy_part(whole.terrain.height_m, terrain, whole.terrain, terrain.height_m);
  copy_part(whole.cover, terrain, whole.terrain, cover);
  return SnowGrids{terrain,
                   cover,
                   whole.cover_model,
                   Digest().add_text(whole.digest).add_items(terrain.grids).hex(),
                   whole.origin,
                   whole.north_deg,
                   whole.mean_height_m,
                   whole.highest_m,
                   whole.firn_line_m};
}

std::vector<float> uncropped(const std::vector<float>& field, const Terrain& cropped, const Terrain& whole,
                             float outside) {
  std::vector<float> all(whole.height_m.size(), outside);
  for_cropped_rows(cropped, whole,
                   [&](int from, int to, int count) { std::copy_n(&field[from], count, &all[to]); });
  return all;
}

}  // namespace firn

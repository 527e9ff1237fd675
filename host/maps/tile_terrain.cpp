#include "host/maps/tile_terrain.hpp"

namespace firn {

TileTerrain::TileTerrain(const Landscape& land, const MapTiles& map, bool has_one_tile, float margin_m,
                         float reach_m)
    : land_(&land), cell_m_(land.cell_at(map.box_m())), margin_m_(margin_m) {
  // Nodes on the DEM's own pixels are read without blurring.
  if (std::abs(std::log(map.cell_m() / cell_m_)) > std::log(1.6F))
    cell_m_ = std::max(map.cell_m(), cell_m_ / 4);
  constexpr double most_nodes = 27e6;
  constexpr float reach_cells = 512;
  const auto span_m = [&](float from_map_m) {
    return length(known_within(map.box_m().grown(from_map_m), 0).size());
  };
  bool is_complete = reach_m <= margin_m || (has_one_tile && span_m(margin_m) >= span_m(reach_m));
  for (float cell_m = 4 * cell_m_; !is_complete; cell_m *= 2) {
    const float from_map_m = std::min(reach_m, reach_cells * cell_m);
    const Box box_m = known_within(map.box_m().grown(from_map_m), cell_m);
    if (nodes_over(box_m, cell_m) > most_nodes) continue;
    surroundings_m_.push_back(land.heights_m(grid_over(box_m, cell_m)));
    is_complete = span_m(from_map_m) >= span_m(reach_m);
    cell_m *= 2;
  }
}

Box TileTerrain::known_within(const Box& box_m, float cell_m) const {
  return box_m.within(land_->bounds_m().grown(cell_m));
}

std::optional<Terrain> TileTerrain::under(const MapTile& tile, const Backend& backend) const {
  if (known_within(tile.box_m, cell_m_).empty()) return std::nullopt;
  const Raster heights_m =
      land_->heights_m(grid_over(known_within(tile.box_m.grown(margin_m_ + 2 * cell_m_), cell_m_), cell_m_));
  std::vector<Grid> grids{heights_m.grid};
  for (const Raster& around_m : surroundings_m_) grids.push_back(around_m.grid);
  Terrain terrain = lay_out_terrain(backend, grids);
  for (std::size_t level = 0; level < grids.size(); ++level)
    terrain.height_m.write(terrain.grids[level].first,
                           (level == 0 ? heights_m : surroundings_m_[level - 1]).values);
  return terrain;
}

}  // namespace firn

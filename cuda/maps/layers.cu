#include "cuda/maps/layer_reader.cuh"

namespace firn::FIRN_TARGET {

Buffer<Vec2> horn_gradients(const Backend& backend, const Terrain& terrain) {
  const Grid& grid = terrain.grids.front();
  Buffer<Vec2> gradients(backend, grid.size());
  launch_lanes(backend, "Horn gradients", grid.size(), HornDifferencer{{grid, terrain.height_m}, gradients});
  return gradients;
}

Buffer<float> read_layer(const Backend& backend, const Terrain& terrain, const Buffer<float>& field,
                         const Buffer<Vec2>& gradients, const MapCells& cells, const LayerRule& rule) {
  Buffer<float> values(backend, cells.size());
  launch_lanes(backend, "read layer", cells.size(),
               LayerReader{terrain.grids.front(), terrain.height_m, field, gradients, cells.position_m,
                           cells.columns, rule.kind, rule.sun, rule.sun_place_m, rule.north, values});
  return values;
}

}  // namespace firn::FIRN_TARGET

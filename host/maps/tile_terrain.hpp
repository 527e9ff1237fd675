#pragma once

#include "host/maps/map_tiles.hpp"

namespace firn {

/// The heights under each tile of a map: a fine grid with a margin, inside coarser ones that all tiles share.
class TileTerrain {
 public:
  /// Ground out to `reach_m` from the map is loaded. `margin_m` of it is as fine as the tile's own.
  TileTerrain(const Landscape& land, const MapTiles& map, bool has_one_tile, float margin_m, float reach_m);

  /// There is none if no DEM reaches the tile.
  [[nodiscard]] std::optional<Terrain> under(const MapTile& tile, const Backend& backend) const;

 private:
  [[nodiscard]] Box known_within(const Box& box_m, float cell_m) const;

  const Landscape* land_;
  float cell_m_;
  float margin_m_;
  std::vector<Raster> surroundings_m_;
};

}  // namespace firn

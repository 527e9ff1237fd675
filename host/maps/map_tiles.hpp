// A map is computed in tiles, so that memory does not grow with its size.
#pragma once

#include "cuda/maps/cells.hpp"
#include "host/geo/map_file.hpp"
#include "host/terrain/map_layout.hpp"

namespace firn {

struct MapTile {
  Window window;
  MapCells cells;
  Box box_m;  ///< that holds the middles of its cells
};

class MapTiles {
 public:
  /// The frame must outlive it.
  MapTiles(const Frame& frame, MapLayout layout);

  [[nodiscard]] const MapLayout& layout() const { return layout_; }
  [[nodiscard]] const Box& box_m() const { return box_m_; }
  /// The true length of a cell's shorter side, in the middle of the map.
  [[nodiscard]] float cell_m() const { return cell_m_; }

  /// Of about one size, and at most `side` cells each way. They start on multiples of `multiple`.
  [[nodiscard]] std::vector<Window> windows(int side, int multiple = 256) const;
  [[nodiscard]] MapTile tile(const Window& window, const Backend& backend) const;

 private:
  [[nodiscard]] std::vector<Vec2> positions_m(const Grid& nodes, const Window& window) const;

  MapLayout layout_;
  MapProjection projection_;
  Box box_m_;
  float cell_m_;
};

}  // namespace firn

// Fields on a frame's grid, written as GeoTIFFs that line up with the user's own data.
#pragma once

#include "host/io/image.hpp"
#include "host/terrain/landscape.hpp"

namespace firn {

/// The ground that a map is to cover. By default both are the finest DEM's.
struct MapArea {
  std::optional<GeoBox> bounds;
  std::optional<double> cell_m;
};

/// The pixels of a map.
struct MapLayout {
  std::string crs;
  std::array<double, 6> geotransform{};
  int columns = 0;
  int rows = 0;
};

/// The finest DEM's own pixels.
MapLayout layout_of_finest(const Landscape& land);
/// Only those over a box of the frame.
MapLayout layout_of_finest(const Landscape& land, const Box& box_m);
/// North-up over a box of the frame: in the finest DEM's CRS if that is metric, or else in UTM.
MapLayout layout_over(const Landscape& land, const Box& box_m, double cell_m);

/// Each pixel takes its nearest node, so values keep their range and classes stay whole.
void write_map(const Path& path, const Frame& frame, const Grid& grid, const std::vector<NamedBand>& bands,
               const MapLayout& layout, const Tags& tags, float no_data = unknown);

}  // namespace firn

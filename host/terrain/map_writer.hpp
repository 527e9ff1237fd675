// Fields on a frame's grid, written as GeoTIFFs that line up with the user's own data.
#pragma once

#include "host/io/image.hpp"
#include "host/terrain/map_layout.hpp"

namespace firn {

/// Each pixel takes its nearest node, so values keep their range and classes stay whole.
std::vector<NamedBand> bands_on_layout(const Frame& frame, const Grid& grid,
                                       const std::vector<NamedBand>& bands, const MapLayout& layout,
                                       float no_data = unknown, int threads = 1);

/// The bands must be on the layout's own pixels.
void write_map(const Path& path, const std::vector<NamedBand>& bands, const MapLayout& layout,
               const Tags& tags, float no_data = unknown, int threads = 1);

/// For each pixel, the nearest node of the finest grid that has ground there; or −1.
std::vector<int> nodes_on_map(const Frame& frame, const Terrain& terrain, const MapLayout& layout);

}  // namespace firn

// Fields on a frame's grid, written as GeoTIFFs that line up with the user's own data.
#pragma once

#include "host/io/image.hpp"
#include "host/terrain/map_layout.hpp"

namespace firn {

/// Each pixel takes its nearest node, so values keep their range and classes stay whole.
void write_map(const Path& path, const Frame& frame, const Grid& grid, const std::vector<NamedBand>& bands,
               const MapLayout& layout, const Tags& tags, float no_data = unknown);

}  // namespace firn

// Between a frame and a map's coordinates.
#pragma once

#include <span>

#include "host/geo/crs.hpp"
#include "host/geo/frame.hpp"

namespace firn {

/// East and then north, in the units of a map.
struct MapPoint {
  double x = 0;
  double y = 0;
};

/// A point that has no place in the other system comes out unknown.
class MapProjection {
 public:
  /// The frame must outlive it.
  MapProjection(const Frame& frame, OGRSpatialReference crs) : frame_(&frame), crs_(std::move(crs)) {}

  [[nodiscard]] const OGRSpatialReference& crs() const { return crs_; }
  [[nodiscard]] std::vector<MapPoint> to_map(std::span<const Vec2> positions_m) const;
  [[nodiscard]] std::vector<Vec2> to_frame(std::span<const MapPoint> points) const;
  [[nodiscard]] MapPoint to_map(Vec2 position_m) const { return to_map({&position_m, 1}).front(); }
  [[nodiscard]] Vec2 to_frame(MapPoint point) const { return to_frame({&point, 1}).front(); }

 private:
  const Frame* frame_;
  OGRSpatialReference crs_;
  mutable Transform from_earth_;
  mutable Transform to_earth_;
};

/// The positions of a grid's nodes, row by row.
std::vector<Vec2> nodes_of(const Grid& grid);

}  // namespace firn
